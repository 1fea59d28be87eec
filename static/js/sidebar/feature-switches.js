// The Lift view's shortcuts, each of which adds a feature to the map or takes it out.
import { fillChildren, h, setAttribute, setText } from "#js/dom.js";

/** @type {BlockKind<Py.FeatureSwitches>} */
export function featureSwitches({ store }, _, owner) {
  const element = h("div", {
    class: "buttons features",
    role: "group",
    "aria-label": "Features to add",
  });
  const onclick = (/** @type {any} */ event) => store.send(owner.act(event.currentTarget.value));
  /** @type {(button: HTMLElement, state: [string, string, boolean]) => void} */
  function fill(button, [formula, label, chosen]) {
    setAttribute(button, "value", formula);
    setAttribute(button, "aria-pressed", chosen);
    setText(button, label);
  }
  return {
    element,
    update: ({ switches }) => fillChildren(element, switches, () => h("button", { onclick }), fill),
  };
}
