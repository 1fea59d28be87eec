// Files in, by picking, dropping or pasting; and files out.
import { download, h } from "#js/dom.js";
import { labelled, swatch } from "#js/plot/legend.js";

const CHUNK_BYTES = 240_000;

function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.indexOf(",") + 1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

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

export function attachFiles({ store, spec, part, root, keys }, canvas) {
  const refuse = (text) => store.emit("notice", { text, error: true });

  async function upload(blob, name) {
    if (blob.size > spec.limits.file) {
      return refuse(
        `${name} is ${(blob.size / 1e6).toFixed(1)} MB, over the limit of ${Math.floor(spec.limits.file / 1e6)} MB.`,
      );
    }
    const starts = Array.from(
      { length: Math.max(1, Math.ceil(blob.size / CHUNK_BYTES)) },
      (_, i) => i * CHUNK_BYTES,
    );
    try {
      const chunks = await Promise.all(
        starts.map((start) => base64(blob.slice(start, start + CHUNK_BYTES))),
      );
      chunks.forEach((data, i) =>
        store.send({ op: "chunk", data, first: i === 0, live: true, gesture: i }),
      );
    } catch (error) {
      return refuse(`${name} could not be read: ${error.message}`);
    }
    store.send({ op: "file", name: name.slice(0, 200) });
    store.setLocal({ edited: true });
    if (starts.length > 2) store.emit("notice", { text: `Reading ${name}…` });
  }

  const picker = part("picker");
  part("open").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    if (picker.files.length) await upload(picker.files[0], picker.files[0].name);
    picker.value = "";
  });
  root.addEventListener(
    "dragover",
    (event) => (event.preventDefault(), root.classList.add("dropping")),
  );
  root.addEventListener("dragleave", () => root.classList.remove("dropping"));
  root.addEventListener("drop", (event) => {
    event.preventDefault();
    root.classList.remove("dropping");
    const [file] = event.dataTransfer.files;
    if (file) upload(file, file.name);
  });
  keys.addEventListener("paste", (event) => {
    if (event.composedPath()[0].matches?.("input:is([type=text], [type=number])")) return;
    // Spreadsheets put a picture of the cells on the clipboard too, so text comes first.
    const [text, [file]] = [event.clipboardData.getData("text/plain"), event.clipboardData.files];
    if (text.trim()) upload(new Blob([text]), "Pasted cells");
    else if (file) upload(file, file.name);
  });

  store.on(
    "frame",
    (frame) => frame.download && download(frame.download[0], new Blob([frame.download[1]])),
  );
  const picture = () => pictureOf(canvas, store.state.view?.caption || store.state.status.message);
  part("svg").addEventListener("click", () =>
    download("svm-lab.svg", new Blob([picture().text], { type: "image/svg+xml" })),
  );
  part("png").addEventListener("click", async () =>
    download("svm-lab.png", await toPNG(picture())),
  );
}
