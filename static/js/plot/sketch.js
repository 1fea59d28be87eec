// Paints marks (svm_core/render/marks.py) on a Bokeh plot's 2D context.
//
// Bokeh's own glyph renderers index their data and refresh five views of it on every change, which
// holds a drag to a quarter of the display's frame rate. Names and defaults here are Bokeh's.
import { traceMarker } from "#js/plot/markers.js";

export const FONT = "Inter, system-ui, sans-serif";
/** @type {Emphasis} */
export const PLAIN = { line: 1, marker: 1, text: 1 };
/** For the back row of a hall. @type {Emphasis} */
export const PRESENTING = { line: 1.8, marker: 1.35, text: 1.25 };

/** @type {(state: State) => Emphasis} */
export const emphasisOf = ({ scene }) =>
  scene.options["page.mode"] === "present" ? PRESENTING : PLAIN;

const DEFAULTS = {
  marker: "circle",
  size: 4,
  line_color: "black",
  line_width: 1,
  line_alpha: 1,
  fill_color: "gray",
  fill_alpha: 1,
  text_font_style: "",
  text_font_size: "13px",
  text_align: "left",
  text_baseline: "bottom",
  x_offset: 0,
  y_offset: 0,
};
/** @type {Record<string, number[]>} */
const DASHES = { solid: [], dashed: [6, 6], dotted: [2, 4] };
const HALO_WIDTH = 4;

/**
 * @typedef {object} Pen
 * @property {CanvasRenderingContext2D} ctx
 * @property {(x: number) => number} sx data to pixels
 * @property {(y: number) => number} sy
 * @property {Emphasis} emphasis
 * @property {(name: string, item?: number) => any} value a property, from the data or the style
 * @typedef {(pen: Pen, data: Mark["data"]) => void} Painter
 */

/** @type {Painter} */
function trace({ ctx, sx, sy }, { x, y }) {
  ctx.beginPath();
  let lifted = true;
  for (let i = 0; i < x.length; i++) {
    const [px, py] = [sx(x[i]), sy(y[i])];
    const gap = !Number.isFinite(px + py);
    if (!gap && lifted) ctx.moveTo(px, py);
    else if (!gap) ctx.lineTo(px, py);
    lifted = gap;
  }
}

/** @type {(pen: Pen, item: number) => void} */
function fill({ ctx, value }, item) {
  if (!value("fill_color", item)) return;
  ctx.globalAlpha = value("fill_alpha", item);
  ctx.fillStyle = value("fill_color", item);
  ctx.fill("evenodd");
}

/** @type {(pen: Pen, item: number) => void} */
function stroke({ ctx, value, emphasis }, item) {
  if (!value("line_color", item)) return;
  ctx.globalAlpha = value("line_alpha", item);
  ctx.strokeStyle = value("line_color", item);
  ctx.lineWidth = value("line_width", item) * emphasis.line;
  ctx.stroke();
}

/** @type {Record<string, Painter>} */
const GLYPHS = {
  Line(pen, data) {
    trace(pen, data);
    stroke(pen, 0);
  },
  Patch(pen, data) {
    trace(pen, data);
    pen.ctx.closePath();
    fill(pen, 0);
    stroke(pen, 0);
  },
  Segment(pen, { x0, y0, x1, y1 }) {
    const { ctx, sx, sy } = pen;
    for (let i = 0; i < x0.length; i++) {
      ctx.beginPath();
      ctx.moveTo(sx(x0[i]), sy(y0[i]));
      ctx.lineTo(sx(x1[i]), sy(y1[i]));
      stroke(pen, i);
    }
  },
  Quad(pen, { left, right, bottom, top }) {
    const { ctx, sx, sy } = pen;
    for (let i = 0; i < left.length; i++) {
      ctx.beginPath();
      ctx.rect(sx(left[i]), sy(top[i]), sx(right[i]) - sx(left[i]), sy(bottom[i]) - sy(top[i]));
      fill(pen, i);
      stroke(pen, i);
    }
  },
  Scatter(pen, { x, y }) {
    const { ctx, sx, sy, value, emphasis } = pen;
    for (let i = 0; i < x.length; i++) {
      const radius = (value("size", i) * emphasis.marker) / 2;
      ctx.beginPath();
      traceMarker(ctx, value("marker", i), sx(x[i]), sy(y[i]), radius);
      fill(pen, i);
      stroke(pen, i);
    }
  },
  Text({ ctx, sx, sy, value, emphasis }, { x, y }) {
    const size = Number.parseFloat(value("text_font_size")) * emphasis.text;
    const halo = value("background_fill_color");
    ctx.font = `${value("text_font_style")} ${size}px ${FONT}`;
    ctx.textAlign = value("text_align");
    ctx.textBaseline = value("text_baseline");
    ctx.lineWidth = HALO_WIDTH;
    ctx.lineJoin = "round";
    if (halo) ctx.strokeStyle = halo;
    for (let i = 0; i < x.length; i++) {
      const across = sx(x[i]) + value("x_offset", i) * emphasis.marker;
      const down = sy(y[i]) + value("y_offset", i) * emphasis.marker;
      if (halo) ctx.strokeText(value("text", i), across, down);
      ctx.fillStyle = value("text_color", i);
      ctx.fillText(value("text", i), across, down);
    }
  },
  Image({ ctx, sx, sy, value }, { image, x: [x], y: [y], dw: [dw], dh: [dh] }) {
    const [height, width] = image.shape;
    const colors = new Uint32Array(256); // those beyond the palette stay clear
    /** @type {(hex: string) => number[]} */
    const bytes = (hex) => [
      ...[1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16)),
      255,
    ];
    new Uint8Array(colors.buffer).set(value("palette").flatMap(bytes));
    const pixels = new ImageData(width, height);
    const cells = new Uint32Array(pixels.data.buffer);
    for (let i = 0; i < cells.length; i++) cells[i] = colors[image[i]];
    const bitmap = Object.assign(document.createElement("canvas"), { width, height });
    bitmap.getContext("2d")?.putImageData(pixels, 0, 0);
    ctx.imageSmoothingEnabled = false;
    ctx.transform((sx(x + dw) - sx(x)) / width, 0, 0, (sy(y + dh) - sy(y)) / height, sx(x), sy(y));
    ctx.drawImage(bitmap, 0, 0);
  },
};

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {Mark[]} marks
 * @param {Pen["sx"]} sx
 * @param {Pen["sy"]} sy
 */
export function sketch(ctx, marks, sx, sy, emphasis = PLAIN) {
  for (const { glyph, data, style } of marks) {
    /** @type {Mark["style"]} */
    const look = { ...DEFAULTS, ...style };
    /** @type {Pen["value"]} */
    const value = (name, item = 0) => (data[name] ? data[name][item] : look[name]);
    /** @type {number[]} */
    const dashes = DASHES[look.line_dash] ?? look.line_dash ?? [];
    ctx.save();
    ctx.lineJoin = "bevel";
    ctx.setLineDash(dashes.map((length) => length * emphasis.line));
    GLYPHS[glyph]({ ctx, sx, sy, emphasis, value }, data);
    ctx.restore();
  }
  ctx.beginPath(); // or Bokeh strokes our last path along with its outline
}
