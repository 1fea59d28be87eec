// Boxes are [left, right, bottom, top].

/** What a plot of this aspect shows. Scene.visible does the same on the server. */
export function visibleBox({ window: [left, right, bottom, top], equal_axes }, aspect) {
  if (!equal_axes) return [left, right, bottom, top];
  const wider = Math.max(0, (top - bottom) * aspect - (right - left)) / 2;
  const taller = Math.max(0, (right - left) / aspect - (top - bottom)) / 2;
  return [left - wider, right + wider, bottom - taller, top + taller];
}

/**
 * The box scaled about a place, and then moved; unchanged where float64 would run out.
 * @type {(box: number[], about: number[], factor: number, shift?: number[]) => number[]}
 */
export function transformed(box, [x, y], factor, [dx, dy] = [0, 0]) {
  const next = box.map((edge, i) =>
    i < 2 ? x + (edge - x) * factor + dx : y + (edge - y) * factor + dy,
  );
  const usable = (low, high) => high - low > 1e-11 * Math.abs(high) + 1e-50 && high - low < 1e50;
  return usable(next[0], next[1]) && usable(next[2], next[3]) ? next : box;
}

/** The first of 1, 2, 5, 10, … times a power of ten that is at least `least`. */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

export function roundTo(value, step) {
  return Number((Math.round(value / step) * step).toPrecision(15));
}

/** The box, grown to hold a place with some room round it. */
export function boxHolding(box, place) {
  return place.flatMap((value, axis) => {
    const [low, high] = box.slice(2 * axis);
    const room = 0.08 * (Math.max(high, value) - Math.min(low, value));
    return [Math.min(low, value - room), Math.max(high, value + room)];
  });
}
