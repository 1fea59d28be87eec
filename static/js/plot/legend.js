// Legends, for the page and for exported pictures.
import { h } from "#js/dom.js";

const SHAPES = {
  x: "M6 2l12 12M18 2 6 14",
  diamond: "M12 0l5.5 8-5.5 8-5.5-8z",
  square: "M7 3h10v10H7z",
};

/** A 24 × 16 sample of a mark. */
export function swatch({ glyph, style, data }) {
  const pick = (name, fallback) =>
    (name in style ? style[name] : (data?.[name]?.[0] ?? fallback)) ?? "none";
  const paint = {
    fill: pick("fill_color", null),
    "fill-opacity": Math.max(0.3, style.fill_alpha ?? 1),
    stroke: pick("line_color", "black"),
    "stroke-width": Math.min(3, style.line_width ?? 1),
    "stroke-dasharray": style.line_dash && style.line_dash !== "solid" ? "5 4" : null,
  };
  const outline =
    glyph === "Scatter"
      ? SHAPES[style.marker]
      : paint.fill === "none"
        ? "M0 8h24"
        : "M2 2h20v12H2z";
  const shape = outline
    ? h("path", { d: outline, ...paint })
    : h("circle", { cx: 12, cy: 8, r: 6, ...paint });
  return h("svg", { width: 24, height: 16, "aria-hidden": true }, shape);
}

export function labelled(marks) {
  return [
    ...new Map(marks.filter((mark) => mark.label).map((mark) => [mark.label, mark])).values(),
  ];
}

export function showLegend(element, marks) {
  const entries = labelled(marks);
  const key = JSON.stringify(entries.map((mark) => [mark.label, mark.style.line_color]));
  if (element.dataset.key === key) return;
  element.dataset.key = key;
  element.replaceChildren(
    ...entries.map((mark) => h("span", {}, swatch(mark), h("span", {}, mark.label))),
  );
}
