// Shading and lines, from the outlines that svm_core/render/field_section.py sends.

const [STEPS, BREAK] = [65534, 65535];
const LETTER_ROOM = 0.08; // between pins' letters, as a share of the box
const ON_EDGE = 1e-3; // steps
/** Labels of regions that no class has, as in svm_core/analysis/plane/regions.py. */
export const [TIED, UNSURE] = [-2, -3];

/** @typedef {{x: number[], y: number[]}} Curve */

/**
 * Outlines as one curve in the canvas's units. As a line, it leaves out the box's own edge.
 * @type {(outlines: ArrayLike<number>[], box: number[], asLine?: boolean) => Curve}
 */
export function unpack(outlines, [left, right, bottom, top], asLine = false) {
  /** @type {Curve} */
  const curve = { x: [], y: [] };
  /** @type {(a: number, b: number) => boolean} */
  const alongEdge = (a, b) => Math.max(a, b) < ON_EDGE || Math.min(a, b) > STEPS - ON_EDGE;
  const lift = () => {
    curve.x.push(Number.NaN);
    curve.y.push(Number.NaN);
  };
  for (const steps of outlines) {
    for (let i = 0; i < steps.length; i += 2) {
      const [x, y] = [steps[i], steps[i + 1]];
      const skipped = asLine && (alongEdge(x, steps[i - 2]) || alongEdge(y, steps[i - 1]));
      if (i === 0 || x === BREAK || skipped) lift();
      if (x === BREAK) continue;
      curve.x.push(left + ((right - left) * x) / STEPS);
      curve.y.push(bottom + ((top - bottom) * y) / STEPS);
    }
  }
  return curve;
}

/** @type {(stroke: {color: string, width: number, dash: number[]}) => Mark["style"]} */
export const lineStyle = ({ color, width, dash }) => ({
  line_color: color,
  line_width: width,
  line_dash: dash,
});

/** @type {(data: Curve, style: Mark["style"]) => Mark} */
const patch = (data, style) => ({
  glyph: "Patch",
  data,
  style: { line_color: null, ...style },
  layer: "shading",
});

/** Each region in its class's tint, and paler between the margins. @type {(field: Py.Outlines | null, spec: Spec, task: Py.TaskEntry) => Mark[]} */
export function shading(field, spec, task) {
  if (!field) return [];
  const [left, right, bottom, top] = field.box;
  /** @type {(label: number) => Mark["style"]} */
  const tint = (label) => ({ fill_color: spec.classes[label]?.tint ?? spec.no_class });
  const between = unpack(field.margins, field.box);
  if (task.has_target) return [patch(between, tint(1))];
  const whole = { x: [left, right, right, left], y: [bottom, bottom, top, top] };
  /** @type {number[]} */
  const labels = field.labels;
  return [
    patch(whole, tint(field.rest)),
    ...labels.map((label, i) => patch(unpack([field.outlines[i]], field.box), tint(label))),
    // Margins end where f is undecided, and then enclose nothing.
    ...(labels.includes(UNSURE) ? [] : [patch(between, { fill_color: "white", fill_alpha: 0.45 })]),
  ];
}

/** Each says how many segments it has. @type {(field: Py.Outlines | null, spec: Spec) => Record<string, Mark & {count: number}>} */
export function lines(field, { strokes }) {
  /** @type {(outlines: Numbers[] | null | undefined, style: Mark["style"], layer?: string) => Mark & {count: number}} */
  function line(outlines, style, layer) {
    const data = field ? unpack(outlines ?? [], field.box, true) : { x: [], y: [] };
    const count = data.x.filter((x, i) => !Number.isNaN(x + data.x[i - 1])).length;
    return { glyph: "Line", data, style, layer, count };
  }
  const margin = lineStyle(strokes.margins);
  return {
    margins: line(field?.margins, margin, "margins"),
    divide: line(field?.divide && [field.divide], { ...margin, line_dash: [] }, "margins"),
    boundary: line(field?.lines ? [field.lines] : field?.outlines, lineStyle(strokes.boundary)),
  };
}

/** @typedef {Py.Pin} Pin */

/** A worksheet shows none, since one may be its solution. @type {(state: Pick<State, "scene" | "status">) => Pin[] | undefined} */
export const pinsOf = ({ scene, status }) => (status.state === "hidden" ? undefined : scene.pins);

/**
 * Those that belong on these axes, with their indices.
 * @type {(pins: Pin[] | undefined, projection: Py.Projection) => [number, Pin][]}
 */
export function visiblePins(pins, { across, up, picture }) {
  return [...(pins ?? []).entries()].filter(
    ([, { axes, look, curves }]) =>
      look !== null &&
      curves.length > 0 &&
      picture === "slice" &&
      axes[0] === across &&
      axes[1] === up,
  );
}

/** Each pinned boundary, with its letter somewhere in view. @type {(pins: [number, Pin][], spec: Spec, box: number[]) => Mark[]} */
export function ghosts(pins, spec, [left, right, bottom, top]) {
  /** Where letters stand already, in shares of the box. @type {number[][]} */
  const taken = [];
  return pins.flatMap(([, { curves, letter, look }]) => {
    const stroke = spec.pins[look ?? 0];
    /** @type {(axis: number) => number[]} */
    const along = (axis) =>
      curves.flatMap((curve) => [...curve.filter((_, i) => i % 2 === axis), Number.NaN]);
    const [x, y] = [along(0), along(1)];
    // The place on the line nearest to a spot of this pin's own, so that letters stay apart.
    const spot = [0.8 - 0.25 * (look ?? 0), 0.8];
    let [place, least] = [[Number.NaN, Number.NaN], Number.POSITIVE_INFINITY];
    for (let i = 1; i < x.length; i++) {
      for (let share = 0; share < 1; share += 1 / 32) {
        const at = [x[i - 1] + share * (x[i] - x[i - 1]), y[i - 1] + share * (y[i] - y[i - 1])];
        const unit = [(at[0] - left) / (right - left), (at[1] - bottom) / (top - bottom)];
        const distance = Math.hypot(unit[0] - spot[0], unit[1] - spot[1]);
        const inView = unit.every((value) => Math.abs(value - 0.5) < 0.45);
        const isFree = !taken.some(([u, v]) => Math.hypot(unit[0] - u, unit[1] - v) < LETTER_ROOM);
        if (inView && isFree && distance < least) [place, least] = [at, distance];
      }
    }
    taken.push([(place[0] - left) / (right - left), (place[1] - bottom) / (top - bottom)]);
    const type = {
      text: letter,
      text_color: stroke.color,
      text_font_size: "17px",
      text_font_style: "bold",
      text_align: "center",
      text_baseline: "middle",
      background_fill_color: "white",
    };
    const lettered = Number.isFinite(least) ? [place] : [];
    const data = { x: lettered.map((at) => at[0]), y: lettered.map((at) => at[1]) };
    return [
      { glyph: "Line", data: { x, y }, style: lineStyle(stroke) },
      { glyph: "Text", data, style: type },
    ];
  });
}
