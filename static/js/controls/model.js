// The model, its kernel and their parameters. Only those that apply are shown.
import { slider } from "#js/controls/slider.js";
import { h, onTyped, setAttribute, setField, setText, show, whenChanged } from "#js/dom.js";
import { showChoices } from "#js/sidebar/inputs.js";

/** @type {(values: Record<string, unknown>) => LabRequest} */
export const set = (values) => ({ op: "set", values });

/** @type {(spec: Spec, scene: Scene) => boolean} */
export const hasClasses = (spec, scene) => spec.tasks[taskOf(spec, scene)].has_classes;

/** A key of spec.tasks. @type {(spec: Spec, scene: Scene) => string} */
export const taskOf = (spec, scene) => spec.models[scene.settings.model].task;

/** @param {App} app */
function makeSliders({ store, spec, part }) {
  const ofModels = Object.values(spec.models).flatMap((model) => model.parameters);
  return Object.keys(spec.parameters).map((name) => {
    const control = slider(store, (value) => set({ [name]: value }));
    control.element.dataset.control = name;
    part(ofModels.includes(name) ? "price" : "parameters").append(control.element);
    return { name, ...control };
  });
}

/** @param {App} app */
export function attachModel(app) {
  const { store, spec, part } = app;
  const models = Object.keys(spec.models);
  const titles = models.map((name) => spec.models[name].title);
  const kernels = Object.entries(spec.kernels).map(([kernel, { title }]) =>
    h("button", { value: kernel, onclick: () => store.send(set({ kernel, map: "" })) }, title),
  );
  const sliders = makeSliders(app);
  part("kernels").append(...kernels);
  part("model").addEventListener("change", () =>
    store.send(set({ model: models[part("model").selectedIndex] })),
  );
  onTyped(part("gamma"), (/** @type {unknown} */ gamma) => store.send(set({ gamma })));
  for (const name of ["hard", "standardize"]) {
    part(name).addEventListener("change", () => store.send(set({ [name]: part(name).checked })));
  }

  const showSettings = whenChanged(
    (/** @type {Py.Settings} */ settings, /** @type {Py.OwnKernel | null} */ own) => {
      const [model, kernel] = [spec.models[settings.model], own ?? spec.kernels[settings.kernel]];
      const applying = [...model.parameters, ...(kernel?.parameters ?? [])];
      const canBeHard = model.can_be_hard;
      showChoices(part("model"), titles, models.indexOf(settings.model));
      for (const button of kernels)
        setAttribute(button, "aria-pressed", !own && button.value === settings.kernel);
      setText(part("formula"), kernel && "formula" in kernel ? `k(x, z) = ${kernel.formula}` : "");
      for (const { name, element, update } of sliders) {
        show(element, applying.includes(name));
        const value = Number(settings[/** @type {keyof Py.Settings} */ (name)]);
        update(spec.parameters[name], value, name === "C" && canBeHard && settings.hard);
      }
      show(part("gamma-row"), settings.kernel === "rbf");
      setField(part("gamma"), Number((0.5 / settings.sigma ** 2).toPrecision(4)));
      show(part("hard-row"), canBeHard);
      for (const name of /** @type {const} */ (["hard", "standardize"]))
        part(name).checked = settings[name];
    },
  );
  store.renderers.push(({ scene, status, own, refusals }) => {
    showSettings(scene.settings, own, refusals);
    show(part("suggested"), status.suggest_scaling);
  });
}
