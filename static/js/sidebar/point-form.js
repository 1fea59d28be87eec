// Beneath the table of points: a new row, and a link to hand out.
import { h, parseNumber, setAttribute, setText, show } from "#js/dom.js";
import { boxHolding } from "#js/plot/viewport.js";
import { showChoices } from "#js/sidebar/inputs.js";
import { shownAxes } from "#js/sidebar/point-columns.js";
import { taskOf } from "#js/state/table.js";

/**
 * Widen the window to a typed place. Only the server can place a formula, such as 1/3.
 * @type {(store: App["store"], place: unknown[]) => void}
 */
export function reveal(store, place) {
  const { window, projection } = store.state.scene;
  if (projection.picture !== "slice") return;
  const [x, y] = place;
  if (typeof x !== "number" || typeof y !== "number") store.send({ op: "frame" });
  else if (x <= window[0] || x >= window[1] || y <= window[2] || y >= window[3])
    store.send({ op: "window", window: boxHolding(window, [x, y]) });
}

/**
 * @param {App} app
 * @param {() => void} added
 */
export function newRowForm({ store, spec }, added) {
  const fields = [0, 1].map(() => h("input", { type: "text", autocomplete: "off", required: "" }));
  const list = h("select", { "aria-label": "Class of the new row" });
  function onsubmit(/** @type {Event} */ event) {
    event.preventDefault();
    const [x, y] = fields.map((field) => (field.hidden ? 0 : parseNumber(field.value)));
    if (!store.send({ op: "add", points: [[x, y, list.hidden ? 1 : list.selectedIndex]] })) return;
    reveal(store, [x, y]);
    for (const field of fields) field.value = "";
    fields[0].focus();
    added();
  }
  const button = h("button", {}, "Add row");
  const element = h("form", { class: "table-bar", "aria-label": "New row", onsubmit });
  element.append(...fields, list, button);
  return {
    element,
    /** @type {(scene: Scene) => void} */
    update(scene) {
      show(element, scene.projection.picture === "slice");
      const { column_names, class_names } = scene.data;
      const names = shownAxes(spec, scene).map((column) => column_names[column]);
      fields.forEach((field, i) => {
        show(field, i < names.length);
        field.toggleAttribute("required", i < names.length);
        setAttribute(field, "placeholder", names[i] ?? "");
        setAttribute(field, "aria-label", `${names[i]} of the new row`);
      });
      show(list, taskOf(spec, scene).has_classes);
      showChoices(
        list,
        class_names,
        Math.min(Math.max(0, list.selectedIndex), class_names.length - 1),
      );
    },
  };
}

/** @type {BlockKind<Py.LinkButton>} */
export function linkButton({ store, host }, { action }, owner) {
  const onclick = () => store.send(owner.act(action)) && host.ownPage && store.emit("copy-link");
  const button = h("button", { onclick });
  return {
    element: h("div", { class: "buttons" }, button),
    update: ({ label }) => setText(button, host.ownPage ? `${label}, and copy its link` : label),
  };
}
