// A slider that sends while it moves, with a field for a typed value.
import { h, onTyped, setAttribute, setField, setText } from "#js/dom.js";

/** `request(value)` makes the request to send. Returns the element and its update function. */
export function slider(store, request) {
  let limits = {};
  let edits = null;
  const range = h("input", { type: "range" });
  const field = h("input", { type: "text", inputmode: "decimal", autocomplete: "off" });
  const [symbol, meaning] = [h("b"), h("span")];
  const position = (value) => (limits.log ? Math.log10(value) : value);

  range.addEventListener("input", () => {
    const raw = Number(range.value);
    const value = limits.log ? Number((10 ** raw).toPrecision(3)) : raw;
    (edits ??= store.gesture()).send(request(Math.min(Math.max(value, limits.low), limits.high)));
  });
  for (const name of ["change", "pointerup", "pointercancel", "blur"]) {
    range.addEventListener(name, () => (edits?.end(), (edits = null)));
  }
  onTyped(field, (value) => store.send(request(value)));

  function update(next, value, disabled = false) {
    limits = next;
    const [low, high] = [position(next.low), position(next.high)];
    const step =
      next.step ??
      (next.log ? (high - low > 6 ? 0.05 : 0.01) : Number(((high - low) / 200).toPrecision(1)));
    const logStep = next.log && next.step ? 0.01 : step;
    const name = next.symbol ? `${next.symbol}, ${next.meaning}` : next.meaning;
    setText(symbol, next.symbol ?? "");
    setText(meaning, next.meaning);
    // Whole steps from zero, so that round values are among the stops.
    setAttribute(
      range,
      "min",
      Number((Math.floor(low / (logStep || 1) + 1e-9) * logStep).toPrecision(12)),
    );
    setAttribute(
      range,
      "max",
      Number((Math.ceil(high / (logStep || 1) - 1e-9) * logStep).toPrecision(12)),
    );
    setAttribute(range, "step", logStep || "any");
    setAttribute(range, "aria-label", name);
    setAttribute(field, "aria-label", `Value of ${name}`);
    const shown = disabled
      ? "∞"
      : typeof value === "number"
        ? String(Number(value.toPrecision(6)))
        : value;
    setAttribute(range, "aria-valuetext", shown);
    setField(field, shown);
    if (!edits && typeof value === "number") setField(range, disabled ? high : position(value));
    if (range.disabled !== disabled) range.disabled = field.disabled = disabled;
  }

  return {
    element: h("div", { class: "slider" }, h("span", {}, symbol, meaning), field, range),
    update,
  };
}
