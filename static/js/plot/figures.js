// A plot as a figure for print: on white, with its legend and a caption, as SVG or PNG.
import { download, h } from "#js/dom.js";
import { labelled, swatch } from "#js/plot/legend.js";

const PRINT_WIDTH = 2400; // pixels at least: 300 to the inch across a page
const STALE = "The server was away, so any fit shown is from before the last edits.";
const WIDE_LETTER = 0.6; // of the type's size, on average, in the widest of the usual sans-serif fonts
const [MARGIN, FONT_SIZE, LINE_HEIGHT, SWATCH_WIDTH] = [12, 14, 21, 28];

/**
 * @typedef {object} Figure
 * @property {import("#js/plot/plot.js").Plot} plot
 * @property {string} name of the file, without its ending
 * @property {Mark[]} keys
 * @property {string[]} paragraphs of the caption
 * @property {string} color of the text
 */

/** @param {Figure} figure */
function toSVG({ plot, keys, paragraphs, color }) {
  const picture = plot.toSVG();
  for (const image of picture.querySelectorAll("image")) image.style.imageRendering = "pixelated";
  const [width, height] = ["width", "height"].map((side) => Number(picture.getAttribute(side)));
  const ruler = Object.assign(h("canvas").getContext("2d"), { font: `${FONT_SIZE}px sans-serif` });
  // Another viewer has another font.
  const lengthOf = (/** @type {string} */ text) =>
    Math.max(ruler.measureText(text).width, WIDE_LETTER * FONT_SIZE * text.length);
  const room = width - 2 * MARGIN;
  const font = { "font-family": "sans-serif", "font-size": FONT_SIZE, fill: color };
  const parts = [];
  let [x, y] = [0, height + 4];

  /** The text in lines that fit. @type {(text: string, room: number) => string[]} */
  function wrapped(text, room) {
    const lines = [""];
    for (const word of text.match(/\S{1,24}\s*/gu) ?? []) {
      if (lines.at(-1) && lengthOf(lines.at(-1) + word) > room) lines.push(word);
      else lines[lines.length - 1] += word;
    }
    return lines;
  }
  /** @type {(text: string, indent: number) => void} */
  function write(text, indent) {
    for (const [i, line] of wrapped(text, room - indent).entries()) {
      if (i) y += LINE_HEIGHT;
      parts.push(h("text", { x: MARGIN + indent, y: y + FONT_SIZE - 1, ...font }, line));
    }
  }

  for (const key of labelled(keys)) {
    const length = SWATCH_WIDTH + lengthOf(key.label ?? "");
    if (x > 0 && x + length > room) [x, y] = [0, y + LINE_HEIGHT];
    parts.push(h("g", { transform: `translate(${MARGIN + x} ${y})` }, swatch(key)));
    write(key.label ?? "", x + SWATCH_WIDTH);
    x += length + 16;
  }
  y += x > 0 ? LINE_HEIGHT + 4 : 0;
  for (const paragraph of paragraphs.filter(Boolean)) {
    write(paragraph, 0);
    y += LINE_HEIGHT;
  }
  const size = { width, height: y + 6 };
  const frame = { ...size, viewBox: `0 0 ${size.width} ${size.height}` };
  const svg = h("svg", frame, h("rect", { ...size, fill: "white" }), picture, ...parts);
  // XML cannot hold most control characters, and a file's names may have them.
  const text = new XMLSerializer()
    .serializeToString(svg)
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ");
  return { ...size, text };
}

/** @type {(svg: ReturnType<typeof toSVG>) => Promise<Blob>} */
async function toPNG({ text, width, height }) {
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const scale = Math.max(3, Math.ceil(PRINT_WIDTH / width));
  const bitmap = h("canvas", { width: scale * width, height: scale * height });
  bitmap.getContext("2d").drawImage(image, 0, 0, bitmap.width, bitmap.height);
  return new Promise((resolve) => bitmap.toBlob(resolve));
}

/** @type {(figure: Figure, format: string) => Promise<void>} */
async function saveFigure(figure, format) {
  const svg = toSVG(figure);
  const blob =
    format === "png" ? await toPNG(svg) : new Blob([svg.text], { type: "image/svg+xml" });
  download(`${figure.name}.${format}`, blob);
}

/** Two small buttons. `figureNow` is called when one is pressed. @param {() => Figure} figureNow */
export function saveButtons(figureNow) {
  const buttons = ["png", "svg"].map((format) => {
    const name = format.toUpperCase();
    const onclick = () => saveFigure(figureNow(), format);
    return h("button", { onclick, title: `Save this chart as ${name}` }, name);
  });
  return h("div", { class: "save-chart" }, ...buttons);
}

/** The model, its parameters and its errors, and any doubt about the fit. @type {(state: State) => string[]} */
export function fitCaption({ status, view, offline, pending }) {
  if (offline && pending.length) return [STALE];
  return [status.caption, view?.caption ?? "", status.tone === "solved" ? "" : status.message];
}

/** @type {(app: App, canvas: import("#js/plot/canvas.js").Canvas) => void} */
export function attachFigures({ store, spec, part }, canvas) {
  for (const format of ["png", "svg"]) {
    part(format).addEventListener("click", () => {
      const { plot } = canvas;
      const keys = canvas.keys.filter((key) => !key.absent && !key.off && key.layer !== "shading");
      const paragraphs = [
        store.state.status.label,
        store.state.status.equation,
        ...fitCaption(store.state),
      ];
      const color = spec.colors.ink;
      saveFigure(
        { plot, name: "svm-lab", keys: [...keys, ...plot.marks], paragraphs, color },
        format,
      );
    });
  }
}
