// A slider that sends while it moves, with a field for a typed value.
import { h, onTyped, setAttribute, setField, setText } from "#js/dom.js";

const FINGER_SLOP = 8; // pixels
const WIDE_RANGE = 6; // powers of ten, past which a logarithmic slider takes longer steps

/**
 * @typedef {object} Limits
 * @property {string} [symbol]
 * @property {string} meaning
 * @property {number} low
 * @property {number} high
 * @property {boolean} [log]
 * @property {number | null} [step]
 */

/** @type {(limits: Limits, value: number) => number} */
const position = ({ log }, value) => (log ? Math.log10(value) : value);

/** Whole steps from zero, so that round values are among the stops. @param {Limits} limits */
function track(limits) {
  const [low, high] = [position(limits, limits.low), position(limits, limits.high)];
  const logStep = high - low > WIDE_RANGE ? 0.05 : 0.01;
  const step = limits.log ? logStep : (limits.step ?? Number(((high - low) / 200).toPrecision(1)));
  if (!step) return { min: low, max: high, step: "any" };
  const stop = (/** @type {number} */ count) => Number((count * step).toPrecision(12));
  return {
    min: stop(Math.floor(low / step + 1e-9)),
    max: stop(Math.ceil(high / step - 1e-9)),
    step,
  };
}

/**
 * @param {App["store"]} store
 * @param {(value: number | string) => LabRequest} request text is what was typed, if not a number
 */
export function slider(store, request) {
  /** @type {Limits} */
  let limits;
  let moving = false;
  const edits = store.gesture();
  const range = h("input", { type: "range" });
  const field = h("input", { type: "text", inputmode: "decimal", autocomplete: "off" });
  const [symbol, meaning] = [h("b"), h("span")];

  /** A finger that is yet to show whether it slides or scrolls. @type {{x: number, value: string} | null} */
  let landed = null;
  let keyHeld = false;
  function send() {
    const raw = Number(range.value);
    const value = limits.log ? Number((10 ** raw).toPrecision(3)) : raw;
    landed = null;
    edits.send(request(Math.min(Math.max(value, limits.low), limits.high)));
  }
  function end() {
    [moving, keyHeld, landed] = [false, false, null];
    edits.end();
    store.refresh();
  }
  /** @type {Record<string, (event: any) => void>} */
  const listeners = {
    pointerdown({ pointerType, clientX }) {
      if (pointerType === "touch") landed = { x: clientX, value: range.value };
    },
    pointermove({ clientX }) {
      if (landed && Math.abs(clientX - landed.x) > FINGER_SLOP) send();
    },
    pointerup() {
      if (landed && landed.value !== range.value) send();
      end();
    },
    pointercancel() {
      if (landed) range.value = landed.value;
      end();
    },
    input() {
      moving = true;
      if (!landed) send();
    },
    // Each repeat of a held key is a change, but all of them are one step to undo.
    keydown() {
      keyHeld = true;
    },
    change: () => keyHeld || landed || end(),
    keyup: end,
    blur: end,
  };
  for (const [name, listener] of Object.entries(listeners)) range.addEventListener(name, listener);
  onTyped(field, (/** @type {number | string} */ value) => store.send(request(value)));

  /** @type {(limits: Limits, value: number | string, infinite?: boolean) => void} */
  function update(next, value, infinite = false) {
    limits = next;
    const name = next.symbol ? `${next.symbol}, ${next.meaning}` : next.meaning;
    const written = typeof value === "number" ? String(Number(value.toPrecision(6))) : value;
    const shown = infinite ? "∞" : written;
    setText(symbol, next.symbol ?? "");
    setText(meaning, next.meaning);
    const attributes = { ...track(next), "aria-label": name, "aria-valuetext": shown };
    for (const [key, each] of Object.entries(attributes)) setAttribute(range, key, each);
    setAttribute(field, "aria-label", `Value of ${name}`);
    setField(field, shown);
    if (!moving && typeof value === "number")
      setField(range, position(next, infinite ? next.high : value));
    for (const input of [range, field]) input.toggleAttribute("disabled", infinite);
  }

  const element = h("div", { class: "slider" }, h("span", {}, symbol, meaning), field, range);
  return { element, update };
}
