// The card beside the point under the pointer.
import { figure, fillChildren, h, setText, show } from "#js/dom.js";
import { cellOf, inputsOf, shownCell, taskOf } from "#js/state/table.js";

/** @typedef {Spec["tasks"][string]} Task */

const GAP = 18; // pixels from the point
const MAX_CELLS = 6;
const ON_MARGIN = 1e-6; // less slack than this is the solver's tolerance

/** @typedef {[term: string, value: number | string]} Line */

/** What the fit says of a row. It is known only at rest. @type {(state: State, task: Task, row: number) => Line[]} */
function fitLines({ values, points, scene, status }, task, row) {
  if (values?.f.length !== points.labels.length) return [];
  const [alpha, f, owner] = [values.alpha[row], values.f[row], values.owner[row]];
  /** @type {Line[]} */
  const lines = [];
  if (values.predicted) lines.push(["Predicted", scene.data.class_names[values.predicted[row]]]);
  if (Number.isNaN(f)) return lines;
  if (values.machines.length) lines.push(["Classifier", values.machines[owner]]);
  if (Number.isNaN(alpha)) return [...lines, ["f(x)", f]];
  /** @type {(excess: number) => Line} */
  const slack = (excess) => ["slack", excess < ON_MARGIN ? 0 : excess];
  lines.push(["α", alpha]);
  if (task.has_classes) {
    const margin = points.labels[row] === values.positives[owner] ? f : -f;
    return [...lines, ["y f(x)", margin], slack(1 - margin)];
  }
  if (!task.has_target) return [...lines, ["f(x)", Math.abs(f) < ON_MARGIN ? 0 : f]];
  const residual = cellOf(scene.data, row, scene.projection.up) - f;
  return [...lines, ["f(x)", f], slack(Math.abs(residual) - (status.epsilon ?? 0))];
}

/** The axes' columns, then other features, with categories first. @type {(spec: Spec, state: State, row: number) => Line[]} */
function cellLines(spec, { scene, status }, row) {
  const { data, projection } = scene;
  const axes = [projection.across, projection.up].filter((_, axis) => status.axes[axis] !== null);
  const inputs = inputsOf(spec, scene);
  const target = taskOf(spec, scene).has_target ? [projection.up] : [];
  const first =
    projection.picture === "slice"
      ? axes
      : [...target, ...axes.filter((axis) => inputs.includes(axis))];
  const categories = inputs.filter((column) => data.levels[column].length);
  const columns = [...new Set([...first, ...categories, ...inputs])];
  /** @type {Line[]} */
  const lines = columns
    .slice(0, columns.length > MAX_CELLS + 1 ? MAX_CELLS : undefined)
    .map((at) => [data.column_names[at], shownCell(data, at, cellOf(data, row, at))]);
  const more = columns.length - lines.length;
  return more ? [...lines, ["Other features", more.toLocaleString("en")]] : lines;
}

/** `pixel` is the hovered point's, or null for no card. @type {(card: any, state: State, pixel: number[] | null, spec: Spec) => void} */
export function showCard(card, state, pixel, spec) {
  const { hover: row, points, scene } = state;
  show(card, pixel);
  if (!pixel || row === null) return;
  const task = taskOf(spec, scene);
  const [x, y] = [points.X[2 * row], points.X[2 * row + 1]];
  let stacked = 0;
  for (let i = 0; i < points.labels.length; i++)
    if (points.X[2 * i] === x && points.X[2 * i + 1] === y) stacked++;
  const rows = [
    ...cellLines(spec, state, row),
    ...(points.weights[row] === 1 ? [] : [["Weight", points.weights[row]]]),
    ...(stacked > 1 ? [["Points here", stacked]] : []),
    ...fitLines(state, task, row),
  ];
  const name = `${points.test[row] ? "Test point" : "Point"} ${row + 1}`;
  const label = scene.data.class_names[points.labels[row]];
  setText(card.firstElementChild, task.has_classes ? `${name}: ${label}` : name);
  const list = card.lastElementChild;
  fillChildren(
    list,
    rows.flat(),
    () => h(list.children.length % 2 ? "dd" : "dt"),
    (cell, value) => setText(cell, typeof value === "number" ? figure(value) : value),
  );
  /** On the roomier side of the point, and never cut off. @type {(along: number, size: number, extent: number) => number} */
  const placed = (along, size, extent) =>
    Math.max(0, Math.min(extent - size, along > extent / 2 ? along - GAP - size : along + GAP));
  const { clientWidth, clientHeight } = card.parentElement;
  const left = placed(pixel[0], card.offsetWidth, clientWidth);
  card.style.translate = `${left}px ${placed(pixel[1], card.offsetHeight, clientHeight)}px`;
}
