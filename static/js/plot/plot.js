// A Bokeh plot that draws marks (svm_core/render/marks.py). Every use of BokehJS is in this file.
import { FONT, PLAIN, sketch } from "#js/plot/sketch.js";

// Bokeh repaints its second canvas, the overlay, without the axes and the grid. Our moving layers
// are on it, and it goes beneath the first, so that points stay on top of the regions.
// An opaque background halves the time that a browser without a GPU takes to composite it.
const LAYER_ORDER = `:host { isolation: isolate; }
  canvas.bk-layer:nth-of-type(2) { z-index: -1; background: white; }
  .bk-events:focus:not(:focus-visible) { outline: none; }`;

/** @type {(name: string, properties?: object) => any} */
const make = (name, properties = {}) => new Bokeh.Models[name](properties);

// A Bokeh extension: a renderer that hands its context, clipped to the frame, to its `painter`.
const { Renderer, RendererView } = Bokeh.require("models/renderers/renderer");

class SketchView extends RendererView {
  update_position() {} // it has no element to place, and placing one restyles the page

  /** @param {CanvasRenderingContext2D} ctx */
  _paint(ctx) {
    const { x_scale, y_scale, bbox } = this.plot_view.frame;
    const [x, y, width, height] = [bbox.x, bbox.y, bbox.width, bbox.height].map(Math.round);
    // Bokeh draws half a pixel off. A clip on whole pixels makes every fill much faster.
    ctx.save();
    ctx.beginPath();
    ctx.rect(x - 0.5, y - 0.5, width, height);
    ctx.clip();
    this.model.painter(ctx, x_scale.s_compute, y_scale.s_compute);
    ctx.restore();
  }
}

class Sketch extends Renderer {
  static __name__ = "Sketch";
}
Sketch.prototype.default_view = SketchView;

/** @type {(old: Mark[], fresh: Mark[]) => boolean} */
function sameMarks(old, fresh) {
  /** @type {(u: any[], v: any[]) => boolean} */
  const same = (u, v) =>
    u === v || (u?.length === v.length && u.every((value, i) => Object.is(value, v[i])));
  /** @type {(a: Mark, b: Mark) => boolean} */
  const alike = (a, b) =>
    a === b ||
    (JSON.stringify(a.style) === JSON.stringify(b.style) &&
      Object.keys(b.data).every((name) => same(a.data[name], b.data[name])));
  return old.length === fresh.length && old.every((mark, i) => alike(mark, fresh[i]));
}

/**
 * A "still" layer is painted with the axes. A "moving" one is painted without them, beneath. A
 * "cached" one lies among the moving, and is copied from a bitmap for as long as it stays the same.
 * @typedef {"still" | "moving" | "cached"} Pace
 * @typedef {{pace: Pace, marks: Mark[], bitmap?: OffscreenCanvas, drawnFor?: string}} Layer
 * @typedef {(value: number) => number} Scale
 */

export class Plot {
  /** @type {Map<string, Layer>} */
  #layers = new Map();
  #moving;
  #stale = false;
  #moved = false;
  #fontSize;
  emphasis = PLAIN;
  /** @type {any} */
  view = null;

  /**
   * @param {HTMLElement} element
   * @param {object} options
   * @param {Record<string, string>} options.colors
   * @param {Record<string, Pace>} options.layers from the bottom up; one is "lit"
   * @param {number[]} options.borders the least room to the left and below
   * @param {boolean[]} [options.logs]
   * @param {number} [options.fontSize]
   */
  constructor(element, { colors, layers, borders, logs = [false, false], fontSize = 12 }) {
    for (const [name, pace] of Object.entries(layers)) this.#layers.set(name, { pace, marks: [] });
    const [still, moving] = ["glyph", "overlay"].map((level) => {
      const renderer = new /** @type {any} */ (Sketch)({ level });
      renderer.painter = this.#paintLayers.bind(this, level === "glyph");
      return renderer;
    });
    this.#moving = moving;
    this.#fontSize = fontSize;
    this.ranges = logs.map(() => make("Range1d", { start: 1, end: 10 }));
    this.axes = logs.map((log) =>
      make(log ? "LogAxis" : "LinearAxis", {
        // A plain string between $$ would be typeset as TeX.
        axis_label: make("PlainText", { text: "" }),
        axis_line_color: null,
        major_tick_line_color: null,
        minor_tick_line_color: null,
        major_tick_out: 0,
        major_label_text_font: FONT,
        major_label_text_color: colors.muted,
        axis_label_text_font: FONT,
        axis_label_text_font_style: "normal",
        axis_label_text_color: colors.ink,
        axis_label_standoff: 3,
        ...this.#fontSizes(),
      }),
    );
    const [x_scale, y_scale] = logs.map((log) => make(log ? "LogScale" : "LinearScale"));
    this.grids = this.axes.map((axis, dimension) =>
      make("Grid", { axis, dimension, grid_line_color: colors.ink, grid_line_alpha: 0.07 }),
    );
    this.model = make("Plot", {
      x_range: this.ranges[0],
      y_range: this.ranges[1],
      x_scale,
      y_scale,
      below: [this.axes[0]],
      left: [this.axes[1]],
      center: this.grids,
      renderers: [still, moving],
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
    this.ready = this.#embed(element);
  }

  /** @param {HTMLElement} element */
  async #embed(element) {
    const views = await Bokeh.embed.add_document_standalone(this.document, element);
    this.view = views.get_one(this.model);
    this.view.canvas_view.model.stylesheets = [LAYER_ORDER];
    // With no background, Bokeh strokes the last paint's last path along with its outline.
    this.onPaint(() => this.view.canvas_view.primary.ctx.beginPath());
    this.view.request_repaint();
  }

  #fontSizes() {
    const size = Math.round(this.#fontSize * this.emphasis.text);
    return { major_label_text_font_size: `${size}px`, axis_label_text_font_size: `${size + 1}px` };
  }

  /** @type {(still: boolean, ctx: CanvasRenderingContext2D, sx: Scale, sy: Scale) => void} */
  #paintLayers(still, ctx, sx, sy) {
    const onScreen = ctx instanceof CanvasRenderingContext2D;
    for (const layer of this.#layers.values()) {
      if ((layer.pace === "still") !== still || !layer.marks.length) continue;
      if (layer.pace === "cached" && onScreen) this.#stamp(layer, ctx, sx, sy);
      else sketch(ctx, layer.marks, sx, sy, this.emphasis);
    }
  }

  /** @type {(layer: Layer, ctx: CanvasRenderingContext2D, sx: Scale, sy: Scale) => void} */
  #stamp(layer, ctx, sx, sy) {
    const { width, height } = ctx.canvas;
    const drawnFor = [width, height, sx(0), sx(1), sy(0), sy(1), this.emphasis.marker].join();
    if (!layer.bitmap || layer.drawnFor !== drawnFor) {
      layer.bitmap = new OffscreenCanvas(width, height);
      layer.drawnFor = drawnFor;
      const own = /** @type {any} */ (layer.bitmap.getContext("2d"));
      own.setTransform(ctx.getTransform());
      sketch(own, layer.marks, sx, sy, this.emphasis);
    }
    ctx.save();
    ctx.resetTransform();
    ctx.drawImage(layer.bitmap, 0, 0);
    ctx.restore();
  }

  /** @type {(layerName: string, marks: Mark[]) => void} */
  draw(layerName, marks) {
    const layer = /** @type {Layer} */ (this.#layers.get(layerName));
    if (!sameMarks(layer.marks, marks)) {
      if (layer.pace === "still") this.#stale = true;
      else this.#moved = true;
      layer.bitmap = undefined;
    }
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
    this.#stale = false;
    this.#moved = false;
  }

  /** @param {Emphasis} emphasis */
  setEmphasis(emphasis) {
    if (emphasis === this.emphasis) return;
    this.emphasis = emphasis;
    this.#stale = true;
    for (const axis of this.axes) axis.setv(this.#fontSizes());
  }

  /** @param {number[]} box */
  setBox(box) {
    this.ranges.forEach((range, i) => {
      const [start, end] = box.slice(2 * i);
      this.#stale ||= range.start !== start || range.end !== end;
      range.setv({ start, end });
    });
  }

  /** An axis whose label is null is not drawn. @param {(string | null)[]} labels */
  setLabels(labels) {
    labels.forEach((text, i) => {
      this.axes[i].visible = text !== null;
      this.grids[i].visible = text !== null;
      // Bokeh would build a new label's view only after the next paint, so the one label is kept.
      const label = this.axes[i].axis_label;
      if (text === null || label.text === text) return;
      label.text = text;
      this.#stale = true;
      this.view?.request_layout();
    });
  }

  /** @param {number[]} steps */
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

  /** @param {() => void} listener */
  onPaint(listener) {
    this.view.repainted.connect(listener);
  }

  /** @param {{clientX: number, clientY: number}} event */
  pixelOf(event) {
    const { left, top } = this.view.el.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @type {(pixel: number[]) => number[]} */
  toData([x, y]) {
    return [this.view.frame.x_scale.invert(x), this.view.frame.y_scale.invert(y)];
  }

  /** @type {(place: number[]) => number[]} */
  toPixel([x, y]) {
    return [this.view.frame.x_scale.compute(x), this.view.frame.y_scale.compute(y)];
  }

  /**
   * Of `count` places, the one nearest to a pixel and within `reach` of it; or null.
   * @param {number[]} pixel
   * @param {number} count
   * @param {(index: number) => number[]} placeOf
   * @param {number} reach
   */
  nearest(pixel, count, placeOf, reach) {
    const [sx, sy] = [this.view.frame.x_scale.s_compute, this.view.frame.y_scale.s_compute];
    let [found, least] = [-1, reach ** 2];
    for (let i = 0; i < count; i++) {
      const place = placeOf(i);
      const squared = (sx(place[0]) - pixel[0]) ** 2 + (sy(place[1]) - pixel[1]) ** 2;
      if (squared <= least) [found, least] = [i, squared];
    }
    return found < 0 ? null : found;
  }

  /** The picture as the screen shows it, but for what the pointer lights up. @returns {SVGElement} */
  toSVG() {
    const lit = /** @type {Layer} */ (this.#layers.get("lit")).marks;
    this.draw("lit", []);
    this.#moving.setv({ level: "underlay" }, { silent: true });
    const svg = this.view.export("svg", false).ctx.get_svg();
    this.#moving.setv({ level: "overlay" }, { silent: true });
    this.draw("lit", lit);
    this.view.request_repaint();
    return svg;
  }

  async dispose() {
    await this.ready;
    this.document.clear();
    Bokeh.documents.splice(Bokeh.documents.indexOf(this.document), 1);
  }
}
