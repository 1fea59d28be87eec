// How the classes are fitted: their weights, and with more than two, the classifiers.
import { followUse } from "#js/controls/menus.js";
import { hasClasses, set } from "#js/controls/model.js";
import {
  figure,
  fillChildren,
  h,
  onTyped,
  setAttribute,
  setField,
  setText,
  show,
  whenChanged,
} from "#js/dom.js";
import { showChoices } from "#js/sidebar/inputs.js";

/** Class indices as the page lists them: of two, the positive one is first. @param {string[]} names */
export const classOrder = (names) => (names.length === 2 ? [1, 0] : [...names.keys()]);

/** Only two classes have one. @type {(names: string[], label: number) => string} */
export const signOf = (names, label) => (names.length === 2 ? ["−1", "+1"][label] : "");

/** @type {(names: string[], label: number) => string} */
export function signedName(names, label) {
  const sign = signOf(names, label);
  return sign ? `${names[label]} (${sign})` : names[label];
}

/** One for each class. @type {(scene: Scene) => number[]} */
const typedWeights = ({ data, settings }) =>
  data.class_names.map((_, label) => settings.class_weights[label] ?? 1);

/** @param {App} app */
export function attachClassWeights({ store, spec, part }) {
  /** Ahead of the server's, so that typing two quickly keeps both. @type {unknown[]} */
  let wanted = [];
  const showUse = followUse(part("weights"));
  part("balanced").addEventListener("change", () =>
    store.send(set({ balanced: part("balanced").checked })),
  );

  function newRow() {
    const input = h("input", { type: "text", inputmode: "decimal", autocomplete: "off" });
    onTyped(input, (/** @type {unknown} */ weight) => {
      wanted = wanted.with(Number(input.dataset.label), weight);
      store.send(set({ class_weights: wanted }));
    });
    return h("label", { class: "weight" }, h("span"), input);
  }

  const showWeights = whenChanged(
    (/** @type {Py.Settings} */ settings, /** @type {string[]} */ names) => {
      const { scene } = store.state;
      const [weights, order] = [typedWeights(scene), classOrder(names)];
      wanted = weights;
      fillChildren(part("class-weights"), order, newRow, ({ firstChild, lastChild }, label) => {
        setText(firstChild, names[label]);
        setAttribute(lastChild, "aria-label", `Weight of ${names[label]}`);
        setAttribute(lastChild, "data-label", label);
        setField(lastChild, weights[label]);
      });
      const uneven = weights.some((weight) => weight !== 1);
      const ratio = uneven ? order.map((label) => figure(weights[label])).join(" : ") : "";
      part("balanced").checked = settings.balanced;
      show(part("class-weights"), !settings.balanced);
      setText(part("weights-gist"), settings.balanced ? "balanced" : ratio);
      show(part("weights"), hasClasses(spec, scene));
      showUse(uneven || settings.balanced);
    },
  );
  store.renderers.push(({ scene, pending, refusals }) => {
    if (!pending.some((request) => request.op === "set" && request.values.class_weights))
      showWeights(scene.settings, scene.data.class_names, refusals);
  });
}

/** @param {App} app */
export function attachMachines({ store, spec, part }) {
  const schemes = Object.keys(spec.multi_class);
  part("scheme").addEventListener("change", () =>
    store.send(set({ multi_class: schemes[part("scheme").selectedIndex] })),
  );
  part("machine").addEventListener("change", () => {
    const index = part("machine").selectedIndex;
    store.send({ op: "project", machine: index === 0 ? null : index - 1 });
  });
  store.renderers.push(({ scene, status, pending }) => {
    const many = hasClasses(spec, scene) && scene.data.class_names.length > 2;
    show(part("many-classes"), many);
    if (!many || pending.some((request) => request.op === "project")) return;
    // The score picture is always of one classifier.
    const isScore = scene.projection.picture === "score";
    const machine = scene.projection.machine ?? (isScore ? 0 : null);
    const { machines = [] } = status;
    const scheme = schemes.indexOf(scene.settings.multi_class);
    showChoices(part("scheme"), Object.values(spec.multi_class), scheme);
    // The server falls back on the first machine when the chosen one is gone.
    const chosen = machine === null ? 0 : machine < machines.length ? machine + 1 : 1;
    showChoices(part("machine"), ["None", ...machines], chosen);
    show(part("machine").options[0], !isScore);
    show(part("machine-row"), machines.length > 1);
  });
}
