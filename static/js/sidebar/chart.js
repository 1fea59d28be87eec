// A view's chart, linked with the canvas by the point under the pointer.
import { h, setAttribute, setText } from "#js/dom.js";
import { classKeys } from "#js/plot/canvas-keys.js";
import { fitCaption, saveButtons } from "#js/plot/figures.js";
import { showLegend } from "#js/plot/legend.js";
import { Plot } from "#js/plot/plot.js";
import { highlight } from "#js/plot/points.js";
import { emphasisOf, PRESENTING } from "#js/plot/sketch.js";

const [REACH, KEY_STEP] = [12, 12]; // pixels
const USUAL_WIDTH = 370; // pixels, at which a chart has the height that its block states
const NOTHING = { hover: null, pair: null };
/** @type {Record<string, number[]>} */
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {App} app
 * @param {Py.Chart & {exact?: boolean}} first
 * @param {{act: (action: string, place: number[]) => LabRequest}} target
 */
export function chart({ store, spec }, first, target) {
  let block = first;
  const title = h("figcaption");
  const area = h("div", { class: "chart", role: "img" });
  const legend = h("div", { class: "legend" });
  const plot = new Plot(area, {
    colors: spec.colors,
    layers: { marks: "still", lit: "still" },
    logs: [first.x.log, first.y.log],
    borders: [first.y.label === null ? 12 : 48, first.x.label === null ? 8 : 36],
  });
  /** @type {() => Mark[]} */
  const linked = () => block.marks.filter((/** @type {Mark} */ mark) => mark.points && mark.data.x);
  /** @type {(pixel: number[]) => LabRequest} */
  const actAt = (pixel) => target.act(block.action ?? "", plot.toData(pixel));

  const saving = saveButtons(() => ({
    plot,
    name: `svm-lab-${store.state.scene.view || "chart"}`,
    keys: [...classKeys(store.state, spec, block.marks), ...block.marks],
    paragraphs: block.caption ?? [block.title, ...fitCaption(store.state)],
    color: spec.colors.ink,
  }));

  const element = h("figure", { class: "charted" }, title, saving, area, legend);
  const enlarge = h("button", { class: "enlarge", "aria-label": "Enlarge the chart" }, "⤢");
  saving.append(enlarge);
  enlarge.addEventListener("click", () => {
    if (element.popover) return element.hidePopover();
    element.style.setProperty("--aspect", element.offsetWidth / element.offsetHeight);
    element.popover = "auto";
    element.showPopover();
  });
  element.addEventListener("toggle", (/** @type {ToggleEvent} */ { newState }) => {
    if (newState === "closed") element.popover = null;
    setAttribute(enlarge, "aria-pressed", newState === "open");
    store.refresh();
  });

  /** The row there and, in a matrix over the points, its partner. @param {number[]} pixel */
  function rowsUnder(pixel) {
    if (block.stale || !plot.frame.contains(...pixel)) return NOTHING;
    if (block.cells) {
      const [hover, pair] = plot.toData(pixel).map((at) => block.cells?.[Math.floor(at)] ?? null);
      return { hover, pair };
    }
    const places = linked().flatMap(({ data, points }) =>
      Array.from(points ?? [], (point, i) => [data.x[i], data.y[i], point]),
    );
    const nearest = plot.nearest(pixel, places.length, (i) => places[i], REACH);
    return nearest === null ? NOTHING : { hover: places[nearest][2], pair: null };
  }

  /** @type {ReturnType<typeof store.gesture> | null} */
  let drag = null;
  area.addEventListener("pointerdown", (/** @type {PointerEvent} */ event) => {
    if (!block.dragged || event.button) return;
    area.setPointerCapture(event.pointerId);
    drag = store.gesture();
    drag.send(actAt(plot.pixelOf(event)));
  });
  area.addEventListener("pointermove", (/** @type {PointerEvent} */ event) => {
    if (!plot.view) return;
    store.setLocal(rowsUnder(plot.pixelOf(event)));
    drag?.send(actAt(plot.pixelOf(event)));
  });
  area.addEventListener("lostpointercapture", () => {
    drag?.end();
    drag = null;
  });
  area.addEventListener("pointerleave", () => store.setLocal(NOTHING));
  area.addEventListener("click", (/** @type {MouseEvent} */ event) => {
    const pixel = plot.pixelOf(event);
    if (block.action && !block.dragged && plot.frame.contains(...pixel)) store.send(actAt(pixel));
  });

  /** The keyboard's way to click: arrows move it, and Enter takes its place. @type {number[] | null} */
  let cursor = null;
  area.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    const way = WAYS[event.key];
    if (!block.action || (!way && event.key !== "Enter")) return;
    event.preventDefault();
    cursor ??= [plot.frame.hcenter, plot.frame.vcenter];
    const next = cursor.map((value, i) => value + KEY_STEP * (way?.[i] ?? 0));
    if (plot.frame.contains(...next)) cursor = next;
    if (!way) store.send(actAt(cursor));
    point(null);
  });
  area.addEventListener("blur", () => {
    cursor = null;
    point(null);
  });

  /** Called on every frame. @param {number | null} hover */
  function point(hover) {
    const places = cursor ? [plot.toData(cursor)] : [];
    const cell = block.cells?.indexOf(hover ?? -1) ?? -1;
    const other = block.cells?.indexOf(store.local.pair ?? hover ?? -1) ?? -1;
    if (cell >= 0) places.push([cell + 0.5, other + 0.5]);
    for (const { data, points } of hover == null ? [] : linked()) {
      const at = points?.indexOf(hover ?? -1) ?? -1;
      if (at >= 0) places.push([data.x[at], data.y[at]]);
    }
    plot.setEmphasis(element.popover && !block.exact ? PRESENTING : emphasisOf(store.state));
    plot.draw("lit", [highlight(places, 20, spec.colors.blue)]);
    plot.paint();
  }

  /** @param {any} next */
  function update(next) {
    block = next;
    setText(title, block.title);
    setAttribute(area, "aria-label", block.title);
    if (block.exact) area.style.height = `${block.height}px`;
    else area.style.setProperty("--shape", USUAL_WIDTH / block.height);
    area.style.touchAction = block.dragged ? "none" : "";
    if (block.action) setAttribute(area, "tabindex", 0);
    else area.removeAttribute("tabindex");
    plot.setLabels([block.x.label, block.y.label]);
    plot.setBox([block.x.low, block.x.high, block.y.low, block.y.high]);
    plot.draw("marks", block.marks);
    showLegend(legend, block.marks);
  }

  return {
    element,
    update,
    point,
    dispose: () => plot.dispose(),
  };
}
