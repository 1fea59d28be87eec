// What an edit will do, so that it shows before the server answers, or while it is away.
// svm_core/scene/edits.py has the last word.
import { spliced } from "#js/state/frames.js";

/** @type {(scene: Scene, changes: Partial<Dataset>) => Scene} */
const withData = (scene, changes) => ({ ...scene, data: { ...scene.data, ...changes } });

/**
 * @param {Scene} scene
 * @param {"X" | "labels" | "weights" | "test"} name
 * @param {[number, unknown][]} values by place
 */
function withValues(scene, name, ...values) {
  const array = scene.data[name].slice();
  for (const [place, value] of values) {
    if (typeof value === "number" && place < array.length) array[place] = value;
  }
  return withData(scene, { [name]: array });
}

/**
 * A value for every column: where a slice holds those that it does not show.
 * @param {Scene} scene
 */
function anchorOf({ data: { X, test, column_names }, projection }) {
  const width = column_names.length;
  if (projection.anchor) return projection.anchor;
  const training = width > 2 ? [...test.keys()].filter((row) => !test[row]) : [];
  return column_names.map(
    (_, column) =>
      training.reduce((sum, row) => sum + X[row * width + column], 0) / (training.length || 1),
  );
}

/** @type {Record<string, (scene: Scene, request: LabRequest, spec: any) => Scene>} */
export const PREVIEWS = {
  add(scene, { points, test = false }, spec) {
    const { data, projection } = scene;
    /** @type {number[][]} */
    const rows = points.filter((/** @type {number[]} */ row) => row[2] < data.class_names.length);
    const full = data.labels.length + rows.length > spec.limits.points;
    if (full || projection.picture === "score") return scene;
    const anchor = anchorOf(scene);
    /** @type {<T extends Numbers>(array: T, row: (point: number[]) => number | number[]) => T} */
    const longer = (array, row) => spliced(array, array.length, array.length, rows.flatMap(row));
    return withData(scene, {
      X: longer(data.X, ([x, y]) => anchor.with(projection.across, x).with(projection.up, y)),
      labels: longer(data.labels, ([, , label]) => Math.max(0, label)),
      weights: longer(data.weights, () => 1),
      test: longer(data.test, () => Number(test)),
    });
  },

  move(scene, { index, to: [x, y] }) {
    const { across, up, picture } = scene.projection;
    const row = index * scene.data.column_names.length;
    return picture === "score" ? scene : withValues(scene, "X", [row + across, x], [row + up, y]);
  },

  erase(scene, { index }) {
    const { X, labels, weights, test, column_names } = scene.data;
    if (index >= labels.length) return scene;
    /** @type {<T extends Numbers>(array: T, width?: number) => T} */
    const shorter = (array, width = 1) => spliced(array, index * width, (index + 1) * width, []);
    return withData(scene, {
      X: shorter(X, column_names.length),
      labels: shorter(labels),
      weights: shorter(weights),
      test: shorter(test),
    });
  },

  flip(scene, { index, to }) {
    const { labels, class_names } = scene.data;
    return withValues(scene, "labels", [index, to ?? (labels[index] + 1) % class_names.length]);
  },

  cell: (scene, { index, column, value }) =>
    withValues(scene, "X", [index * scene.data.column_names.length + column, value]),

  weigh: (scene, { index, weight }) =>
    weight >= 0 ? withValues(scene, "weights", [index, weight]) : scene,

  "hold-out": (scene, { index, test = true }) => withValues(scene, "test", [index, Number(test)]),

  /** Only values that the server is sure to take, since a link may be made of them. */
  set(scene, { values }, spec) {
    const sure = Object.entries(values).filter(([name, value]) => {
      const range = spec.parameters[name];
      if (typeof value !== typeof scene.settings[name]) return false;
      if (!range) return true;
      if (range.step === 1 && !Number.isInteger(value)) return false;
      return range.low <= value && value <= range.high;
    });
    return { ...scene, settings: { ...scene.settings, ...Object.fromEntries(sure) } };
  },

  options(scene, { values }) {
    const chosen = Object.entries({ ...scene.options, ...values });
    return { ...scene, options: Object.fromEntries(chosen.filter(([, value]) => value !== null)) };
  },

  window: (scene, { window }) => ({ ...scene, window }),
  view: (scene, { view }) => ({ ...scene, view }),
};
