// The features that are added to the linear kernel: the Lift view's switches, and a reminder
// among the controls, since they stay when the view is closed.
import { fillChildren, h, setAttribute, setText, show, whenChanged } from "#js/dom.js";

/** @type {(scene: Scene) => string[]} */
const liftedBy = ({ settings }) => (settings.kernel === "linear" ? settings.lift : []);

/** @type {(lift: string[]) => LabRequest} */
const lifting = (lift) => ({ op: "set", values: { kernel: "linear", lift } });

/** @type {BlockKind} */
export function featureSwitches({ store, spec }) {
  const element = h("div", {
    class: "buttons features",
    role: "group",
    "aria-label": "Features to add",
  });
  function onclick(/** @type {any} */ { currentTarget: { value } }) {
    const chosen = liftedBy(store.state.scene);
    const others = chosen.filter((name) => name !== value);
    store.send(lifting(chosen.includes(value) ? others : [...chosen, value]));
  }
  return {
    element,
    update({ names, chosen }) {
      fillChildren(
        element,
        names,
        () => h("button", { onclick }),
        (button, name) => {
          setAttribute(button, "value", name);
          setAttribute(button, "aria-pressed", chosen.includes(name));
          setText(button, spec.lift[name]);
        },
      );
    },
  };
}

/** @param {App} app */
export function attachLifted({ store, spec, part }) {
  const text = h("button", {
    title: "Open the Lift view",
    onclick: () => store.send({ op: "view", view: "lift" }),
  });
  const label = "Remove the added features";
  const remove = h(
    "button",
    { "aria-label": label, title: label, onclick: () => store.send(lifting([])) },
    "×",
  );
  part("lifted").append(text, remove);
  const showNames = whenChanged((/** @type {string} */ names) => {
    show(part("lifted"), names);
    setText(text, `Lifted by ${names}`);
  });
  store.renderers.push(({ scene }) =>
    showNames(
      liftedBy(scene)
        .map((name) => spec.lift[name])
        .join(", "),
    ),
  );
}
