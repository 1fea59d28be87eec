// The question of how many rows to take from a file that has too many.
import { h, setText } from "#js/dom.js";

const SUGGESTED = 2000; // rows, which any kernel fits at once

/** @param {App} app */
export function attachSampleQuestion({ store, root }) {
  /** The file's request, which goes again with the answer in `field`. @type {any} */
  let request = null;
  let field = "";
  const text = h("p");
  const size = h("input", { type: "number", min: 2, step: 1, required: "" });
  const onsubmit = () => store.send({ ...request, [field]: size.valueAsNumber });
  const dialog = h(
    "dialog",
    { id: "sample-dialog", "aria-label": "Take a sample" },
    h(
      "form",
      { method: "dialog", class: "blocks", onsubmit },
      text,
      h("label", { class: "select" }, h("span", {}, "Rows to take"), size),
      h(
        "div",
        { class: "buttons" },
        h("button", { class: "primary" }, "Take a sample"),
        h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      ),
    ),
  );
  root.append(dialog);

  store.on("request", (sent) => {
    if ("upload" in sent || "served" in sent) request = sent;
  });
  store.on("frame", ({ too_many }) => {
    if (!too_many || !request) return;
    field = too_many.field;
    setText(text, `${too_many.text} A sample keeps each class's share.`);
    size.max = too_many.room;
    size.value = field === "sample" ? Math.min(SUGGESTED, too_many.room) : too_many.room;
    dialog.showModal();
    size.select();
  });
}
