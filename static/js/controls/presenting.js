// Presenter mode and the choice of controls. Both are options of the scene.
import { h, setText, show, whenChanged } from "#js/dom.js";

const FIRST_CHOICE = ["kernel", "C", "nu", "epsilon", "sigma", "degree", "tools", "lessons"];

/** @param {Scene} scene */
export const isPresenting = (scene) => scene.options["page.mode"] === "present";

/** @param {App} app */
export function attachPresenting({ store, spec, part }) {
  const boxes = Object.entries(spec.controls).map(([value, title]) => {
    const box = h("input", { type: "checkbox", value });
    box.checked = FIRST_CHOICE.includes(value);
    h("label", { class: "toggle" }, box, title);
    return box;
  });
  // Only while the menu is open, since they bear the names of the controls themselves.
  part("present-menu").addEventListener("toggle", () => {
    const labels = part("present-menu").open ? boxes.map((box) => box.parentNode) : [];
    part("chosen-controls").replaceChildren(h("legend", {}, "Controls to show"), ...labels);
  });
  const chosen = () => boxes.flatMap((box) => (box.checked ? [box.value] : [])).join() || "none";
  /** @type {(mode: string | null, controls: string | null) => void} */
  const setPage = (mode, controls) => {
    store.send({ op: "options", values: { "page.mode": mode, "page.controls": controls } });
  };

  part("present").addEventListener("click", () =>
    isPresenting(store.state.scene) ? setPage(null, null) : setPage("present", chosen()),
  );
  part("chosen-controls").addEventListener("change", () => {
    if (isPresenting(store.state.scene)) setPage("present", chosen());
  });
  part("copy-embed").addEventListener("click", () =>
    store.emit("copy-link", { "page.controls": chosen() }),
  );

  /** @type {(presenting: boolean, controls: string | undefined) => void} */
  const showPage = whenChanged((/** @type {boolean} */ presenting, /** @type {any} */ controls) => {
    const isShown = (/** @type {any} */ name) => !controls || controls.split(",").includes(name);
    if (presenting) for (const box of boxes) box.checked = isShown(box.value);
    // A lab that was embedded with a few controls offers no way to the rest.
    show(part("present-menu"), presenting || !controls);
    show(part("quick-code"), presenting);
    setText(part("present-name"), presenting ? "Presenting" : "Present");
    setText(part("present"), presenting ? "Stop presenting" : "Start presenting");
  });
  store.renderers.push(({ scene }) =>
    showPage(isPresenting(scene), scene.options["page.controls"]),
  );
}
