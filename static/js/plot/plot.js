// A Bokeh plot that draws marks (svm_core/render/marks.py). Every use of BokehJS is in this file.
import { FONT, sketch } from "#js/plot/sketch.js";

// Bokeh repaints its second canvas, the overlay, without the axes and the grid. Our moving layers
// are on it, and it goes beneath the first, so that points stay on top of the regions.
// An opaque background halves the time that a browser without a GPU takes to composite it.
const LAYER_ORDER = `:host { isolation: isolate; }
  canvas.bk-layer:nth-of-type(2) { z-index: -1; background: white; }`;

const make = (name, properties = {}) => new Bokeh.Models[name](properties);

// A Bokeh extension: a renderer that paints whatever marks its `source` returns.
const { Renderer, RendererView } = Bokeh.require("models/renderers/renderer");

class SketchView extends RendererView {
  update_position() {} // it has no element to place, and placing one restyles the page

  _paint(ctx) {
    const { x_scale, y_scale, bbox } = this.plot_view.frame;
    // Bokeh draws half a pixel off. A clip on whole pixels makes every fill much faster.
    ctx.save();
    ctx.beginPath();
    ctx.rect(
      Math.round(bbox.x) - 0.5,
      Math.round(bbox.y) - 0.5,
      Math.round(bbox.width),
      Math.round(bbox.height),
    );
    ctx.clip();
    sketch(ctx, this.model.source(), x_scale.s_compute, y_scale.s_compute);
    ctx.restore();
  }
}

class Sketch extends Renderer {
  static __name__ = "Sketch";
}
Sketch.prototype.default_view = SketchView;

function sameMarks(old, fresh) {
  const same = (u, v) =>
    u === v || (u?.length === v.length && u.every((value, i) => Object.is(value, v[i])));
  const alike = (a, b) =>
    JSON.stringify(a.style) === JSON.stringify(b.style) &&
    Object.keys(b.data).every((name) => same(a.data[name], b.data[name]));
  return old.length === fresh.length && old.every((mark, i) => alike(mark, fresh[i]));
}

export class Plot {
  #layers = new Map();
  #still;
  #moving;
  #stale = false;
  #moved = false;
  view = null;

  /** `layers` maps names, from the bottom up, to whether the layer moves with the hand. */
  constructor(element, { colors, layers, logs = [false, false], fontSize = 12, borders }) {
    for (const [name, moving] of Object.entries(layers))
      this.#layers.set(name, { moving, marks: [] });
    const layerMarks = (moving) =>
      [...this.#layers.values()].flatMap((layer) => (layer.moving === moving ? layer.marks : []));
    [this.#still, this.#moving] = ["glyph", "overlay"].map((level) =>
      Object.assign(new Sketch({ level }), { source: () => layerMarks(level === "overlay") }),
    );
    this.ranges = logs.map(() => make("Range1d", { start: 1, end: 10 }));
    this.axes = logs.map((log) =>
      make(log ? "LogAxis" : "LinearAxis", {
        axis_line_color: null,
        major_tick_line_color: null,
        minor_tick_line_color: null,
        major_tick_out: 0,
        major_label_text_font: FONT,
        major_label_text_font_size: `${fontSize}px`,
        major_label_text_color: colors.muted,
        axis_label_text_font: FONT,
        axis_label_text_font_size: `${fontSize + 1}px`,
        axis_label_text_font_style: "normal",
        axis_label_text_color: colors.ink,
        axis_label_standoff: 3,
      }),
    );
    const grid = (axis, dimension) =>
      make("Grid", { axis, dimension, grid_line_color: colors.ink, grid_line_alpha: 0.07 });
    const [x_scale, y_scale] = logs.map((log) => make(log ? "LogScale" : "LinearScale"));
    this.model = make("Plot", {
      x_range: this.ranges[0],
      y_range: this.ranges[1],
      x_scale,
      y_scale,
      below: [this.axes[0]],
      left: [this.axes[1]],
      center: this.axes.map(grid),
      renderers: [this.#still, this.#moving],
      title: null,
      toolbar_location: null,
      sizing_mode: "stretch_both",
      background_fill_color: null,
      border_fill_color: null,
      outline_line_color: "#d5dae3",
      min_border_left: borders[0],
      min_border_bottom: borders[1],
      min_border_top: 8,
      min_border_right: 12,
    });
    // A document of its own, which the server never hears of.
    this.document = new (Bokeh.require("document").Document)({ roots: [this.model] });
    this.ready = Bokeh.embed.add_document_standalone(this.document, element).then((views) => {
      this.view = views.get_one(this.model);
      this.view.canvas_view.model.stylesheets = [LAYER_ORDER];
      // With no background, Bokeh strokes the last paint's last path along with its outline.
      this.onPaint(() => this.view.canvas_view.primary.ctx.beginPath());
      this.view.request_repaint();
    });
  }

  draw(layerName, marks) {
    const layer = this.#layers.get(layerName);
    if (!sameMarks(layer.marks, marks)) layer.moving ? (this.#moved = true) : (this.#stale = true);
    layer.marks = marks;
  }

  get marks() {
    return [...this.#layers.values()].flatMap((layer) => layer.marks);
  }

  /** Paint what has changed, now. Bokeh's own throttle would miss every other display frame. */
  paint() {
    if (!this.view) return;
    if (this.#stale) {
      this.view.invalidate_painters();
      this.view.repaint();
    } else if (this.#moved) {
      const { overlays } = this.view.canvas_view;
      this.view.views.get_one(this.#moving).paint(overlays.prepare());
      overlays.finish();
    }
    this.#stale = this.#moved = false;
  }

  setBox(box) {
    this.ranges.forEach((range, i) => {
      const [start, end] = box.slice(2 * i);
      this.#stale ||= range.start !== start || range.end !== end;
      range.setv({ start, end });
    });
  }

  setLabels(labels) {
    labels.forEach((text, i) => {
      // A plain string between $$ would be typeset as TeX.
      if (this.axes[i].axis_label?.text !== text)
        this.axes[i].axis_label = make("PlainText", { text });
    });
  }

  setGrid(steps) {
    steps.forEach((interval, i) => {
      if (this.axes[i].ticker.interval === interval) return;
      this.axes[i].ticker = make("SingleIntervalTicker", { interval, num_minor_ticks: 0 });
      this.axes[i].formatter.setv({ power_limit_high: 7, power_limit_low: -4 });
    });
  }

  /** The plotting area, in pixels within the element. */
  get frame() {
    return this.view.frame.bbox;
  }

  onPaint(listener) {
    this.view.repainted.connect(listener);
  }

  pixelOf(event) {
    const { left, top } = this.view.el.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  toData([x, y]) {
    return [this.view.frame.x_scale.invert(x), this.view.frame.y_scale.invert(y)];
  }

  toPixel([x, y]) {
    return [this.view.frame.x_scale.compute(x), this.view.frame.y_scale.compute(y)];
  }

  /** Of `count` places, the one nearest to a pixel and within `reach` of it; or null. */
  nearest(pixel, count, placeOf, reach) {
    const [sx, sy] = [this.view.frame.x_scale.s_compute, this.view.frame.y_scale.s_compute];
    let found = null;
    for (let i = 0; i < count; i++) {
      const [x, y] = placeOf(i);
      const distance = Math.hypot(sx(x) - pixel[0], sy(y) - pixel[1]);
      if (distance <= reach) [found, reach] = [i, distance];
    }
    return found;
  }

  /** An SVG element of the picture, with the layers in the order that the screen shows. */
  toSVG() {
    this.#moving.setv({ level: "underlay" }, { silent: true });
    const svg = this.view.export("svg", false).ctx.get_svg();
    this.#moving.setv({ level: "overlay" }, { silent: true });
    this.view.request_repaint();
    return svg;
  }

  async dispose() {
    await this.ready;
    this.document.clear();
    Bokeh.documents.splice(Bokeh.documents.indexOf(this.document), 1);
  }
}
