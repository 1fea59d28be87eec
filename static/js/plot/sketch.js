// Paints marks (svm_core/render/marks.py) on a Bokeh plot's 2D context.
//
// Bokeh's own glyph renderers index their data and refresh five views of it on every change, which
// holds a drag to a quarter of the display's frame rate. Names and defaults here are Bokeh's.

export const FONT = "Inter, system-ui, sans-serif";
const DEFAULTS = {
  size: 4,
  line_color: "black",
  line_width: 1,
  line_alpha: 1,
  fill_color: "gray",
  fill_alpha: 1,
};
const DASHES = { dashed: [6, 6], dotted: [2, 4] };

function polygon(ctx, x, y, corners) {
  corners.forEach(([dx, dy], i) => (i ? ctx.lineTo(x + dx, y + dy) : ctx.moveTo(x + dx, y + dy)));
  ctx.closePath();
}

function segment(ctx, x0, y0, x1, y1) {
  ctx.moveTo(x0, y0);
  ctx.lineTo(x1, y1);
}

const MARKERS = {
  circle: (ctx, x, y, r) => ctx.arc(x, y, r, 0, 2 * Math.PI),
  square: (ctx, x, y, r) => ctx.rect(x - r, y - r, 2 * r, 2 * r),
  diamond: (ctx, x, y, r) =>
    polygon(ctx, x, y, [
      [0, r],
      [r / 1.5, 0],
      [0, -r],
      [-r / 1.5, 0],
    ]),
  x: (ctx, x, y, r) =>
    [0.7 * r, -0.7 * r].forEach((d) => segment(ctx, x - d, y - 0.7 * r, x + d, y + 0.7 * r)),
  circle_cross(ctx, x, y, r) {
    MARKERS.circle(ctx, x, y, r);
    segment(ctx, x - r, y, x + r, y);
    segment(ctx, x, y - r, x, y + r);
  },
};

function trace({ ctx, sx, sy }, { x, y }) {
  let lifted = true;
  for (let i = 0; i < x.length; i++) {
    const [px, py] = [sx(x[i]), sy(y[i])];
    const gap = !Number.isFinite(px + py);
    if (!gap) lifted ? ctx.moveTo(px, py) : ctx.lineTo(px, py);
    lifted = gap;
  }
}

/** Fill and stroke the path, with the look of item i. */
function finish({ ctx, value }, i, filled) {
  if (filled && value("fill_color", i)) {
    ctx.globalAlpha = value("fill_alpha", i);
    ctx.fillStyle = value("fill_color", i);
    ctx.fill("evenodd");
  }
  if (value("line_color", i)) {
    ctx.globalAlpha = value("line_alpha", i);
    ctx.strokeStyle = value("line_color", i);
    ctx.lineWidth = value("line_width", i);
    ctx.stroke();
  }
}

/** A painter for a glyph with one path to an item. */
const each = (column, filled, path) => (pen, data) => {
  for (let i = 0; i < data[column].length; i++) {
    pen.ctx.beginPath();
    path(pen, data, i);
    finish(pen, i, filled);
  }
};

const GLYPHS = {
  Line: (pen, data) => (pen.ctx.beginPath(), trace(pen, data), finish(pen, 0, false)),
  Patch: (pen, data) => (
    pen.ctx.beginPath(),
    trace(pen, data),
    pen.ctx.closePath(),
    finish(pen, 0, true)
  ),
  Segment: each("x0", false, ({ ctx, sx, sy }, { x0, y0, x1, y1 }, i) =>
    segment(ctx, sx(x0[i]), sy(y0[i]), sx(x1[i]), sy(y1[i])),
  ),
  Quad: each("left", true, ({ ctx, sx, sy }, { left, right, bottom, top }, i) =>
    ctx.rect(sx(left[i]), sy(top[i]), sx(right[i]) - sx(left[i]), sy(bottom[i]) - sy(top[i])),
  ),
  Scatter: each("x", true, ({ ctx, sx, sy, value }, { x, y }, i) =>
    MARKERS[value("marker", i) ?? "circle"](ctx, sx(x[i]), sy(y[i]), value("size", i) / 2),
  ),
  Text({ ctx, sx, sy, value }, { x, y }) {
    ctx.font = `${value("text_font_style") ?? ""} ${value("text_font_size")} ${FONT}`;
    Object.assign(ctx, {
      textAlign: value("text_align") ?? "left",
      textBaseline: value("text_baseline") ?? "bottom",
    });
    Object.assign(ctx, {
      lineWidth: 4,
      lineJoin: "round",
      strokeStyle: value("background_fill_color"),
    });
    for (let i = 0; i < x.length; i++) {
      const written = [
        value("text", i),
        sx(x[i]) + (value("x_offset", i) ?? 0),
        sy(y[i]) + (value("y_offset", i) ?? 0),
      ];
      if (value("background_fill_color")) ctx.strokeText(...written); // as a halo
      ctx.fillStyle = value("text_color", i);
      ctx.fillText(...written);
    }
  },
  Image({ ctx, sx, sy, value }, { image, x: [x], y: [y], dw: [dw], dh: [dh] }) {
    const [height, width] = image.shape;
    const colors = new Uint32Array(256); // those beyond the palette stay clear
    const bytes = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
    new Uint8Array(colors.buffer).set(value("palette").flatMap((hex) => [...bytes(hex), 255]));
    const pixels = new ImageData(width, height);
    const cells = new Uint32Array(pixels.data.buffer);
    for (let i = 0; i < cells.length; i++) cells[i] = colors[image[i]];
    const bitmap = new OffscreenCanvas(width, height);
    bitmap.getContext("2d").putImageData(pixels, 0, 0);
    ctx.imageSmoothingEnabled = false;
    ctx.transform((sx(x + dw) - sx(x)) / width, 0, 0, (sy(y + dh) - sy(y)) / height, sx(x), sy(y));
    ctx.drawImage(bitmap, 0, 0);
  },
};

/** `sx` and `sy` take data to pixels. */
export function sketch(ctx, marks, sx, sy) {
  for (const { glyph, data, style } of marks) {
    const look = { ...DEFAULTS, ...style };
    ctx.save();
    ctx.lineJoin = "bevel";
    ctx.setLineDash(DASHES[look.line_dash] ?? look.line_dash ?? []);
    GLYPHS[glyph](
      { ctx, sx, sy, value: (name, i) => (data[name] ? data[name][i] : look[name]) },
      data,
    );
    ctx.restore();
  }
  ctx.beginPath(); // or Bokeh strokes our last path along with its outline
}
