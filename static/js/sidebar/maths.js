// Panel's copy of KaTeX, loaded when the first formula is shown. That copy has no fonts, so it
// writes MathML for the browser to set.
import { h } from "#js/dom.js";

let loading = null;

export async function typeset({ spec, host }, element, tex) {
  loading ??= new Promise((resolve) => {
    const src = host.ownPage ? spec.katex.local : spec.katex.remote;
    document.head.append(h("script", { src, onload: resolve, onerror: resolve }));
  });
  await loading;
  if (window.katex)
    katex.render(tex, element, {
      output: "mathml",
      displayMode: true,
      throwOnError: false,
      strict: false,
    });
  else element.textContent = tex;
}
