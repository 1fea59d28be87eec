// What an edit will do, so that it shows before the server answers, or while it is away.
// Each gives exactly the server's scene, or else null. tests/engine/test_previews.py holds them to it.
import { spliced } from "#js/state/frames.js";
import { anchorOf, isUnlabelled, reservedOf, taskOf } from "#js/state/table.js";

const [LEAST, MOST] = [1e-100, 1e100]; // of a parameter whose slider is logarithmic
const MAX_OPTION = 2 ** 53;

/**
 * @param {unknown} value
 * @param {number} low
 * @param {number} high
 * @returns {value is number}
 */
const isWithin = (value, low, high) => typeof value === "number" && low <= value && value <= high;

/** @type {(value: number, count: number) => boolean} */
const isIndex = (value, count) => Number.isInteger(value) && isWithin(value, 0, count - 1);

/** @type {(spec: Spec, value: unknown) => value is number} */
const isCoordinate = ({ limits }, value) => isWithin(value, -limits.coordinate, limits.coordinate);

/** @type {(scene: Scene, changes: Partial<Dataset>) => Scene} */
const withData = (scene, changes) => ({ ...scene, data: { ...scene.data, ...changes } });

/**
 * @param {Scene} scene
 * @param {"X" | "labels" | "weights" | "test"} name
 * @param {[number, number][]} values by place
 */
function withValues(scene, name, ...values) {
  if (values.every(([place, value]) => Object.is(scene.data[name][place], value))) return scene;
  const array = scene.data[name].slice();
  for (const [place, value] of values) array[place] = value;
  return withData(scene, { [name]: array });
}

/** Null takes an option back to its default. @type {(scene: Scene, values: Scene["options"]) => Scene} */
export function withOptions(scene, values) {
  const chosen = Object.entries({ ...scene.options, ...values });
  return { ...scene, options: Object.fromEntries(chosen.filter(([, value]) => value !== null)) };
}

/** @type {(spec: Spec, name: string, value: unknown) => boolean} */
function isSureSetting(spec, name, value) {
  if (Object.hasOwn(spec.parameters, name)) {
    const { low, high, log, step } = spec.parameters[name];
    if (log) return isWithin(value, LEAST, MOST);
    return isWithin(value, low, high) && (step !== 1 || Number.isInteger(value));
  }
  const isOneOf = (/** @type {object} */ table) =>
    typeof value === "string" && Object.hasOwn(table, value);
  switch (name) {
    case "model":
      return isOneOf(spec.models);
    case "kernel":
      return isOneOf(spec.kernels);
    case "map":
      return value === "";
    case "multi_class":
      return isOneOf(spec.multi_class);
    case "class_weights":
      return Array.isArray(value) && value.every((each) => isWithin(each, 0, spec.limits.weight));
    default:
      return (
        ["hard", "balanced", "standardize", "min_max", "fill_gaps"].includes(name) &&
        typeof value === "boolean"
      );
  }
}

/** @type {(spec: Spec, value: unknown) => boolean} */
function isSureOption(spec, value) {
  if (typeof value === "string") return value.length <= spec.limits.text && value.isWellFormed();
  if (Array.isArray(value)) return value.length === 2 && value.every((x) => isCoordinate(spec, x));
  return value === null || typeof value === "boolean" || isWithin(value, -MAX_OPTION, MAX_OPTION);
}

/** @type {{[Op in keyof Py.Requests]?: (spec: Spec, scene: Scene, request: Py.Requests[Op]) => Scene | null}} */
const PREVIEWS = {
  add(spec, scene, { points, test = false }) {
    const { data, projection } = scene;
    const width = data.column_names.length;
    const count = data.labels.length + (data.queries?.length ?? 0) / width + points.length;
    const fits = count <= spec.limits.points && count * (width - 1) <= spec.limits.cells;
    const isPlain = points.every(
      ([x, y, label]) =>
        isCoordinate(spec, x) &&
        isCoordinate(spec, y) &&
        (label === -1 || isIndex(label, data.class_names.length)),
    );
    if (!(fits && isPlain && points.length)) return null;
    const [rows, anchor] = [/** @type {number[][]} */ (points), anchorOf(scene)];
    /** @type {<T extends Numbers>(array: T, row: (point: number[]) => number | number[]) => T} */
    const longer = (array, row) => spliced(array, array.length, array.length, rows.flatMap(row));
    return withData(scene, {
      X: longer(data.X, ([x, y]) => anchor.with(projection.across, x).with(projection.up, y)),
      labels: longer(data.labels, ([, , label]) => Math.max(0, label)),
      weights: longer(data.weights, () => 1),
      test: longer(data.test, () => Number(test)),
    });
  },

  move(spec, scene, { index, to: [x, y] }) {
    const { across, up } = scene.projection;
    if (!isCoordinate(spec, x) || !isCoordinate(spec, y)) return null;
    const row = index * scene.data.column_names.length;
    return withValues(scene, "X", [row + across, x], [row + up, y]);
  },

  erase(_, scene, { index }) {
    const { X, labels, weights, test, column_names } = scene.data;
    /** @type {<T extends Numbers>(array: T, width?: number) => T} */
    const shorter = (array, width = 1) => spliced(array, index * width, (index + 1) * width, []);
    return withData(scene, {
      X: shorter(X, column_names.length),
      labels: shorter(labels),
      weights: shorter(weights),
      test: shorter(test),
    });
  },

  flip(_, scene, { index, to }) {
    const { labels, class_names } = scene.data;
    if (isUnlabelled(scene.data, index)) return null;
    const label = to ?? (labels[index] + 1) % class_names.length;
    return isIndex(label, class_names.length) ? withValues(scene, "labels", [index, label]) : null;
  },

  cell(spec, scene, { index, column, value }) {
    const width = scene.data.column_names.length;
    if (!(isIndex(column, width) && isCoordinate(spec, value))) return null;
    if (scene.data.levels[column].length || reservedOf(scene.data).includes(column)) return null;
    return withValues(scene, "X", [index * width + column, value]);
  },

  weigh: (spec, scene, { index, weight }) =>
    isWithin(weight, 0, spec.limits.weight) ? withValues(scene, "weights", [index, weight]) : null,

  "hold-out": (_, scene, { index, test = true }) =>
    withValues(scene, "test", [index, Number(test)]),

  set(spec, scene, { values: { gamma, ...values } }) {
    if (gamma !== undefined) {
      const isRbf = (values.kernel ?? scene.settings.kernel) === "rbf";
      if (!(isRbf && isWithin(gamma, LEAST, MOST))) return null;
      values.sigma = Math.sqrt(0.5 / gamma);
    }
    if (!Object.entries(values).every((entry) => isSureSetting(spec, ...entry))) return null;
    const settings = { ...scene.settings, ...values };
    if (settings.standardize && settings.min_max) return null;
    if (settings.class_weights.length > scene.data.class_names.length) return null;
    const next = { ...scene, settings };
    const movesLabel = taskOf(spec, next).has_target !== taskOf(spec, scene).has_target;
    return (scene.private || scene.data.label) && movesLabel ? null : next;
  },

  options(spec, scene, { values }) {
    const fits = Object.keys({ ...scene.options, ...values }).length <= spec.limits.options;
    const isSure = fits && Object.values(values).every((value) => isSureOption(spec, value));
    return isSure ? withOptions(scene, values) : null;
  },

  window(spec, scene, { window }) {
    const [left, right, bottom, top] = window;
    const hasRoom = Math.min(right - left, top - bottom) > 1 / spec.limits.coordinate;
    return hasRoom && window.every((x) => isCoordinate(spec, x)) ? { ...scene, window } : null;
  },

  view: (_, scene, { view }) => ({
    ...scene,
    view: view || (scene.options["worksheet.on"] === true ? "worksheet" : ""),
  }),

  settle: (_, scene) => scene,
  resize: (_, scene) => scene,
};

/**
 * The classes that have a training row with weight. The server numbers its classifiers by them.
 * @param {Scene} scene
 */
function trainedClasses({ data: { labels, weights, test }, settings }) {
  const counts = (/** @type {number} */ label, /** @type {number} */ row) =>
    !test[row] && weights[row] > 0 && (settings.balanced || settings.class_weights[label] !== 0);
  return [settings.multi_class, settings.model, ...new Set(labels.filter(counts).sort())].join();
}

/**
 * @param {Spec} spec
 * @param {Scene} scene
 * @param {Exclude<LabRequest, Travel>} request
 * @returns {Scene | null} null if only the server can tell, or if it may refuse
 */
export function preview(spec, scene, request) {
  if ("index" in request && !isIndex(request.index ?? -1, scene.data.labels.length)) return null;
  // In the score picture, the fit decides where the points and the window are.
  if (scene.projection.picture === "score" && spec.requests[request.op]?.undo_step) return null;
  const next = PREVIEWS[request.op]?.(spec, scene, /** @type {never} */ (request));
  if (!next) return null;
  const keepsClassifiers =
    scene.projection.machine === null || trainedClasses(scene) === trainedClasses(next);
  return keepsClassifiers ? next : null;
}
