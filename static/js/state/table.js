// What the browser works out from a scene's table: its cells, the rows that count, and the columns.

const SHOWN_DIGITS = 10;

/** @type {(data: Dataset, row: number, column: number) => number} */
export const cellOf = (data, row, column) => data.X[row * data.column_names.length + column];

/** A cell as people read it. @type {(data: Dataset, column: number, value: number) => string} */
export function shownCell({ levels }, column, value) {
  if (Number.isNaN(value)) return "missing";
  return levels[column][value] ?? String(Number(value.toPrecision(SHOWN_DIGITS))).replace("-", "−");
}

/** @type {(spec: Spec, scene: Scene) => Spec["tasks"][string]} */
export const taskOf = (spec, scene) => spec.tasks[spec.models[scene.settings.model].task];

/** The columns that give the labels and the weights. @type {(data: Dataset) => number[]} */
export const reservedOf = ({ label, weight_column }) =>
  [label?.column, weight_column].filter((column) => column != null);

/** The fitted columns, as Scene.inputs has them. @type {(spec: Spec, scene: Scene) => number[]} */
export function inputsOf(spec, scene) {
  const { across, up, features } = scene.projection;
  const barred = [...reservedOf(scene.data), ...(taskOf(spec, scene).has_target ? [up] : [])];
  const inputs = features.filter((column) => !barred.includes(column));
  return inputs.length ? inputs : [across];
}

/** @type {(data: Dataset, row: number) => boolean} */
export function isUnlabelled(data, row) {
  const { label } = data;
  if (!label) return false;
  const cell = cellOf(data, row, label.column);
  if (label.negative === null) return Number.isNaN(cell);
  return cell !== label.positive && cell !== label.negative;
}

/** A typical training row, as Dataset.means has it. @type {(data: Dataset) => number[]} */
export function meansOf(data) {
  const rows = [...data.test.keys()].filter((row) => !data.test[row] && !isUnlabelled(data, row));
  return data.levels.map((levels, column) => {
    const cells = rows.map((row) => cellOf(data, row, column)).filter(Number.isFinite);
    if (!levels.length) return cells.reduce((sum, cell) => sum + cell, 0) / (cells.length || 1);
    const counts = levels.map(() => 0);
    for (const cell of cells) counts[cell]++;
    return counts.indexOf(Math.max(...counts));
  });
}

/** Where a slice holds the columns that it does not show. @type {(scene: Scene) => number[]} */
export const anchorOf = ({ data, projection }) => [...(projection.anchor ?? meansOf(data))];

/**
 * Whether the fit passes over a row, as scene/gaps.py decides it.
 * @type {(spec: Spec, scene: Scene) => (row: number) => boolean}
 */
function skipping(spec, scene) {
  const { data, settings, projection } = scene;
  const { has_classes, has_target } = taskOf(spec, scene);
  const fitted = settings.fill_gaps ? [] : inputsOf(spec, scene);
  const needed = fitted.filter((column) => !data.levels[column].length);
  if (has_target) needed.push(projection.up);
  return (row) =>
    (has_classes && isUnlabelled(data, row)) ||
    needed.some((column) => Number.isNaN(cellOf(data, row, column)));
}

/**
 * Each row's x and y on the canvas. A skipped row has NaN, and so is not drawn.
 * @param {Spec} spec
 * @param {Scene} scene
 * @param {Numbers | null} [scores] the score picture's places, which are the fit's
 * @returns {Numbers}
 */
export function placesOf(spec, scene, scores) {
  const { data, projection } = scene;
  const { across, up } = projection;
  if (scores?.length === 0) return new Float64Array(2 * data.labels.length).fill(NaN);
  const isWhole = !(data.X.includes(NaN) || data.label?.negative != null);
  if (isWhole && (scores || (data.column_names.length === 2 && across === 0)))
    return scores ?? data.X;
  const isSkipped = isWhole ? () => false : skipping(spec, scene);
  const places = new Float64Array(2 * data.labels.length).fill(NaN);
  /** @type {number[] | undefined} */
  let means;
  for (let row = 0; row < data.labels.length; row++) {
    if (isSkipped(row)) continue;
    [across, up].forEach((column, axis) => {
      const place = scores?.[2 * row + axis] ?? cellOf(data, row, column);
      if (Number.isNaN(place)) means ??= meansOf(data);
      places[2 * row + axis] = Number.isNaN(place) ? (means?.[column] ?? 0) : place;
    });
  }
  return places;
}

/**
 * The scene with only the columns that it fits or shows, for a link. It gives the same fit.
 * @type {(spec: Spec, scene: Scene) => Scene}
 */
export function inUse(spec, scene) {
  const { data, projection, pins } = scene;
  const { across, up, features, anchor } = projection;
  const used = new Set([across, up, ...inputsOf(spec, scene), ...reservedOf(data)]);
  const width = data.column_names.length;
  if (used.size === width && !data.query_texts.length) return scene;
  const kept = [...used].sort((first, second) => first - second);
  const at = (/** @type {number} */ column) => kept.indexOf(column);
  /** @type {<T>(row: readonly T[]) => T[]} */
  const cut = (row) => kept.map((column) => row[column]);
  const cutRows = (/** @type {Numbers} */ cells) =>
    Float64Array.from(cells.filter((_, place) => used.has(place % width)));
  return {
    ...scene,
    data: {
      ...data,
      X: cutRows(data.X),
      queries: data.queries && cutRows(data.queries),
      query_texts: [],
      column_names: cut(data.column_names),
      levels: cut(data.levels),
      label: data.label && { ...data.label, column: at(data.label.column) },
      weight_column: data.weight_column === null ? null : at(data.weight_column),
    },
    projection: {
      ...projection,
      across: at(across),
      up: at(up),
      features: features.some((column) => used.has(column))
        ? features.filter((column) => used.has(column)).map(at)
        : [at(across)],
      anchor: anchor && cut(anchor),
    },
    // A pin on a column that has gone keeps its numbers, and is drawn on no pair of axes.
    pins: pins.map((pin) => {
      const axes = pin.axes.map(at);
      return { ...pin, axes: axes.includes(-1) ? [0, 0] : axes };
    }),
  };
}
