// A view's chart, linked with the canvas by the point under the pointer.
import { highlight } from "#js/plot/canvas.js";
import { h, setAttribute, setText } from "#js/dom.js";
import { showLegend } from "#js/plot/legend.js";
import { Plot } from "#js/plot/plot.js";

export function chart({ store, spec }, first, target) {
  let block = first;
  const [title, area, legend] = [
    h("figcaption"),
    h("div", { class: "chart", role: "img" }),
    h("div", { class: "legend" }),
  ];
  const logs = [first.x.log, first.y.log];
  const plot = new Plot(area, {
    colors: spec.colors,
    layers: { marks: false, hover: false },
    logs,
    borders: [48, 36],
  });
  const linked = () => block.marks.filter((mark) => mark.points && mark.data.x);

  function pointUnder(pixel) {
    if (block.stale || !plot.frame.contains(...pixel)) return null;
    if (block.cells) return block.cells[Math.floor(plot.toData(pixel)[0])] ?? null;
    const places = linked().flatMap(({ data, points }) =>
      Array.from(points, (point, i) => [data.x[i], data.y[i], point]),
    );
    return places[plot.nearest(pixel, places.length, (i) => places[i], 12)]?.[2] ?? null;
  }
  area.addEventListener(
    "pointermove",
    (event) => plot.view && store.setLocal({ hover: pointUnder(plot.pixelOf(event)) }),
  );
  area.addEventListener("pointerleave", () => store.setLocal({ hover: null }));
  area.addEventListener("click", (event) => {
    const pixel = plot.pixelOf(event);
    if (block.action && !block.dragged && plot.frame.contains(...pixel))
      store.send(target.act(block.action, plot.toData(pixel)));
  });

  let drag = null;
  const follow = (event) => drag?.send(target.act(block.action, plot.toData(plot.pixelOf(event))));
  area.addEventListener("pointerdown", (event) => {
    if (!block.dragged || event.button) return;
    area.setPointerCapture(event.pointerId);
    drag = store.gesture();
    follow(event);
  });
  area.addEventListener("pointermove", follow);
  area.addEventListener("lostpointercapture", () => {
    drag?.end();
    drag = null;
  });

  // The keyboard's way to click: arrows move a cursor, and Enter takes its place.
  let cursor = null;
  area.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[
      event.key
    ];
    if (!way && event.key !== "Enter") return;
    event.preventDefault();
    const { hcenter, vcenter } = plot.frame;
    const next = (cursor ?? [hcenter, vcenter]).map((value, i) => value + 12 * (way?.[i] ?? 0));
    if (plot.frame.contains(...next)) cursor = next;
    if (!way) store.send(target.act(block.action, plot.toData(cursor)));
    point(null);
  });
  area.addEventListener("blur", () => ((cursor = null), point(null)));

  function point(hover) {
    const places = cursor ? [plot.toData(cursor)] : [];
    const cell = block.cells?.indexOf(hover) ?? -1;
    if (cell >= 0) places.push([cell + 0.5, cell + 0.5]);
    for (const { data, points } of hover == null ? [] : linked()) {
      const at = points.indexOf(hover);
      if (at >= 0) places.push([data.x[at], data.y[at]]);
    }
    plot.draw("hover", [highlight(places, 20, spec.colors.blue)]);
    plot.paint();
  }

  function update(next) {
    block = next;
    setText(title, block.title);
    setAttribute(area, "aria-label", block.title);
    area.style.height = `${block.height}px`;
    area.style.touchAction = block.dragged ? "none" : "";
    if (block.action) setAttribute(area, "tabindex", 0);
    else area.removeAttribute("tabindex");
    plot.setLabels([block.x.label, block.y.label]);
    plot.setBox([block.x.low, block.x.high, block.y.low, block.y.high]);
    plot.draw("marks", block.marks);
    showLegend(legend, block.marks);
  }

  return {
    element: h("figure", {}, title, area, legend),
    update,
    point,
    dispose: () => plot.dispose(),
  };
}
