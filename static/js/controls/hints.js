// The line above the canvas: what to do next or what is shown, and a linear fit's equation.

import { setAttribute, setText, show } from "#js/dom.js";

const IS_HANDHELD = matchMedia("(pointer: coarse), (width < 700px)").matches;
const FIRST_SIGMA = 1;
/** From a first click to a curved boundary. Each may name the control that it is about. */
const TOUR = {
  click: [
    IS_HANDHELD
      ? "Tap to put a green point among the pink ones."
      : "Click to put a green point among the pink ones. Drag any point to move it.",
  ],
  bend: ["A straight line now errs. Choose the RBF kernel.", "kernel"],
  tune: ["Move σ to set how tightly the boundary bends.", "sigma"],
};
/** For the tools whose buttons are out of sight. @type {Record<string, string>} */
const TOOL_HINTS = {
  weigh: "Click a point to double its weight, or drag it up or down.",
  anchor: "Click the point that the slice should pass through.",
};

/** The tour follows from the opening scene alone, so Undo and a reload keep their place in it. @param {State} state */
function tourStop({ scene: { recipe, settings, options, lesson }, view, status, tool }) {
  const isOpening = recipe?.name === "eight" && status.classes === 2 && !(lesson || view);
  const isStaged = options["page.mode"] || options["page.controls"] || options["worksheet.on"];
  if (!isOpening || isStaged) return [];
  if (settings.kernel === "rbf") return settings.sigma === FIRST_SIGMA ? TOUR.tune : [];
  if (settings.kernel !== "linear") return [];
  if (status.errors) return TOUR.bend;
  return typeof tool === "number" ? TOUR.click : [];
}

/** The words, and the control that they name, if any. @type {(state: State) => string[]} */
export function hintOf(state) {
  const { offline, tool, testing, view } = state;
  if (offline) return ["Offline: reconnecting…"];
  if (typeof tool === "string" && tool in TOOL_HINTS) return [TOOL_HINTS[tool]];
  if (testing && typeof tool === "number") return ["Clicks add test points."];
  return view?.caption ? [view.caption] : tourStop(state);
}

/** @param {App} app */
export function attachHints({ store, part }) {
  part("reset").addEventListener("click", () => store.emit("reset"));
  store.renderers.push((state) => {
    const { label, equation } = state.status;
    setText(part("caption"), hintOf(state)[0] ?? "");
    setText(part("equation"), state.offline ? "" : equation);
    setText(part("picture-label"), label);
    setAttribute(part("picture-label"), "title", label);
    show(part("picture-label"), label);
  });
}
