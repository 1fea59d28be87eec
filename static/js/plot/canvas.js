// The main plot: points, the fit, what the views add, and the hover card.
import { figure, h, setAttribute, setText, show, whenChanged } from "#js/dom.js";
import { showLegend } from "#js/plot/legend.js";
import { Plot } from "#js/plot/plot.js";
import { roundStep, roundTo, visibleBox } from "#js/plot/viewport.js";

const GRID_PIXELS = 58; // the least between grid lines
const CROWD = 3000; // points; more would bury the boundary, and one class the other
const PASSES = 12; // in which a crowd's classes take turns to be painted

export function highlight(places, size, color) {
  const data = { x: places.map((place) => place[0]), y: places.map((place) => place[1]) };
  return {
    glyph: "Scatter",
    data,
    style: { size, line_color: color, line_width: 3, fill_color: color, fill_alpha: 0.15 },
  };
}

export class Canvas {
  box = [0, 1, 0, 1];
  gridSteps = [1, 1];

  constructor(app) {
    const { store, spec, part } = (this.app = app);
    this.element = part("plot");
    const layers = {
      field: true,
      overlay: true,
      rings: true,
      hand: true,
      points: false,
      top: false,
    };
    this.plot = new Plot(part("bokeh"), {
      colors: spec.colors,
      layers,
      fontSize: 14,
      borders: [52, 44],
    });
    const resized = whenChanged((width, height) => {
      if (!(width > 0 && height > 0)) return;
      this.aspect = width / height;
      store.send({ op: "resize", width, height });
    });
    this.ready = this.plot.ready.then(() => {
      const measure = () => resized(this.plot.frame.width, this.plot.frame.height);
      this.plot.onPaint(measure);
      measure();
      store.renderers.push((state) => this.#render(state));
    });
  }

  #render(state) {
    if (!this.aspect) return;
    this.#showBox(state.scene, this.aspect, this.plot.frame.width);
    this.#showPoints(state.points, state.held, state.scene.data.class_names);
    const { X, labels: y, size } = state.points;
    const overlays = [state.view?.overlay, state.compare?.overlay];
    this.#showFit(state.field, state.rings, y.length > CROWD, ...overlays);
    const hovered =
      state.hover != null && state.hover < y.length
        ? [[X[2 * state.hover], X[2 * state.hover + 1]]]
        : [];
    this.plot.draw("hand", [
      highlight(hovered, 2.4 * size + 8, this.app.spec.colors.blue),
      ...this.#pointMarks(state.points, (index) => index === state.held),
    ]);
    this.#showCard(state, hovered[0]);
    showLegend(this.app.part("legend"), [
      ...this.#classKeys,
      ...state.field.toReversed(),
      ...state.rings.toReversed(),
    ]);
    this.plot.paint();
  }

  #showBox = whenChanged((scene, aspect, width) => {
    const box = (this.box = visibleBox(scene, aspect));
    const perPixel = (this.perPixel = [
      (box[1] - box[0]) / width,
      ((box[3] - box[2]) * aspect) / width,
    ]);
    // Long numbers need more room along the horizontal axis.
    const digits = String(
      roundTo(Math.max(-box[0], box[1]), roundStep(GRID_PIXELS * perPixel[0])),
    ).length;
    const pixels = Math.max(GRID_PIXELS, 10 * digits + 15);
    this.gridSteps = perPixel.map((unit, i) =>
      roundStep((i && !scene.equal_axes ? GRID_PIXELS : pixels) * unit),
    );
    this.plot.setGrid(this.gridSteps);
    this.plot.setLabels([scene.projection.across, scene.projection.up].map((i) => scene.data.column_names[i]));
    this.plot.setBox(box);
    const { left, top, height } = this.plot.frame;
    setAttribute(this.element, "data-box", box.join(" "));
    setAttribute(this.element, "data-area", [left, top, width, height].join(" "));
  });

  /** The held point is left out, so that dragging it does not repaint the others. */
  #showPoints = whenChanged((points, held, names) => {
    const passes = points.labels.length > CROWD ? PASSES : 1;
    const marks = Array.from({ length: passes }, (_, pass) =>
      this.#pointMarks(points, (index) => index !== held && (index >> 1) % passes === pass),
    );
    this.#classKeys = marks[0].map((mark, i) => Object.assign(mark, { label: names[1 - i] }));
    this.plot.draw("points", marks.flat());
  });

  #classKeys = [];

  #showFit = whenChanged((field, rings, crowded, view = [], compare = []) => {
    const raised = field.filter((mark) => crowded && mark.glyph === "Line");
    this.plot.draw(
      "field",
      field.filter((mark) => !raised.includes(mark)),
    );
    this.plot.draw("rings", rings);
    const added = [...(compare ?? []), ...(view ?? [])];
    const onTop = (mark) => mark.handle || mark.glyph === "Text";
    this.plot.draw(
      "overlay",
      added.filter((mark) => !onTop(mark)),
    );
    this.plot.draw("top", [...raised, ...added.filter(onTop)]);
    showLegend(this.app.part("view-legend"), added);
  });

  #pointMarks({ X, labels: y, size }, wanted) {
    const { colors, markers, marker_scales } = this.app.spec;
    return [1, -1].map((sign) => {
      const data = { x: [], y: [] };
      for (let i = 0; i < y.length; i++) {
        if (y[i] > 0 === sign > 0 && wanted(i)) (data.x.push(X[2 * i]), data.y.push(X[2 * i + 1]));
      }
      const look = {
        marker: markers[sign],
        size: size * marker_scales[markers[sign]],
        fill_color: colors[sign],
      };
      return { glyph: "Scatter", data, style: { ...look, line_color: size > 7 ? "white" : null } };
    });
  }

  #showCard(state, place) {
    const card = this.app.part("card");
    const pixel = place && state.held == null ? this.plot.toPixel(place) : null;
    show(card, pixel && this.plot.frame.contains(...pixel));
    if (card.hidden) return;
    const { data, projection } = state.scene;
    const [axes, classes] = [[projection.across, projection.up].map((i) => data.column_names[i]), data.class_names];
    const rows = [
      [axes[0], figure(place[0], 10)],
      [axes[1], figure(place[1], 10)],
    ];
    const count = state.points.labels.length;
    if (state.values?.shape[1] === count) {
      const margin = state.values[count + state.hover];
      const slack = margin > 1 - 1e-6 ? 0 : 1 - margin;
      rows.push(
        ["α", figure(state.values[state.hover])],
        ["y f(x)", figure(margin)],
        ["slack", figure(slack)],
      );
    }
    setText(
      card.firstElementChild,
      `Point ${state.hover + 1}: ${classes[Number(state.points.labels[state.hover] > 0)]}`,
    );
    card.lastElementChild.replaceChildren(
      ...rows.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
    );
    const flip = (along, extent) => (along > extent / 2 ? "calc(-100% - 18px)" : "18px");
    const { clientWidth, clientHeight } = this.element;
    card.style.translate = `${pixel[0]}px ${pixel[1]}px`;
    card.style.transform = `translate(${flip(pixel[0], clientWidth)}, ${flip(pixel[1], clientHeight)})`;
  }

  /** The point under a pixel, or null. */
  pointAt(pixel, extraReach = 0) {
    const { X, labels: y, size } = this.app.store.state.points;
    return this.plot.nearest(
      pixel,
      y.length,
      (i) => [X[2 * i], X[2 * i + 1]],
      size / 2 + 4 + extraReach,
    );
  }

  /** The place under a pixel: on the grid if snapping, else with no more digits than a pixel holds. */
  placeAt(pixel, snap = this.app.store.local.snap) {
    const steps = snap
      ? this.gridSteps
      : this.perPixel.map((unit) => 10 ** Math.floor(Math.log10(unit)));
    return this.plot.toData(pixel).map((value, i) => roundTo(value, steps[i]));
  }
}
