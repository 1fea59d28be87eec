// The keyboard and the wheel on the canvas. store.local.picked is a row, a handle's option or null.
import { classTools } from "#js/controls/toolbar.js";
import { figure, setAttribute, setText, whenChanged } from "#js/dom.js";
import {
  addition,
  anchorAt,
  FIRST_TOOL,
  handlesOf,
  isDrawn,
  placeOf,
  weighing,
} from "#js/plot/editing.js";
import { transformed } from "#js/plot/viewport.js";

/** @import { Canvas } from "#js/plot/canvas.js" */

const GESTURE_PAUSE = 200; // ms; the wheel and the keys have no release, so a pause ends a gesture
const [FINE_STEP, COARSE_STEP] = [0.1, 1]; // of the grid's
/** @type {Record<string, number[]>} */
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, 1], arrowdown: [0, -1] };
/** @type {Record<string, number>} */
const ZOOMS = { "+": 0.8, "=": 0.8, "-": 1.25 };
const HELP = {
  none: "Enter adds a point at the cross. N and P pick the next and the previous point.",
  picker: "N and P pick the next and the previous point. Enter marks it.",
  handles: " H picks a handle.",
  point: "Arrows move it. F flips, Delete erases, W weighs, T holds it out. Esc lets go.",
  handle: "Arrows move the handle. H picks the next. Esc lets go.",
};

/** @type {(app: App, canvas: Canvas) => void} */
export function attachKeys({ store, spec, part, root }, canvas) {
  const { element, plot } = canvas;
  const run = store.gesture();
  let pause = 0;
  const centre = () => [(canvas.box[0] + canvas.box[1]) / 2, (canvas.box[2] + canvas.box[3]) / 2];

  /** @param {LabRequest} request */
  function sendInRun(request) {
    run.send(request);
    clearTimeout(pause);
    pause = setTimeout(run.end, GESTURE_PAUSE);
  }

  /** @type {(about: number[], factor: number, shift?: number[]) => void} */
  function look(about, factor, [across, up] = [0, 0]) {
    canvas.box = transformed(canvas.box, about, factor, [across, up]);
    sendInRun({ op: "window", window: canvas.box });
  }

  /** Where the picked point or handle is, if there is one. @returns {number[] | undefined} */
  function pickedPlace() {
    const { picked, points } = store.state;
    if (typeof picked === "number")
      return picked < points.labels.length ? placeOf(points, picked) : undefined;
    return handlesOf(store.state).find(({ option }) => option === picked)?.place;
  }

  /** @param {number | string | null} picked */
  function pick(picked) {
    store.setLocal({ picked, hover: typeof picked === "number" ? picked : null });
    const place = picked === null ? undefined : pickedPlace();
    if (place && !plot.frame.contains(...plot.toPixel(place)))
      look(
        place,
        1,
        centre().map((middle, axis) => place[axis] - middle),
      );
  }

  /** @param {number} way */
  function pickPoint(way) {
    const { picked, points } = store.state;
    const rows = [...points.labels.keys()].filter((row) => isDrawn(store.state, row));
    const at = typeof picked === "number" ? rows.indexOf(picked) : -1;
    pick(rows.at(at < 0 ? Math.min(way, 0) : (at + way) % rows.length) ?? null);
  }

  function pickHandle() {
    const options = handlesOf(store.state).map(({ option }) => option);
    pick(options[(options.indexOf(String(store.local.picked)) + 1) % options.length] ?? null);
  }

  /** @type {(way: number[], coarse: boolean) => void} */
  function nudge(way, coarse) {
    const { picked = null, snap, picker } = store.local;
    const place = picker ? undefined : pickedPlace();
    const share = !place || snap || coarse ? COARSE_STEP : FINE_STEP;
    const shift = way.map((sign, axis) => sign * share * canvas.gridSteps[axis]);
    if (!place) return look(centre(), 1, shift);
    const sum = place.map((value, axis) => Number((value + shift[axis]).toPrecision(12)));
    const onLine = typeof picked === "number" && store.state.status.axes[1] === null;
    const to = snap || onLine ? canvas.placeAt(plot.toPixel(sum)) : sum;
    if (typeof picked === "number") sendInRun({ op: "move", index: picked, to });
    else sendInRun({ op: "options", values: { [String(picked)]: to } });
    pick(picked);
  }

  function addAtCentre() {
    const { tool, points } = store.state;
    const place = canvas.placeAt(plot.toPixel(centre()));
    store.send(addition(store, place, typeof tool === "number" ? tool : FIRST_TOOL));
    if (store.state.points.labels.length > points.labels.length) pick(points.labels.length);
  }

  /** What the keys do to the picked row. Enter uses the armed tool. @type {(index: number, shift: boolean) => Record<string, () => void>} */
  function rowActions(index, shift) {
    const { points, tool, status, picker } = store.state;
    if (picker) return { enter: () => picker(index) };
    function erase() {
      store.send({ op: "erase", index });
      pick(null);
    }
    const flip = () => spec.tasks[status.task].has_classes && store.send({ op: "flip", index });
    const weigh = () => store.send(weighing(index, points.weights[index], shift ? 0.5 : 2));
    const holdOut = () => store.send({ op: "hold-out", index, test: !points.test[index] });
    /** @type {Record<string, () => void>} */
    const tools = { erase, flip, weigh, anchor: () => anchorAt(store, index) };
    const enter = tools[String(tool)] ?? addAtCentre;
    return { delete: erase, backspace: erase, f: flip, w: weigh, t: holdOut, enter };
  }

  /** @type {(key: string, shift: boolean) => (() => void) | undefined} */
  function actionOf(key, shift) {
    const { picked, scene, tool, picker } = store.state;
    const numbered = classTools(spec, scene)[Number(key) - 1];
    const isPicked = pickedPlace() !== undefined;
    if (key in ARROWS) return () => nudge(ARROWS[key], shift);
    if (key in ZOOMS) return () => look(pickedPlace() ?? centre(), ZOOMS[key]);
    if (numbered) return () => store.setLocal({ tool: numbered.label });
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      n: () => pickPoint(1),
      p: () => pickPoint(-1),
      h: pickHandle,
      escape: isPicked ? () => pick(null) : undefined,
      enter: picker || typeof tool === "string" ? () => pickPoint(1) : addAtCentre,
      ...(isPicked && typeof picked === "number" ? rowActions(picked, shift) : {}),
    };
    return actions[key];
  }

  element.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    if (!store.state || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = actionOf(event.key.toLowerCase(), event.shiftKey);
    if (!action) return;
    event.preventDefault();
    element.toggleAttribute("data-keyed", true);
    action();
  });
  // The cross and the help show only for those who came by keyboard, or went on with it.
  element.addEventListener("focus", () =>
    element.toggleAttribute("data-keyed", element.matches(":focus-visible")),
  );
  element.addEventListener("pointerdown", () => element.toggleAttribute("data-keyed", false));
  element.addEventListener("blur", () => {
    element.toggleAttribute("data-keyed", false);
    if (store.local.picked != null) pick(null);
  });

  /** @param {WheelEvent} event */
  function zoom(event) {
    if (root.hasAttribute("data-guest") && !(event.ctrlKey || event.metaKey)) return; // its page scrolls
    event.preventDefault();
    const notches = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    const factor = Math.exp(Math.max(-300, Math.min(300, notches)) / 700);
    if (store.state) look(plot.toData(plot.pixelOf(event)), factor);
  }
  element.addEventListener("wheel", zoom, { passive: false });

  const speak = whenChanged((/** @type {string} */ text) => setText(part("spoken-pick"), text));
  store.renderers.push((state) => {
    const place = state.picked == null ? undefined : pickedPlace();
    const kind = !place ? "none" : typeof state.picked === "number" ? "point" : "handle";
    const more = kind === "none" && handlesOf(state).length ? HELP.handles : "";
    setText(part("key-help"), state.picker ? HELP.picker : HELP[kind] + more);
    if (!element.hasAttribute("data-keyed")) return;
    const [x, y] = plot.toPixel(place ?? centre());
    part("cursor").style.translate = `${x}px ${y}px`;
    setAttribute(part("cursor"), "data-on", kind);
    if (!place || state.pending.length) return;
    const card = [...part("card").querySelectorAll("b, dt, dd")].map((each) => each.textContent);
    const handle = [`Handle ${state.picked}`, ...place.map((value) => figure(value))];
    speak((kind === "point" ? card : handle).join(", "));
  });
  element.addEventListener("focus", () => store.refresh());
}
