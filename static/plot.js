// A Bokeh plot that draws marks (svm_core/ui/marks.py). Every use of BokehJS is in this file.
import { whenChanged } from "./dom.js";

const FONT = "Inter, system-ui, sans-serif";
// Bokeh's second canvas holds our moving layers. It goes beneath the first, so that points stay on
// top of the regions, and is clipped to the plotting area, which Bokeh does only for the first.
const LAYER_STYLE = `
  :host { isolation: isolate; }
  canvas.bk-layer:nth-of-type(2) { z-index: -1; clip-path: var(--area); }`;

const make = (name, properties = {}) => new Bokeh.Models[name](properties);

function makeRenderer(mark, level) {
  const { palette, ...properties } = mark.style;
  for (const column of Object.keys(mark.data)) properties[column] = { field: column };
  if (palette) {
    const scale = { low: -0.5, high: palette.length - 0.5, high_color: "transparent" };
    properties.color_mapper = make("LinearColorMapper", { palette, ...scale });
  }
  if (mark.glyph === "Text") properties.text_font ??= { value: FONT };
  const data_source = make("ColumnDataSource", { data: columns(mark) });
  return make("GlyphRenderer", { glyph: make(mark.glyph, properties), data_source, level });
}

function columns({ data }) {
  if (!data.image) return data;
  const { ndarray } = Bokeh.require("core/util/ndarray");
  return { ...data, image: [ndarray(data.image, { dtype: "uint8", shape: data.image.shape })] };
}

function sameData(a, b) {
  const same = (u, v) => u === v || (u.length === v.length && u.every((value, i) => Object.is(value, v[i])));
  return Object.keys(a).every((name) => same(a[name], b[name]));
}

export class Plot {
  #layers = new Map();
  view = null;

  /** `layers` maps names, from the bottom up, to whether the layer moves with the hand. */
  constructor(element, { host, colors, layers, logs = [false, false], fontSize = 12, borders }) {
    for (const [name, moving] of Object.entries(layers)) this.#layers.set(name, { moving, entries: [] });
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
    this.document = new host.document.constructor({ roots: [this.model] });
    this.ready = Bokeh.embed.add_document_standalone(this.document, element).then((views) => {
      this.view = views.get_one(this.model);
      this.view.canvas_view.model.stylesheets = [LAYER_STYLE];
      const clip = whenChanged((area) => element.style.setProperty("--area", area));
      this.onPaint(() => {
        // With no background, Bokeh strokes the last paint's last path along with its outline.
        this.view.canvas_view.primary.ctx.beginPath();
        const { top, right, bottom, left } = this.frame;
        clip(`polygon(${left}px ${top}px, ${right}px ${top}px, ${right}px ${bottom}px, ${left}px ${bottom}px)`);
      });
      this.view.request_repaint();
    });
  }

  draw(layerName, marks) {
    const layer = this.#layers.get(layerName);
    const spare = [...layer.entries];
    const entries = marks.map((mark) => {
      const key = JSON.stringify([mark.glyph, mark.style, Object.keys(mark.data)]);
      const at = spare.findIndex((entry) => entry.key === key);
      // Bokeh repaints its overlay level without the axes, the grid and the other marks.
      if (at < 0) return { key, mark, renderer: makeRenderer(mark, layer.moving ? "overlay" : "glyph") };
      const [entry] = spare.splice(at, 1);
      if (!sameData(entry.mark.data, mark.data)) entry.renderer.data_source.data = columns(mark);
      return Object.assign(entry, { mark });
    });
    const same = entries.length === layer.entries.length && entries.every((e, i) => e === layer.entries[i]);
    layer.entries = entries;
    if (!same) this.model.renderers = this.#entries().map((entry) => entry.renderer);
  }

  #entries() {
    return [...this.#layers.values()].flatMap((layer) => layer.entries);
  }

  get marks() {
    return this.#entries().map((entry) => entry.mark);
  }

  /** Now, rather than when Bokeh's throttle allows, which misses every other display frame. */
  paint() {
    this.view?.repaint();
  }

  setBox([left, right, bottom, top]) {
    this.ranges[0].setv({ start: left, end: right });
    this.ranges[1].setv({ start: bottom, end: top });
  }

  setLabels(labels) {
    labels.forEach((text, i) => {
      // A plain string between $$ would be typeset as TeX.
      if (this.axes[i].axis_label?.text !== text) this.axes[i].axis_label = make("PlainText", { text });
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
    const moving = this.#entries().filter(({ renderer }) => renderer.level === "overlay");
    for (const { renderer } of moving) renderer.setv({ level: "underlay" }, { silent: true });
    const svg = this.view.export("svg", false).ctx.get_svg();
    for (const { renderer } of moving) renderer.setv({ level: "overlay" }, { silent: true });
    this.view.request_repaint();
    return svg;
  }

  async dispose() {
    await this.ready;
    this.document.clear();
    Bokeh.documents.splice(Bokeh.documents.indexOf(this.document), 1);
  }
}
