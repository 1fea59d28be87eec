// Rings and crosses, from the byte that svm_core/render/picture.py sends for each point.

const [STATUS, FREE, BOUND, WRONG, RING_STEP, RING_LEVELS] = [3, 1, 2, 4, 8, 15];
const FEW = 40; // marks of a kind; from here on their lines get thinner
/** From here on only a share is drawn, which is sooner where the points are small and dense. */
const most = (/** @type {number} */ size) => Math.min(400, 8 * size ** 2);

/** The same rows stay chosen from frame to frame, and follow no pattern in the data. */
const shuffled = (/** @type {number} */ row) => Math.imul(row + 1, 0x9e3779b1) >>> 0;

/**
 * @typedef {Mark & {count: number, stride: number}} Ringed one in `stride` of `count` is drawn
 * @param {Numbers} flags
 * @param {Points} points
 * @param {Float32Array | null} bulk
 * @param {Spec["strokes"]} strokes
 * @param {boolean} withTest whether test points show
 * @returns {Record<"bound" | "free" | "errors", Ringed>}
 */
export function ringMarks(flags, { X, test, size }, bulk, strokes, withTest) {
  /** @type {Record<string, number[]>} */
  const rows = { bound: [], free: [], errors: [] };
  for (let row = 0; row < flags.length; row++) {
    if ((flags[row] & STATUS) === BOUND) rows.bound.push(row);
    if ((flags[row] & STATUS) === FREE) rows.free.push(row);
    if (flags[row] & WRONG && (withTest || !test[row])) rows.errors.push(row);
  }
  const rings = rows.bound.length + rows.free.length;

  /** @type {(kind: string, among: number, sizeOf: (row: number) => number) => Ringed} */
  function mark(kind, among, sizeOf) {
    const count = rows[kind].length;
    const stride = 2 ** Math.max(0, Math.ceil(Math.log2(count / most(size))));
    const drawn = rows[kind].filter((row) => shuffled(row) < 2 ** 32 / stride);
    const weight = Math.max(0.45, Math.min(1, (FEW / among) ** 0.3));
    const data = {
      x: drawn.map((row) => X[2 * row]),
      y: drawn.map((row) => X[2 * row + 1]),
      size: drawn.map((row) => sizeOf(row) * (0.6 + 0.4 * weight) * (bulk?.[row] ?? 1)),
    };
    const style = {
      marker: kind === "errors" ? "x" : "circle",
      fill_color: null,
      line_color: strokes[kind].color,
      line_width: strokes[kind].width * weight,
      line_alpha: kind === "free" ? weight : 1, // a free ring has the boundary's colour
    };
    const layer = kind === "errors" ? "errors" : "rings";
    return { glyph: "Scatter", data, style, layer, count, stride };
  }

  /** @type {(row: number) => number} */
  const ringSize = (row) =>
    Math.max(size, 6) * (1.7 + (0.7 * Math.floor(flags[row] / RING_STEP)) / RING_LEVELS);
  return {
    bound: mark("bound", rings, ringSize),
    free: mark("free", rings, ringSize),
    errors: mark("errors", rows.errors.length, () => 2.3 * Math.max(size, 4)),
  };
}
