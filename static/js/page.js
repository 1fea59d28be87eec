// The entry of `svm-lab`'s own page. It is a plain script, since an import map must precede the
// first module.

/**
 * @param {HTMLElement} element
 * @param {string} bundleAddress
 */
// biome-ignore lint/correctness/noUnusedVariables: html/index.html calls it
async function startPage(element, bundleAddress) {
  /** @type {Bundle} */
  const bundle = await (await fetch(bundleAddress)).json();
  const imports = Object.entries(bundle.files)
    .filter(([name]) => name.endsWith(".js"))
    .map(([name, text]) => {
      const code = new Blob([text, `//# sourceURL=${name}`], { type: "text/javascript" });
      return [`#${name}`, URL.createObjectURL(code)];
    });
  const map = document.createElement("script");
  map.type = "importmap";
  map.textContent = JSON.stringify({ imports: Object.fromEntries(imports) });
  document.head.append(map);
  const { start } = await import("#js/main.js");
  const { socketTransport } = await import("#js/state/transports/socket.js");
  const host = { ownPage: true, transport: socketTransport() };
  await start(element.attachShadow({ mode: "open" }), bundle, host);
}
