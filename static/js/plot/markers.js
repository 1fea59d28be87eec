// Markers' shapes, at radius 1 and with y downwards. Any other name is a circle.

/** @type {(count: number, radii: number[]) => number[][]} */
const spokes = (count, radii) =>
  Array.from({ length: count }, (_, i) => {
    const [angle, radius] = [(2 * Math.PI * i) / count, radii[i % radii.length]];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });

/** @type {(corners: string) => number[][]} */
const polygon = (corners) => corners.split(" ").map((corner) => corner.split(",").map(Number));

/** @type {Record<string, number[][]>} */
const POLYGONS = {
  diamond: polygon("0,1 0.67,0 0,-1 -0.67,0"),
  square: polygon("-1,-1 1,-1 1,1 -1,1"),
  triangle: spokes(3, [1]),
  inverted_triangle: spokes(3, [-1]),
  star: spokes(10, [1, 0.48]),
  plus: polygon("-.4,-1 .4,-1 .4,-.4 1,-.4 1,.4 .4,.4 .4,1 -.4,1 -.4,.4 -1,.4 -1,-.4 -.4,-.4"),
  bar: polygon("-1,-.42 1,-.42 1,.42 -1,.42"),
  arrow: polygon("-.9,-1 1,0 -.9,1 -.35,0"),
  hourglass: polygon("-1,-1 1,-1 .3,0 1,1 -1,1 -.3,0"),
};

/** Pairs of ends. @type {Record<string, number[][]>} */
const STROKES = {
  x: polygon("-.7,-.7 .7,.7 -.7,.7 .7,-.7"),
  circle_cross: polygon("-1,0 1,0 0,-1 0,1"),
};

/**
 * Add a marker to the context's path.
 * @param {CanvasPath} ctx
 * @param {string} name
 * @param {number} x
 * @param {number} y
 * @param {number} r
 */
export function traceMarker(ctx, name, x, y, r) {
  const corners = POLYGONS[name];
  if (corners) {
    ctx.moveTo(x + r * corners[0][0], y + r * corners[0][1]);
    for (let i = 1; i < corners.length; i++)
      ctx.lineTo(x + r * corners[i][0], y + r * corners[i][1]);
    ctx.closePath();
  } else if (name !== "x") {
    ctx.arc(x, y, r, 0, 2 * Math.PI);
  }
  const ends = STROKES[name] ?? [];
  for (let i = 0; i < ends.length; i += 2) {
    ctx.moveTo(x + r * ends[i][0], y + r * ends[i][1]);
    ctx.lineTo(x + r * ends[i + 1][0], y + r * ends[i + 1][1]);
  }
}

/**
 * The same marker as the `d` of an SVG path.
 * @param {string} name
 * @param {number} x
 * @param {number} y
 * @param {number} r
 */
export function markerPath(name, x, y, r) {
  /** @type {(corner: number[]) => string} */
  const at = ([dx, dy]) => `${(x + r * dx).toFixed(2)} ${(y + r * dy).toFixed(2)}`;
  if (POLYGONS[name]) return `M${POLYGONS[name].map(at).join("L")}Z`;
  const circle = `M${at([-1, 0])}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  const strokes = (STROKES[name] ?? []).map((end, i) => `${i % 2 ? "L" : "M"}${at(end)}`);
  return `${name === "x" ? "" : circle}${strokes.join("")}`;
}
