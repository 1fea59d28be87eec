// Formulas, by Panel's copy of KaTeX, loaded when the first is shown. That copy has no fonts, so
// it writes MathML for the browser to set.
import { h, whenChanged } from "#js/dom.js";

const SETTINGS = { output: "mathml", displayMode: true, throwOnError: false, strict: false };

/** @type {Promise<unknown> | null} */
let loading = null;

/** @param {App} app */
function loadKatex({ spec }) {
  loading ??= new Promise((resolve) => {
    const src = spec.katex_address;
    document.head.append(h("script", { src, onload: resolve, onerror: resolve }));
  });
  return loading;
}

/** Browsers do not break a formula's lines, so one that is too wide shrinks. @type {(app: App) => ShownBlock<Pick<Py.Formula, "tex">>} */
export function formula(app) {
  const line = h("div");
  const element = h("div", { class: "tex" }, line);
  const sizes = new ResizeObserver(() => {
    line.style.scale = Math.min(1, element.clientWidth / (line.offsetWidth + 1));
  });
  sizes.observe(element);
  sizes.observe(line);
  const typeset = whenChanged(async (/** @type {string} */ tex) => {
    await loadKatex(app);
    if ("katex" in window) katex.render(tex, line, SETTINGS);
    else line.textContent = tex;
  });
  return { element, update: ({ tex }) => typeset(tex), dispose: () => sizes.disconnect() };
}
