// Beneath the table of points: a new row, and a link to hand out.
import { h, parseNumber, setAttribute, setText, show } from "#js/dom.js";
import { showChoices } from "#js/sidebar/inputs.js";
import { shownAxes } from "#js/sidebar/point-columns.js";

/**
 * @param {App} app
 * @param {() => void} added
 */
export function newRowForm({ store }, added) {
  const fields = [0, 1].map(() => h("input", { type: "text", autocomplete: "off", required: "" }));
  const list = h("select", { "aria-label": "Class of the new row" });
  function onsubmit(/** @type {Event} */ event) {
    event.preventDefault();
    const place = fields.map((field) => (field.hidden ? 0 : parseNumber(field.value)));
    const wrong = fields.find((_, i) => typeof place[i] !== "number");
    if (wrong) {
      store.emit("notice", { text: `“${wrong.value}” is not a number.`, error: true });
      return wrong.focus();
    }
    if (!store.send({ op: "add", points: [[...place, list.hidden ? 1 : list.selectedIndex]] }))
      return;
    for (const field of fields) field.value = "";
    fields[0].focus();
    added();
  }
  const button = h("button", {}, "Add row");
  return {
    element: h(
      "form",
      { class: "table-bar", "aria-label": "New row", onsubmit },
      ...fields,
      list,
      button,
    ),
    /** @type {(scene: Scene, task: string) => void} */
    update(scene, task) {
      const { column_names, class_names } = scene.data;
      const names = shownAxes(scene, task).map((column) => column_names[column]);
      fields.forEach((field, i) => {
        show(field, i < names.length);
        field.toggleAttribute("required", i < names.length);
        setAttribute(field, "placeholder", names[i] ?? "");
        setAttribute(field, "aria-label", `${names[i]} of the new row`);
      });
      show(list, task === "classes");
      showChoices(
        list,
        class_names,
        Math.min(Math.max(0, list.selectedIndex), class_names.length - 1),
      );
    },
  };
}

/** @type {BlockKind} */
export function linkButton({ store, host }, { action }, owner) {
  const onclick = () => store.send(owner.act(action)) && host.ownPage && store.emit("copy-link");
  const button = h("button", { onclick });
  return {
    element: h("div", { class: "buttons" }, button),
    update: ({ label }) => setText(button, host.ownPage ? `${label}, and copy its link` : label),
  };
}
