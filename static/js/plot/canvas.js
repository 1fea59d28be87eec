// The main plot: points, the fit, and what the views add.
import { setAttribute, whenChanged } from "#js/dom.js";
import { canvasKeys } from "#js/plot/canvas-keys.js";
import { showCard } from "#js/plot/card.js";
import { ghosts, lines, pinsOf, shading, visiblePins } from "#js/plot/field.js";
import { showLegend } from "#js/plot/legend.js";
import { Plot } from "#js/plot/plot.js";
import { bulks, CROWD, highlight, pointMarks, stackCounts } from "#js/plot/points.js";
import { ringMarks } from "#js/plot/rings.js";
import { emphasisOf } from "#js/plot/sketch.js";
import { roundStep, roundTo, visibleBox } from "#js/plot/viewport.js";

const GRID_PIXELS = 58; // the least between grid lines
const NO_FLAGS = new Uint8Array();
/** The boundary lies over the rings, and over a crowd. @type {Record<string, import("#js/plot/plot.js").Pace>} */
const LAYERS = {
  shading: "moving",
  baseline: "moving",
  crowd: "cached",
  ghosts: "moving",
  rings: "moving",
  lines: "moving",
  overlay: "moving",
  lit: "moving",
  points: "still",
  letters: "still",
  top: "still",
};

/** The last result, for as long as the arguments stay the same. @type {<T extends (...values: any[]) => any>(work: T) => T} */
function remembered(work) {
  /** @type {any} */
  let result;
  const update = whenChanged((/** @type {any[]} */ ...values) => {
    result = work(...values);
  });
  return /** @type {any} */ (
    (/** @type {any[]} */ ...values) => {
      update(...values);
      return result;
    }
  );
}

export class Canvas {
  box = [0, 1, 0, 1];
  gridSteps = [1, 1];
  /** Data units, once the plot is drawn. @type {number[]} */
  perPixel = [];
  aspect = 0;
  /** What the legend lists. @type {import("#js/plot/legend.js").Key[]} */
  keys = [];
  #bulks = remembered(bulks);
  #shading = remembered(shading);
  #lines = remembered(lines);
  #rings = remembered(ringMarks);
  #ghosts = remembered((pins, projection, box) =>
    ghosts(visiblePins(pins, projection), this.app.spec, box),
  );

  /** @param {App} app */
  constructor(app) {
    const { store, spec, part } = app;
    this.app = app;
    this.element = part("plot");
    this.plot = new Plot(part("bokeh"), {
      colors: spec.colors,
      layers: LAYERS,
      fontSize: 14,
      borders: [52, 44],
    });
    const resized = whenChanged((/** @type {number} */ width, /** @type {number} */ height) => {
      if (!(width > 0 && height > 0)) return;
      this.aspect = width / height;
      store.send({ op: "resize", width, height });
    });
    this.ready = this.plot.ready.then(() => {
      const measure = () => resized(this.plot.frame.width, this.plot.frame.height);
      this.plot.onPaint(measure);
      measure();
      store.renderers.push((/** @type {State} */ state) => this.#render(state));
    });
  }

  /** @param {State} state */
  #render(state) {
    if (!this.aspect || !state.status) return;
    const { plot, app } = this;
    const { scene, points, status, field } = state;
    const task = app.spec.tasks[status.task];
    /** @type {(layer?: string) => boolean} */
    const isOn = (layer) => scene.options[`layers.${layer}`] !== false;
    /** @type {(layer: string, marks: Mark[]) => void} */
    const draw = (layer, marks) =>
      plot.draw(
        layer,
        marks.filter((mark) => isOn(mark.layer)),
      );

    plot.setEmphasis(emphasisOf(state));
    plot.setLabels(status.axes);
    this.#showBox(scene.window, scene.equal_axes, this.aspect, plot.frame.width, plot.emphasis);
    const bulk = this.#bulks(points.labels, points.test, points.weights, scene.settings, task);
    // In a slice, a drag moves no point but the held one.
    const alone = state.held != null && scene.projection.picture === "slice";
    this.#showPoints(
      ...[alone ? state.held : points.X, points.labels, points.test, points.size],
      ...[bulk, task, isOn("test"), this.perPixel],
    );

    // An edit that the server has yet to answer may have moved the rows that its flags are for.
    // With no server to answer, the rings would soon be false.
    const flags = (!(state.offline && state.pending.length) && state.flags) || NO_FLAGS;
    const flagged = flags.length === points.labels.length ? points : state.confirmed.points;
    const rings = this.#rings(
      flags,
      flagged,
      flagged === points ? bulk : null,
      app.spec.strokes,
      isOn("test"),
    );
    draw("shading", this.#shading(field, app.spec, task));
    const pins = this.#ghosts(pinsOf(state), scene.projection, this.box);
    draw(
      "ghosts",
      pins.filter((mark) => mark.glyph !== "Text"),
    );
    draw(
      "letters",
      pins.filter((mark) => mark.glyph === "Text"),
    );
    draw("baseline", status.axes[1] === null ? [this.#baseline()] : []);
    draw("rings", Object.values(rings));
    const curves = this.#lines(field, app.spec);
    draw("lines", Object.values(curves));
    this.#showOverlays(state.view?.overlay, state.lingering);
    this.#showHand(state, alone && state.held !== null ? [state.held] : [], bulk);

    this.keys = canvasKeys(state, app.spec, { ...rings, ...curves }, isOn);
    showLegend(app.part("legend"), this.keys, (request) => app.store.send(request));
    plot.paint();
  }

  #showBox = whenChanged(
    /** @type {(window: any, equal: boolean, aspect: number, width: number, emphasis: Emphasis) => void} */
    (window, equal, aspect, width, emphasis) => {
      const box = visibleBox({ window, equal_axes: equal }, aspect);
      const perPixel = [(box[1] - box[0]) / width, ((box[3] - box[2]) * aspect) / width];
      // A low plot still needs a few ticks, and long numbers more room along the horizontal axis.
      const least = Math.min(GRID_PIXELS, Math.max(20, this.plot.frame.height / 4));
      const longest = roundTo(Math.max(-box[0], box[1]), roundStep(least * perPixel[0]));
      const pixels = Math.max(least, 10 * emphasis.text * String(longest).length + 15);
      this.box = box;
      this.perPixel = perPixel;
      this.gridSteps = perPixel.map((unit, i) => roundStep((i && !equal ? least : pixels) * unit));
      this.plot.setGrid(this.gridSteps);
      this.plot.setBox(box);
      const { left, top, height } = this.plot.frame;
      setAttribute(this.element, "data-box", box.join(" "));
      setAttribute(this.element, "data-area", [left, top, width, height].join(" "));
    },
  );

  /** The line on which data with one feature lies. @returns {Mark} */
  #baseline() {
    const data = { x: this.box.slice(0, 2), y: [0, 0] };
    return { glyph: "Line", data, style: { line_color: this.app.spec.colors.muted } };
  }

  /** Models without classes draw every point alike. @type {(task: Py.TaskEntry) => (label: number) => Py.ClassStyle} */
  #looks(task) {
    return (label) => this.app.spec.classes[task.has_classes ? label : 1];
  }

  /** The held point is left out, so that dragging it does not repaint the others. */
  #showPoints = whenChanged(
    /** @type {(...values: any[]) => void} */
    (heldOrPlaces, labels, test, _size, bulk, task, withTest, perPixel) => {
      const { points } = this.app.store.state;
      const rows = [];
      for (let row = 0; row < labels.length; row++)
        if (row !== heldOrPlaces && (withTest || !test[row]) && !Number.isNaN(points.X[2 * row]))
          rows.push(row);
      const marks = pointMarks(points, rows, this.#looks(task), bulk);
      const crowded = labels.length > CROWD;
      this.plot.draw("crowd", crowded ? marks : []);
      this.plot.draw(
        "points",
        crowded ? [] : [...marks, ...stackCounts(points, rows, perPixel, this.app.spec.colors.ink)],
      );
    },
  );

  #showOverlays = whenChanged(
    /** @type {(view?: Mark[], lingering?: Mark[]) => void} */
    (view, lingering) => {
      const added = [...(lingering ?? []), ...(view ?? [])];
      const onTop = (/** @type {Mark} */ mark) => mark.handle || mark.glyph === "Text";
      this.plot.draw(
        "overlay",
        added.filter((mark) => !onTop(mark)),
      );
      this.plot.draw("top", added.filter(onTop));
      showLegend(this.app.part("view-legend"), added);
    },
  );

  /** @type {(state: State, held: number[], bulk: Float32Array | null) => void} */
  #showHand(state, held, bulk) {
    const { points, hover, status } = state;
    const exists = (/** @type {number} */ row) => row >= 0 && row < points.labels.length;
    const rows = exists(hover ?? -1) ? [hover ?? -1, state.pair ?? -1].filter(exists) : [];
    const hovered = rows.map((row) => [points.X[2 * row], points.X[2 * row + 1]]);
    const lit = highlight(
      hovered,
      2.4 * points.size * (bulk?.[rows[0]] ?? 1) + 8,
      this.app.spec.colors.blue,
    );
    this.plot.draw("lit", [
      lit,
      { ...lit, glyph: "Line" },
      ...pointMarks(
        points,
        held.filter(exists),
        this.#looks(this.app.spec.tasks[status.task]),
        bulk,
      ),
    ]);
    const pixel = hovered.length === 1 && state.held == null ? this.plot.toPixel(hovered[0]) : null;
    showCard(
      this.app.part("card"),
      state,
      pixel && this.plot.frame.contains(...pixel) ? pixel : null,
      this.app.spec,
    );
  }

  /** The visible point under a pixel, or null. @param {number[]} pixel */
  pointAt(pixel, extraReach = 0) {
    const { points, scene } = this.app.store.state;
    const { X, test, size } = points;
    const hidesTest = scene.options["layers.test"] === false;
    const placeOf = (/** @type {number} */ i) =>
      hidesTest && test[i] ? [] : [X[2 * i], X[2 * i + 1]];
    const reach = (size * this.plot.emphasis.marker) / 2 + 4 + extraReach;
    return this.plot.nearest(pixel, test.length, placeOf, reach);
  }

  /**
   * The place under a pixel: on the grid if snapping, else with no more digits than a pixel holds.
   * @param {number[]} pixel
   */
  placeAt(pixel, snap = this.app.store.local.snap) {
    const steps = snap
      ? this.gridSteps
      : this.perPixel.map((unit) => 10 ** Math.floor(Math.log10(unit)));
    const [x, y] = this.plot.toData(pixel).map((value, i) => roundTo(value, steps[i]));
    const onLine = this.app.store.state.status.axes[1] === null;
    return [x, onLine ? 0 : y];
  }
}
