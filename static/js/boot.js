// The Panel component's entry. An import map names the bundle's modules, since they have no route.

/** @param {Bundle} bundle */
function link({ files }) {
  const modules = Object.keys(files).filter((name) => name.endsWith(".js"));
  const imports = modules.map((name) => {
    const code = new Blob([files[name], `//# sourceURL=${name}`], { type: "text/javascript" });
    return [`#${name}`, URL.createObjectURL(code)];
  });
  // Panel's es-module-shims, which takes a map even after other modules have loaded.
  importShim.addImportMap({ imports: Object.fromEntries(imports) });
}

/**
 * Resolves when messages pass both ways. A notebook opens its channel after it has shown the
 * component, and drops what is sent before then, which would leave the lab blank for good.
 * @param {any} model
 */
function greet(model) {
  const pause = 250; // ms
  return new Promise((resolve) => {
    const timer = setInterval(() => model.send_msg("hello"), pause);
    model.on("msg:custom", () => resolve(clearInterval(timer)));
    model.send_msg("hello");
  });
}

/** @param {{model: any, el: HTMLElement, view: any}} component */
export async function render({ model, el, view }) {
  const source = model.bundle_source;
  const bundle = source.startsWith("{") ? JSON.parse(source) : await (await fetch(source)).json();
  // The Labs of one notebook share their modules.
  if (!importShim.getImportMap().imports["#js/main.js"]) link(bundle);
  if (!model.own_page) await greet(model);
  const { componentTransport } = await importShim("#js/state/transports/component.js");
  const transport = componentTransport(model, view.model.document);
  const { start } = await importShim("#js/main.js");
  await start(el, bundle, { ownPage: model.own_page, transport });
}
