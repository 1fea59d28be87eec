// The points: a shape and a colour for the class, hollow for a test point, larger for a heavier one.

export const CROWD = 1000; // points; more would bury the boundary, and one class the other
const PASSES = 12; // in which a crowd's classes take turns to be painted
const SLOTS = 16; // in each pass: more than there are classes
const COUNT_ROOM = 36; // pixels from one stack's count to the next, so that they hide few points
const [LIGHTEST, HEAVIEST] = [0.55, 2.6]; // factors on a marker's size

/**
 * Each point's size beside a typical one's, from its own weight and its class's.
 * @type {(labels: Numbers, test: Numbers, weights: Numbers, settings: Py.Settings, task: Py.TaskEntry) => Float32Array | null} null if all alike
 */
export function bulks(labels, test, weights, { balanced, class_weights }, task) {
  let byClass = task.has_classes ? class_weights : [];
  if (task.has_classes && balanced) {
    /** @type {number[]} */
    const counts = [];
    for (let i = 0; i < labels.length; i++)
      if (!test[i] && weights[i]) counts[labels[i]] = (counts[labels[i]] ?? 0) + 1;
    byClass = counts.map((count) => 1 / count);
  }
  const all = new Float64Array(weights).map((weight, i) => weight * (byClass[labels[i]] ?? 1));
  if (all.every((weight) => weight === all[0])) return null;
  const sorted = all.filter((weight, i) => weight > 0 && !test[i]).sort();
  const typical = sorted[(sorted.length - 1) >> 1] ?? 1;
  return Float32Array.from(all, (weight, i) =>
    test[i] ? 1 : Math.min(HEAVIEST, Math.max(LIGHTEST, Math.cbrt(weight / typical))),
  );
}

/** @type {(look: Py.ClassStyle, size: number, hollow?: boolean) => Mark["style"]} */
export function pointStyle({ marker, color, edge, scale }, size, hollow = false) {
  const paint = hollow
    ? { fill_color: "white", line_color: color, line_width: size > 7 ? 2 : 1 }
    : { fill_color: color, line_color: size > 7 ? edge : null };
  return { marker, size: size * scale * (hollow ? 0.85 : 1), ...paint };
}

/**
 * @param {Points} points
 * @param {Iterable<number>} rows
 * @param {(label: number) => Py.ClassStyle} lookOf one of spec.classes
 * @param {Float32Array | null} bulk
 * @returns {Mark[]}
 */
export function pointMarks({ X, labels, test, size }, rows, lookOf, bulk) {
  const passes = labels.length > CROWD ? PASSES : 1;
  /** Sparse, in the order of painting: test points first. @type {Mark[]} */
  const marks = [];
  for (const row of rows) {
    const slot = SLOTS * (((row >> 1) % passes) + (test[row] ? 0 : passes)) + labels[row];
    marks[slot] ??= {
      glyph: "Scatter",
      data: bulk ? { x: [], y: [], size: [] } : { x: [], y: [] },
      style: pointStyle(lookOf(labels[row]), size, Boolean(test[row])),
      layer: test[row] ? "test" : undefined,
    };
    const { data, style } = marks[slot];
    data.x.push(X[2 * row]);
    data.y.push(X[2 * row + 1]);
    if (bulk) data.size.push(style.size * bulk[row]);
  }
  return marks.filter(Boolean);
}

/**
 * A count beside each place that several rows share; where there is little room, the largest.
 * @type {(points: Points, rows: number[], perPixel: number[], color: string) => Mark[]}
 */
export function stackCounts({ X, size }, rows, perPixel, color) {
  if (rows.length > CROWD) return [];
  /** @type {Map<string, number[]>} */
  const places = new Map();
  for (const row of rows) {
    const key = `${X[2 * row]} ${X[2 * row + 1]}`;
    places.set(key, [row, 1 + (places.get(key)?.[1] ?? 0)]);
  }
  const stacks = [...places.values()].filter(([, count]) => count > 1);
  /** @type {(a: number, b: number) => number} */
  const apart = (a, b) =>
    Math.hypot(...perPixel.map((unit, i) => (X[2 * a + i] - X[2 * b + i]) / unit));
  /** @type {number[][]} */
  const shown = [];
  for (const stack of stacks.sort((a, b) => b[1] - a[1]))
    if (shown.every(([row]) => apart(row, stack[0]) > COUNT_ROOM)) shown.push(stack);
  const data = {
    x: shown.map(([row]) => X[2 * row]),
    y: shown.map(([row]) => X[2 * row + 1]),
    text: shown.map(([, count]) => `×${count}`),
  };
  const style = {
    text_color: color,
    text_font_size: `${Math.max(10, size - 1)}px`,
    text_font_style: "bold",
    background_fill_color: "white",
    x_offset: 0.6 * size,
    y_offset: -0.4 * size,
  };
  return shown.length ? [{ glyph: "Text", data, style }] : [];
}

/** @type {(places: number[][], size: number, color: string) => Mark} */
export function highlight(places, size, color) {
  return {
    glyph: "Scatter",
    data: { x: places.map((place) => place[0]), y: places.map((place) => place[1]) },
    style: { size, line_color: color, line_width: 3, fill_color: color, fill_alpha: 0.15 },
  };
}
