// Starts the lab, in its own page or as a Panel component. It is a plain script, since an import
// map must precede a page's first module; component.py exports `render` from it.

/**
 * @typedef {object} Placement
 * @property {string} source the bundle, or its address
 * @property {string} katex its address
 * @property {boolean} ownPage whether the lab may use the address bar and the whole keyboard
 * @property {string} [token] of a Bokeh session, where the server has no socket route
 * @property {{model: any, document: any}} [component] where Panel shows the lab
 */

/**
 * Names the bundle's modules in an import map, since they have no route.
 * @param {Bundle} bundle
 * @returns {(name: string) => Promise<any>} what imports them
 */
function link({ files }) {
  const map = () => {
    const modules = Object.keys(files).filter((name) => name.endsWith(".js"));
    const imports = modules.map((name) => {
      const code = new Blob([files[name], `//# sourceURL=${name}`], { type: "text/javascript" });
      return [`#${name}`, URL.createObjectURL(code)];
    });
    return { imports: Object.fromEntries(imports) };
  };
  // Panel brings a loader that takes a map even after other modules. Its Labs share their modules.
  if (typeof importShim === "function") {
    if (!importShim.getImportMap().imports["#js/main.js"]) importShim.addImportMap(map());
    return importShim;
  }
  const script = document.createElement("script");
  document.head.append(Object.assign(script, { type: "importmap", text: JSON.stringify(map()) }));
  return (name) => import(name);
}

/**
 * @param {ParentNode} element
 * @param {Placement} placement
 */
async function boot(element, placement) {
  const { source, katex, ownPage } = placement;
  const bundle = source.startsWith("{") ? JSON.parse(source) : await (await fetch(source)).json();
  bundle.spec.katex = { local: katex, remote: katex };
  bundle.spec.katex_address = katex;
  const load = link(bundle);
  const { start } = await load("#js/main.js");
  const { transportFor } = await load("#js/state/transports/choice.js");
  await start(element, bundle, { ownPage, transport: transportFor(placement) });
}

/** @param {{model: any, el: HTMLElement, view: any}} component */
// biome-ignore lint/correctness/noUnusedVariables: Panel calls it
async function render({ model, el, view }) {
  const component = { model, document: view.model.document };
  const { bundle_source: source, katex_address: katex } = model;
  await boot(el, { source, katex, ownPage: false, component });
}
