// The card beside the point under the pointer.
import { figure, h, setText, show } from "#js/dom.js";

const GAP = 18; // pixels from the point
const ON_MARGIN = 1e-6; // less slack than this is the solver's tolerance

/** What the fit says of a row. It is known only at rest. @type {(state: any, row: number) => [string, number | string][]} */
function fitRows({ values, points, scene, status }, row) {
  if (values?.f.length !== points.labels.length) return [];
  const [alpha, f] = [values.alpha[row], values.f[row]];
  /** @type {[string, number | string][]} */
  const rows = [];
  if (values.predicted) rows.push(["Predicted", scene.data.class_names[values.predicted[row]]]);
  if (Number.isNaN(f)) return rows;
  if (values.machine) rows.push(["Machine", values.machine]);
  if (Number.isNaN(alpha)) return [...rows, ["f(x)", f]];
  /** @type {(excess: number) => [string, number]} */
  const slack = (excess) => ["slack", excess < ON_MARGIN ? 0 : excess];
  rows.push(["α", alpha]);
  if (status.task === "classes") {
    const margin = points.labels[row] === values.positive ? f : -f;
    return [...rows, ["y f(x)", margin], slack(1 - margin)];
  }
  if (status.task === "novelty") return [...rows, ["f(x)", Math.abs(f) < ON_MARGIN ? 0 : f]];
  const residual = points.X[2 * row + 1] - f;
  return [...rows, ["f(x)", f], slack(Math.abs(residual) - scene.settings.epsilon)];
}

/** `pixel` is the hovered point's, or null for no card. @type {(card: any, state: any, pixel: number[] | null) => void} */
export function showCard(card, state, pixel) {
  show(card, pixel);
  if (!pixel) return;
  const { hover: row, points, scene, status } = state;
  const [x, y] = [points.X[2 * row], points.X[2 * row + 1]];
  let stacked = 0;
  for (let i = 0; i < points.labels.length; i++)
    if (points.X[2 * i] === x && points.X[2 * i + 1] === y) stacked++;
  const digits = scene.projection.picture === "score" ? 4 : 10;
  const rows = [
    ...[x, y].flatMap((value, i) =>
      status.axes[i] === null ? [] : [[status.axes[i], figure(value, digits)]],
    ),
    ...(points.weights[row] === 1 ? [] : [["Weight", points.weights[row]]]),
    ...(stacked > 1 ? [["Points here", stacked]] : []),
    ...fitRows(state, row),
  ];
  const name = `${points.test[row] ? "Test point" : "Point"} ${row + 1}`;
  const label = scene.data.class_names[points.labels[row]];
  setText(card.firstElementChild, status.task === "classes" ? `${name}: ${label}` : name);
  card.lastElementChild.replaceChildren(
    ...rows.flatMap(([term, value]) => [
      h("dt", {}, term),
      h("dd", {}, typeof value === "number" ? figure(value) : value),
    ]),
  );
  /** @type {(along: number, extent: number) => string} */
  const away = (along, extent) => (along > extent / 2 ? `calc(-100% - ${GAP}px)` : `${GAP}px`);
  const { clientWidth, clientHeight } = card.parentElement;
  card.style.translate = `${pixel[0]}px ${pixel[1]}px`;
  card.style.transform = `translate(${away(pixel[0], clientWidth)}, ${away(pixel[1], clientHeight)})`;
}
