// The side column: the open view, and the menu of views.
import { h, setAttribute, setText, show, whenChanged } from "#js/dom.js";
import { BlockList } from "#js/sidebar/blocks.js";
import { attachLessons } from "#js/sidebar/lessons.js";

/** @type {(store: App["store"], view: string) => BlockOwner} */
const viewOwner = (store, view) => ({
  name: view,
  option: (name, value) => ({ op: "options", values: { [`${view}.${name}`]: value } }),
  act: (action, value) => ({ op: "act", view, action, value }),
  pending: (name) => store.state.options[`${view}.${name}`],
});

/** @param {App} app */
function attachViewMenu({ store, spec, part }) {
  const isOpen = (/** @type {string} */ view) => store.state.scene.view === view;
  /** @param {string} view */
  function newButton(view) {
    const { title, summary } = spec.views[view];
    const onclick = () => store.send({ op: "view", view: isOpen(view) ? "" : view });
    const names = { "aria-label": title, "aria-description": summary };
    return h(
      "button",
      { value: view, ...names, onclick },
      h("b", {}, title),
      h("small", {}, summary),
    );
  }
  for (const [question, slugs] of spec.view_groups) {
    const buttons = slugs.map(newButton);
    const title = h("p", { class: "title", "aria-hidden": true }, question);
    part("views").append(
      h("div", { class: "index", role: "group", "aria-label": question }, title, ...buttons),
    );
  }
  const buttons = [...part("views").querySelectorAll("button")];
  part("close").addEventListener("click", () => {
    store.send({ op: "view", view: "" });
    part("views").previousElementSibling.focus();
  });
  store.renderers.push(({ scene, offered }) => {
    const chosen = String(scene.options["page.controls"] ?? "views").split(",");
    const isChosen = (/** @type {string} */ view) =>
      chosen.includes("views") || chosen.includes(view);
    for (const button of buttons) {
      setAttribute(button, "aria-pressed", isOpen(button.value));
      show(
        button,
        isOpen(button.value) || (offered.includes(button.value) && isChosen(button.value)),
      );
    }
    // A worksheet stays open until it is ended, so that it is never lost from sight.
    show(part("close"), !(scene.view === "worksheet" && scene.options["worksheet.on"]));
  });
}

/** @param {App} app */
export function attachSide(app) {
  const { store, spec, part } = app;
  const panel = new BlockList(app, part("blocks"));
  const showLesson = attachLessons(app);
  attachViewMenu(app);

  const showTitle = whenChanged((/** @type {string} */ title) => {
    setText(part("view-title"), title);
    part("view").scrollTop = 0;
    if (title) part("pane").scrollTop = 0;
  });
  const showPanel = whenChanged((/** @type {Py.OpenView | null} */ view) => {
    show(part("view"), view);
    showTitle(view ? spec.views[view.slug].title : "");
    panel.update(view?.blocks ?? [], viewOwner(store, view?.slug ?? ""));
  });

  store.renderers.push((state) => {
    show(part("side"), state.view || state.lesson);
    // Also once the server has answered, so that a control it overruled takes the server's value.
    showPanel(state.view, !state.pending.length, state.refusals);
    showLesson(state.lesson);
    panel.point(state.hover);
  });
}
