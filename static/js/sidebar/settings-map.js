// Tune's map: a cell for each pair of values, with as much of its text as there is room for.
import { cellButtons } from "#js/sidebar/cell-buttons.js";
import { drawnChart } from "#js/sidebar/drawn-chart.js";

const [LEAST_FONT, USUAL_FONT, LARGEST_FONT] = [8, 11, 17];
const DIGIT = 0.6; // a character's width, in sizes of its type
const SCORE_LENGTH = 3.6; // digits: three and a point
const NEAR = 0.25; // the least shade of a cell that is near the best
const HEIGHT_SHARE = 0.72; // of the width, unless the cells' text needs more

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * Sizes in pixels.
 * @param {Py.SettingsMap} block
 * @param {number} width
 * @param {Emphasis} emphasis
 */
function measure({ x, y }, width, emphasis) {
  const tick = clamp(width / 34, USUAL_FONT, LARGEST_FONT);
  const left = Math.round(tick * (DIGIT * Math.max(3, ...y.ticks.map((t) => t.length)) + 2));
  const bottom = Math.round(3.2 * tick);
  const across = (width - left) / x.ticks.length;
  const share = (HEIGHT_SHARE * Math.min(width, innerHeight) - bottom) / y.ticks.length;
  const up = clamp(share, y.ticks.length > 12 ? 8 : 28, Math.max(across, 36));
  const room = Math.min((across - 4) / (DIGIT * SCORE_LENGTH), up / 2.6, LARGEST_FONT);
  const font = Math.min(room, tick * emphasis.text);
  return { tick, left, bottom, across, up, font, height: Math.round(bottom + up * y.ticks.length) };
}

/**
 * @param {Py.SettingsMap} block
 * @param {ReturnType<typeof measure>} size
 * @param {Spec["colors"]} colors
 * @param {Emphasis} emphasis
 * @returns {Mark[]}
 */
function marks({ x, y, cells, outlines, accent }, size, colors, emphasis) {
  const { tick, left, bottom, across, up, font } = size;
  const xAt = (/** @type {number} */ i) => left + (i + 0.5) * across;
  const yAt = (/** @type {number} */ j) => bottom + (j + 0.5) * up;
  /** @type {(items: [number, number, string][], pixels: number, style?: Mark["style"]) => Mark} */
  const texts = (items, pixels, style) => ({
    glyph: "Text",
    data: { x: items.map((t) => t[0]), y: items.map((t) => t[1]), text: items.map((t) => t[2]) },
    style: {
      text_font_size: `${pixels / emphasis.text}px`,
      text_align: "center",
      text_baseline: "middle",
      text_color: colors.ink,
      ...style,
    },
  });
  /** @type {(places: number[][], inset: number) => Mark["data"]} */
  const boxes = (places, inset) => ({
    left: places.map(([i]) => xAt(i) - across / 2 + inset),
    right: places.map(([i]) => xAt(i) + across / 2 - inset),
    bottom: places.map(([, j]) => yAt(j) - up / 2 + inset),
    top: places.map(([, j]) => yAt(j) + up / 2 - inset),
  });
  /** Every so many, so that they stay apart. @type {(ticks: string[], needed: number) => [number, string][]} */
  const spaced = (ticks, needed) =>
    [...ticks.entries()].filter(([i]) => i % Math.ceil(needed) === 0);

  const places = cells.flatMap((column, i) => column.map((_, j) => [i, j]));
  const legible = font >= LEAST_FONT ? places : [];
  const lift = cells.flat().some((cell) => cell.spread) ? 0.45 * font : 0;
  const widest = DIGIT * tick * Math.max(...x.ticks.map((text) => text.length)) + 2;
  const muted = { text_color: colors.muted };
  /** @type {(at: number[][]) => Mark} */
  const pointer = (at) => ({
    glyph: "Scatter",
    label: at.length ? "Now" : null,
    data: { x: at.map((place) => place[0]), y: at.map((place) => place[1]) },
    style: { marker: "diamond", size: 12 / emphasis.marker, fill_color: accent, line_color: null },
  });
  return [
    {
      glyph: "Quad",
      data: { ...boxes(places, 0.5), fill_alpha: places.map(([i, j]) => cells[i][j].shade) },
      style: { fill_color: colors.blue, line_color: null },
    },
    // The cells that are far from the best step back.
    ...[colors.ink, colors.muted].flatMap((color, isFar) => {
      const own = legible.filter(([i, j]) => cells[i][j].shade < NEAR === Boolean(isFar));
      const style = { text_color: color };
      return [
        texts(
          own.map(([i, j]) => [xAt(i), yAt(j) + lift, cells[i][j].score]),
          font,
          style,
        ),
        texts(
          own.map(([i, j]) => [xAt(i), yAt(j) - 1.15 * lift, cells[i][j].spread]),
          0.78 * font,
          style,
        ),
      ];
    }),
    ...outlines.flatMap(({ label, cell }, n) => {
      const line = {
        line_color: colors.ink,
        line_width: 2 / emphasis.line,
        line_dash: n ? [3, 2] : [],
      };
      return [
        { glyph: "Quad", data: boxes([cell], 0.5), style: { ...line, fill_color: null } },
        { glyph: "Quad", data: boxes([], 0), style: { ...line, fill_color: "white" }, label },
      ];
    }),
    texts(
      spaced(x.ticks, widest / across).map(([i, t]) => [xAt(i), bottom - 1.3 * tick, t]),
      tick,
      muted,
    ),
    texts(
      spaced(y.ticks, (1.2 * tick) / up).map(([j, t]) => [left - 8, yAt(j), t]),
      tick,
      { ...muted, text_align: "right" },
    ),
    texts(
      [
        [xAt((x.ticks.length - 1) / 2), 0.6 * tick, x.symbol],
        [0.7 * tick, yAt((y.ticks.length - 1) / 2), y.symbol],
      ],
      1.15 * tick,
      { text_font_style: "bold" },
    ),
    pointer(x.now === null ? [] : [[xAt(x.now), bottom - 3]]),
    pointer(y.now === null ? [] : [[left - 3, yAt(y.now)]]),
  ];
}

/** @type {BlockKind<Py.SettingsMap>} */
export function settingsMap(app, first, owner) {
  let block = first;
  /** A button's cell: the top row comes first. @param {number} index */
  const cellOf = (index) => {
    const [columns, rows] = [block.x.ticks.length, block.y.ticks.length];
    return [index % columns, rows - 1 - Math.floor(index / columns)];
  };
  const picture = drawnChart(app, owner, (width, emphasis) => {
    const size = measure(block, width, emphasis);
    buttons.leave(size.left, size.bottom);
    return {
      title: block.title,
      caption: [block.title, block.caption],
      height: size.height,
      marks: marks(block, size, app.spec.colors, emphasis),
    };
  });
  const buttons = cellButtons(picture.area, (index) => {
    const [i, j] = cellOf(index);
    app.store.send(owner.act(`use ${block.x.settings[i]} ${block.y.settings[j]}`));
  });
  picture.element.classList.add("settings-map");

  return {
    element: picture.element,
    update(next) {
      block = next;
      const { x, y, cells } = block;
      const named = cells.flat().map((_, index) => {
        const [i, j] = cellOf(index);
        const name = `${x.symbol} = ${x.ticks[i]}, ${y.symbol} = ${y.ticks[j]}: ${cells[i][j].in_full}`;
        return { name, current: x.now === i && y.now === j };
      });
      buttons.fill(named, x.ticks.length);
      picture.redraw();
    },
    dispose: picture.dispose,
  };
}
