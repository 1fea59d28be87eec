// The canvas as a picture.
import { download, h } from "#js/dom.js";
import { labelled, swatch } from "#js/plot/legend.js";

/** The plot on white, with its legend and the read-out's verdict beneath, as SVG text. */
function pictureOf(canvas, verdict) {
  const plot = canvas.plot.toSVG();
  const [width, height] = ["width", "height"].map((side) => Number(plot.getAttribute(side)));
  const ruler = Object.assign(h("canvas").getContext("2d"), { font: "14px sans-serif" });
  const font = { "font-family": "sans-serif", "font-size": 14, fill: "#1c2433" };
  let [x, y] = [12, height + 4];
  const place = (text, sample) => {
    const [indent, length] = [sample ? 28 : 0, ruler.measureText(text).width];
    if (x > 12 && x + indent + length > width) [x, y] = [12, y + 22];
    const entry = h(
      "g",
      { transform: `translate(${x} ${y})` },
      sample ?? "",
      h("text", { x: indent, y: 13, ...font }, text),
    );
    x += indent + length + (sample ? 16 : 5);
    return entry;
  };
  const entries = labelled(canvas.plot.marks).map((mark) => place(mark.label, swatch(mark)));
  if (verdict) ((x = Infinity), entries.push(...verdict.split(" ").map((word) => place(word))));
  const size = { width, height: y + 26 };
  const svg = h("svg", size, h("rect", { ...size, fill: "white" }), plot, ...entries);
  // XML cannot hold most control characters, and a file's names may have them.
  return {
    ...size,
    text: new XMLSerializer()
      .serializeToString(svg)
      .replace(/[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, " "),
  };
}

async function toPNG({ text, width, height }) {
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const bitmap = h("canvas", { width: 2 * width, height: 2 * height });
  bitmap.getContext("2d").drawImage(image, 0, 0, bitmap.width, bitmap.height);
  return new Promise((resolve) => bitmap.toBlob(resolve));
}

export function attachFigures({ store, part }, canvas) {
  const picture = () => pictureOf(canvas, store.state.view?.caption || store.state.status.message);
  part("svg").addEventListener("click", () =>
    download("svm-lab.svg", new Blob([picture().text], { type: "image/svg+xml" })),
  );
  part("png").addEventListener("click", async () =>
    download("svm-lab.png", await toPNG(picture())),
  );
}
