// The Lift view's solid geometry: cutting polygons by planes, and looking at the unit cube.

const CUBE_HEIGHT = 0.95; // beside a floor whose longer side is 1
const GRAZING = 1e-6;

/**
 * @typedef {number[]} Place x, y and z in the unit cube
 * @typedef {number[]} Affine the function a x + b y + c z + d, as [a, b, c, d]
 * @typedef {{yaw: number, pitch: number}} Pose in radians; a pitch of π/2 looks straight down
 * @typedef {{corners: Place[], middle: Place, normal: number[]}} Facet
 */

/** @type {(f: Affine, place: Place) => number} */
export const valueAt = ([a, b, c, d], [x, y, z]) => a * x + b * y + c * z + d;

/** @type {(from: Place, to: Place, share: number) => Place} */
const between = (from, to, share) => from.map((value, i) => value + share * (to[i] - value));

/** @type {(corners: Place[]) => Place} */
const middleOf = (corners) =>
  [0, 1, 2].map((i) => corners.reduce((sum, corner) => sum + corner[i], 0) / corners.length);

/**
 * The parts of a convex polygon where f is below a level, and where it is not.
 * @type {(corners: Place[], f: Affine, level: number) => Place[][]}
 */
export function split(corners, f, level) {
  const excess = corners.map((corner) => valueAt(f, corner) - level);
  /** @type {Place[][]} */
  const parts = [[], []];
  corners.forEach((corner, i) => {
    const next = (i + 1) % corners.length;
    parts[excess[i] < 0 ? 0 : 1].push(corner);
    if (excess[i] < 0 === excess[next] < 0) return;
    const crossing = between(corner, corners[next], excess[i] / (excess[i] - excess[next]));
    for (const part of parts) part.push(crossing);
  });
  return parts;
}

/**
 * The polygon in which the plane f = level meets the cube.
 * @type {(f: Affine, level: number) => Place[]}
 */
export function section(f, level) {
  const slopes = f.slice(0, 3).map(Math.abs);
  const steepest = slopes.indexOf(Math.max(...slopes));
  const square = [0, 1, 3, 2].map((bits) => {
    const place = [bits & 1, bits >> 1].toSpliced(steepest, 0, 0);
    return place.with(steepest, (level - valueAt(f, place)) / f[steepest]);
  });
  return withinCube(square, steepest);
}

/** @type {(corners: Place[], axis: number) => Place[]} */
function withinCube(corners, axis) {
  const coordinate = [0, 0, 0, 0].with(axis, 1);
  return split(split(corners, coordinate, 0)[1], coordinate, 1 + GRAZING)[0];
}

/**
 * The surface in the cube, sorted into the slabs between the planes, from the lowest f up.
 * @param {ArrayLike<number>} heights on a square grid, a row for each y
 * @param {Affine} f
 * @param {number[]} levels
 * @returns {Facet[][]}
 */
export function slabsOf(heights, f, levels) {
  const cells = Math.sqrt(heights.length) - 1;
  /** @type {Facet[][]} */
  const slabs = [[], ...levels.map(() => [])];
  /** @type {(i: number, j: number) => Place} */
  const node = (i, j) => [i / cells, j / cells, heights[j * (cells + 1) + i]];
  for (let j = 0; j < cells; j++) {
    for (let i = 0; i < cells; i++) {
      const quad = [node(i, j), node(i + 1, j), node(i + 1, j + 1), node(i, j + 1)];
      const [a, b, c, d] = quad.map((corner) => corner[2]);
      const normal = [(a - b - c + d) * cells, (a + b - c - d) * cells, 2];
      let rest = withinCube(quad, 2);
      slabs.forEach((slab, k) => {
        const [corners, above] = k < levels.length ? split(rest, f, levels[k]) : [rest, []];
        if (corners.length > 2) slab.push({ corners, middle: middleOf(corners), normal });
        rest = above;
      });
    }
  }
  return slabs;
}

/** Parallel projection, so that a plane seen edge-on is a line and its margins are too. */
export class Camera {
  /**
   * @param {Pose} pose
   * @param {number[]} floor its width and depth
   * @param {number[]} frame in pixels
   * @param {number} border pixels kept free for labels
   * @param {number} rise from 0, when all lies on the floor, to 1
   */
  constructor({ yaw, pitch }, floor, frame, border, rise = 1) {
    const [cosYaw, sinYaw, cos, sin] = [yaw, pitch].flatMap((a) => [Math.cos(a), Math.sin(a)]);
    const diagonal = Math.hypot(...floor);
    const extents = [diagonal, diagonal * sin + CUBE_HEIGHT * cos];
    const scale = Math.min(...extents.map((extent, i) => (frame[i] - 2 * border) / extent));
    this.sizes = [...floor, CUBE_HEIGHT];
    /** @type {(direction: number[], centre: number) => Affine} */
    const along = (direction, centre) => {
      const [a, b, c] = direction.map((part, i) => scale * part * this.sizes[i]);
      return [a, b, c * rise, centre - (a + b + c) / 2];
    };
    this.eye = [sinYaw * cos, -cosYaw * cos, sin];
    this.across = along([cosYaw, sinYaw, 0], frame[0] / 2);
    this.up = along([-sinYaw * sin, cosYaw * sin, cos], frame[1] / 2);
    this.nearness = along(this.eye, 0);
  }

  /** @param {Place[]} places */
  pixels(places) {
    return {
      x: places.map((place) => valueAt(this.across, place)),
      y: places.map((place) => valueAt(this.up, place)),
    };
  }

  /** Whether the eye is on the side where f is greater. @param {Affine} f */
  faces(f) {
    return this.eye.reduce((sum, part, i) => sum + (part * f[i]) / this.sizes[i], 0) > 0;
  }
}

/**
 * The level pose, nearest to this one, from which the plane is seen edge-on.
 * @type {(f: Affine, floor: number[], from: Pose) => Pose}
 */
export function edgeOn([a, b, c], [width, depth], { yaw }) {
  if (Math.hypot(a, b) <= GRAZING * Math.abs(c)) return { yaw, pitch: 0 };
  const uphill = Math.atan2(b / depth, a / width);
  return { yaw: uphill + Math.PI * Math.round((yaw - uphill) / Math.PI), pitch: 0 };
}
