// What gestures, keys and buttons have in common when they edit the points.

export const FIRST_TOOL = 1; // the class that is armed at first
const HOLD_DELAY = 400; // ms before a press starts to spray
const SPRAY_PAUSE = 55;
const [LIGHTEST, HEAVIEST] = [1e-3, 1e6];

/** A stray click must not add a point to somebody's real data. @param {Scene} scene */
export const restingTool = (scene) => (scene.source ? null : FIRST_TOOL);

export const gaussian = () =>
  Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());

/**
 * Calls `action` again and again once a press has lasted. Returns the function that stops it.
 * @type {(action: () => void) => () => void}
 */
export function whileHeld(action) {
  function tick() {
    timer = setTimeout(tick, SPRAY_PAUSE);
    action();
  }
  let timer = setTimeout(tick, HOLD_DELAY);
  return () => clearTimeout(timer);
}

/** @type {(store: App["store"], place: (number | string)[], label: number) => LabRequest} */
export const addition = (store, place, label) => ({
  op: "add",
  points: [[place[0], place[1], label]],
  test: Boolean(store.local.testing),
});

/** A weight of 0 has no multiple, so it starts again from 1. @type {(index: number, weight: number, factor: number) => LabRequest} */
export function weighing(index, weight, factor) {
  const scaled = weight === 0 && factor > 1 ? factor / 2 : weight * factor;
  const bounded = scaled && Math.min(Math.max(scaled, LIGHTEST), HEAVIEST);
  return { op: "weigh", index, weight: Number(bounded.toPrecision(3)) };
}

/** Holds the slice at this row, and puts the tool away. @type {(store: App["store"], row: number) => void} */
export function anchorAt(store, row) {
  store.send({ op: "project", anchor: row });
  store.setLocal({ tool: restingTool(store.state.scene) });
}

/** @type {(points: Points, row: number) => number[]} */
export const placeOf = ({ X }, row) => [X[2 * row], X[2 * row + 1]];

/** The legend can hide test points, and what is hidden is not edited. @type {(state: State, row: number) => boolean} */
export const isDrawn = ({ points, scene }, row) =>
  !(points.test[row] && scene.options["layers.test"] === false);

/** What the open view lets the visitor drag. @type {(state: State) => {name: string, option: string, place: number[]}[]} */
export function handlesOf({ view, options }) {
  /** @type {Mark[]} */
  const marks = view?.overlay ?? [];
  return marks.flatMap(({ handle: name, data }) => {
    const option = `${view?.slug}.${name}`;
    return name ? [{ name, option, place: options[option] ?? [data.x[0], data.y[0]] }] : [];
  });
}

/** @type {(point: number[], start: number[], end: number[]) => number} */
export function distanceToSegment([x, y], [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return Math.hypot(x - x0 - share * dx, y - y0 - share * dy);
}
