// A Space block (svm_core/views/lift/pictures.py) as flat marks, from the farthest to the nearest.
import { section, slabsOf, valueAt } from "#js/sidebar/space-geometry.js";

/** @import {Camera, Facet, Place} from "#js/sidebar/space-geometry.js" */

const FLOOR = [0, 1, 3, 2].map((bits) => [bits & 1, bits >> 1, 0]);
const NEUTRAL = { color: "#7b879c", tint: "#eef1f6" };
const LIGHT = [-0.45, -0.35, 0.82];
const [MAX_STEMS, MAX_RINGS, PLUMB_LINES] = [40, 30, 14];
const RINGS = [null, "free", "bound"]; // by a point's status

/** @type {(glyph: string, data: Mark["data"], style: Mark["style"], label?: string) => Mark} */
const mark = (glyph, data, style, label) => ({ glyph, data, style, label });

/** @type {(flat: ArrayLike<number>, width: number) => Place[]} */
const rowsOf = (flat, width) =>
  Array.from({ length: flat.length / width }, (_, row) =>
    [0, 1, 2].map((i) => (i < width ? flat[row * width + i] : 0)),
  );

/** @type {(place: Place) => Place} */
const shadowOf = ([x, y]) => [x, y, 0];

/** What does not change as the picture turns. @param {Py.Space} block */
export function solidOf(block) {
  const { levels, surface } = block;
  const plane = block.plane ?? [0, 0, 0, 0];
  const isLifted = Boolean(block.axes[2]);
  const spots = rowsOf(block.spots, 3);
  /** @type {(place: Place) => number} */
  const slabOf = (place) => levels.filter((level) => level <= valueAt(plane, place)).length;
  const cut = rowsOf(block.plane ? block.cut : [], 3);
  return {
    block,
    plane,
    isLifted,
    spots,
    spotSlabs: spots.map(slabOf),
    slabs: isLifted ? slabsOf(surface, plane, levels) : [[], ...levels.map(() => [])],
    sections: levels.map((level) => section(plane, level)),
    region: rowsOf(block.region, 2),
    boundary: cut.map(shadowOf),
    cut: cut.map((place) => (place[2] >= 0 && place[2] <= 1 ? place : [NaN, NaN, NaN])),
  };
}

/**
 * @param {ReturnType<typeof solidOf>} solid
 * @param {Camera} camera
 * @param {Spec} spec
 * @returns {Mark[]}
 */
export function spaceMarks(solid, camera, spec) {
  const { block, spots, sections } = solid;
  const { ink, muted, blue } = spec.colors;
  const sides = block.sides.map((/** @type {number} */ label) => spec.classes[label] ?? NEUTRAL);
  const size = spots.length > 150 ? 6 : spots.length > MAX_STEMS ? 7.5 : 10;
  /** @type {(glyph: string, places: Place[], style: Mark["style"], label?: string) => Mark} */
  const at = (glyph, places, style, label) => mark(glyph, camera.pixels(places), style, label);
  /** @type {(places: Place[], style: Mark["style"]) => Mark} */
  const plumbLines = (places, style) =>
    at(
      "Line",
      places.flatMap((place) => [place, shadowOf(place), [NaN, NaN, NaN]]),
      style,
    );

  function floor() {
    const stride = Math.ceil(solid.cut.length / PLUMB_LINES);
    const dropped = solid.cut.filter((_, i) => i % stride === 0);
    return [
      at("Patch", FLOOR, { fill_color: sides[0].tint, line_color: null }),
      at("Patch", solid.region, { fill_color: sides[1].tint, line_color: null }),
      at("Line", [...FLOOR, FLOOR[0]], { line_color: muted, line_alpha: 0.5 }),
      at("Scatter", spots.map(shadowOf), {
        size: 3,
        fill_color: ink,
        fill_alpha: 0.25,
        line_color: null,
      }),
      at(
        "Line",
        solid.boundary,
        { line_color: ink, line_width: 2 },
        block.plane ? "Boundary" : undefined,
      ),
      plumbLines(dropped, { line_color: blue, line_alpha: 0.55, line_dash: [2, 3] }),
      plumbLines(spots.length > MAX_STEMS ? [] : spots, { line_color: muted, line_alpha: 0.5 }),
    ];
  }

  /** @type {(slab: Facet[], color: string) => Mark[]} */
  function facets(slab, color) {
    const nearness = (/** @type {Facet} */ facet) => valueAt(camera.nearness, facet.middle);
    return slab
      .toSorted((first, second) => nearness(first) - nearness(second))
      .map(({ corners, normal }) => {
        const lit = Math.abs(valueAt([...LIGHT, 0], normal)) / Math.hypot(...normal);
        return at("Patch", corners, {
          fill_color: color,
          fill_alpha: 0.27 - 0.17 * lit,
          line_color: null,
        });
      });
  }

  /** @param {number} slab */
  function points(slab) {
    const within = [...spots.keys()].filter((i) => solid.spotSlabs[i] === slab);
    const placed = (/** @type {number[]} */ some) => some.map((i) => spots[i]);
    const dots = [...Map.groupBy(within, (i) => block.labels[i])].map(([label, own]) => {
      const { marker, color, edge, scale } = spec.classes[label];
      const style = {
        marker,
        size: size * scale,
        fill_color: color,
        line_color: edge,
        line_width: 0.6,
      };
      const points = Float64Array.from(own, (i) => block.points[i]);
      return { ...at("Scatter", placed(own), style), points };
    });
    const rings = RINGS.flatMap((name, status) => {
      const count = block.status.filter((/** @type {number} */ each) => each === status).length;
      if (!name || count > MAX_RINGS) return []; // so many would bury the points
      const own = within.filter((i) => block.status[i] === status);
      const style = { size: 1.9 * size, fill_color: null, line_color: spec.strokes[name].color };
      return [at("Scatter", placed(own), { ...style, line_width: name === "free" ? 1.5 : 0.8 })];
    });
    return [...dots, ...rings];
  }

  /** @param {number} index */
  function sheet(index) {
    const corners = sections[index];
    if (block.levels[index] === 0) {
      // Seen from above, it would stain the whole picture.
      const fill_alpha = 0.18 * (1 - camera.eye[2] ** 4);
      const style = { fill_color: blue, fill_alpha, line_color: blue, line_width: 1.5 };
      return at("Patch", corners, style, "Plane f = 0");
    }
    const style = { fill_color: null, line_color: ink, line_alpha: 0.65, line_dash: [5, 4] };
    return at("Patch", corners, style, "Margins");
  }

  // What lies behind a plane is painted before it, and what lies in front after.
  const firstPositive = block.levels.indexOf(0) + 1;
  const layers = solid.slabs.flatMap((/** @type {Facet[]} */ slab, /** @type {number} */ k) => [
    [...facets(slab, sides[k < firstPositive ? 0 : 1].color), ...points(k)],
    k < sections.length ? [sheet(k)] : [],
  ]);
  const cut = at("Line", solid.cut, { line_color: blue, line_width: 2.5 }, "Cut");
  return [
    ...floor(),
    ...(camera.faces(solid.plane) ? layers : layers.toReversed()).flat(),
    ...(solid.isLifted && block.plane ? [cut] : []),
    ...axes(block, camera, spec.colors),
  ];
}

/** The names along the floor's near edges, and the height's scale at its leftmost corner. */
function axes(
  /** @type {Py.Space} */ block,
  /** @type {Camera} */ camera,
  /** @type {Spec["colors"]} */ colors,
) {
  /** @type {(places: Place[], text: string[], style: Mark["style"]) => Mark} */
  const words = (places, text, style) =>
    mark(
      "Text",
      { ...camera.pixels(places), text },
      {
        text_color: colors.ink,
        text_baseline: "middle",
        background_fill_color: "white",
        ...style,
      },
    );
  const [nearX, nearY] = camera.eye.map((part) => (part > 0 ? 1.06 : -0.06));
  const edges = [
    [0.5, nearY, 0],
    [nearX, 0.5, 0],
  ];
  const marks = [words(edges, block.axes.slice(0, 2), { text_align: "center", y_offset: 7 })];
  const fromAbove = camera.eye[2] > 0.95;
  if (!block.axes[2] || fromAbove) return marks;
  const [x, y] = camera.across.map((part) => (part > 0 ? 0 : 1));
  const ticks = block.ticks.map(([z]) => [x, y, z]);
  const numbers = block.ticks.map(([, text]) => text);
  const small = {
    text_color: colors.muted,
    text_font_size: "11px",
    text_align: "right",
    x_offset: -5,
  };
  return [
    ...marks,
    mark(
      "Line",
      camera.pixels([
        [x, y, 0],
        [x, y, 1],
      ]),
      { line_color: colors.muted },
    ),
    mark("Scatter", camera.pixels(ticks), { size: 3, fill_color: colors.muted, line_color: null }),
    words(ticks, numbers, small),
    words([[x, y, 1]], [block.axes[2]], { x_offset: -14, y_offset: -12 }),
  ];
}
