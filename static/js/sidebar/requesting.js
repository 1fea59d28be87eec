// The blocks of svm_core/render/requesting.py, whose controls send requests of their own.
import { fillChildren, h, onTyped, setAttribute, setField, setText } from "#js/dom.js";
import { showChoices } from "#js/sidebar/inputs.js";

/** @type {(store: App["store"], sent: any) => void} */
const send = (store, sent) => (sent.pick ? store.emit("pick-file", sent) : store.send(sent));

/** @type {BlockKind<Py.RequestMenu>} */
function menu({ store }, block) {
  const list = h("select", {
    "aria-label": block.option,
    onchange: () => send(store, block.choices[list.selectedIndex][1]),
  });
  return {
    element: h("label", { class: "select" }, h("span", {}, block.option), list),
    update(latest) {
      block = latest;
      const texts = block.choices.map(([text]) => text);
      showChoices(list, texts, block.chosen);
    },
  };
}

/** @type {BlockKind<Py.RequestField>} */
function field({ store }, block) {
  const input = h("input", { type: "text", maxlength: 200, autocomplete: "off" });
  onTyped(input, (/** @type {unknown} */ typed) =>
    send(store, { ...block.request, [block.field]: typed }),
  );
  return {
    element: h("label", { class: "select" }, h("span", {}, block.option), input),
    update(latest) {
      block = latest;
      setField(input, block.value);
    },
  };
}

/** @type {BlockKind<Py.RequestButtons>} */
function buttons({ store }, block) {
  const element = h("div", { class: "buttons" });
  const onclick = (/** @type {any} */ event) =>
    send(store, block.choices[event.currentTarget.value][1]);
  return {
    element,
    update(latest) {
      block = latest;
      fillChildren(
        element,
        block.choices,
        () => h("button", { onclick }),
        (button, [text], place) => {
          setAttribute(button, "value", place);
          setText(button, text);
        },
      );
    },
  };
}

export const REQUEST_BLOCKS = { RequestMenu: menu, RequestField: field, RequestButtons: buttons };
