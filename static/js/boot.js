// Starts the lab, in its own page or as a Panel component. It is a plain script, since an import
// map must precede a page's first module; component.py exports `render` from it.

/** @import { Placement } from "#js/state/transports/choice.js" */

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
  bundle.spec.katex_address = katex;
  const load = link(bundle);
  const { start } = await load("#js/main.js");
  const { transportFor } = await load("#js/state/transports/choice.js");
  await start(element, bundle, { ownPage, transport: transportFor(placement) });
}

/** @param {{model: any, el: HTMLElement, view: any}} component */
// biome-ignore lint/correctness/noUnusedVariables: Panel calls it
async function render({ model, el, view }) {
  el.className = ""; // Panel names it after the Python class, which our styles would take for theirs
  const component = { model, document: view.model.document };
  const { bundle_source: source, katex_address: katex } = model;
  await boot(el, { source, katex, ownPage: false, component });
}

// The lab's own page waits to be seen, and shows the server's progress, before it boots.

/** Resolves when any of it is first on screen, so that an unseen lab takes no seat.
 * @param {Element} element */
function firstSeen(element) {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      resolve(undefined);
    });
    observer.observe(element);
  });
}

/** Shows how far the compiling is, to its end. `onReady` is called once the lab can open.
 * @param {HTMLElement} note
 * @param {(value?: unknown) => void} onReady */
async function followCompiling(note, onReady) {
  const pollPause = 400; // ms
  for (;;) {
    const answer = await fetch("liveness")
      .then((reply) => reply.json())
      .catch(() => null);
    if (answer?.ready) onReady();
    if (answer?.compiled === null) break;
    if (answer) {
      const doing = answer.ready
        ? "Still compiling, so some fits may have to wait."
        : "First start: compiling the solver, once.";
      note.textContent = `${doing} Routines done: ${answer.compiled}`;
    }
    await new Promise((resolve) => setTimeout(resolve, pollPause));
  }
  note.remove();
}

/** html/login.html keeps the scene of a link, which a login's pages would lose. */
function takeBackLink() {
  try {
    const link = sessionStorage.getItem("svm-lab:link");
    sessionStorage.removeItem("svm-lab:link");
    if (link && !location.hash) history.replaceState(null, "", link);
  } catch {
    // Storage is switched off, so nothing was kept.
  }
}

/** @param {Omit<Placement, "ownPage">} placement */
// biome-ignore lint/correctness/noUnusedVariables: html/index.html calls it
async function openPage(placement) {
  const lab = /** @type {HTMLElement} */ (document.getElementById("lab"));
  const note = document.getElementById("compiling");
  takeBackLink();
  await firstSeen(lab);
  if (note) await new Promise((resolve) => followCompiling(note, resolve));
  await boot(lab.attachShadow({ mode: "open" }), { ...placement, ownPage: true });
}
