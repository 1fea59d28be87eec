// The left column: kernel, parameters and data sets.
import { h, onTyped, setAttribute, setField, setText, show, whenChanged } from "#js/dom.js";
import { slider } from "#js/controls/slider.js";

export function attachModelControls({ store, spec, part }) {
  const set = (values) => ({ op: "set", values });
  const kernels = Object.entries(spec.kernels).map(([kernel, { title }]) =>
    h("button", { value: kernel, onclick: () => store.send(set({ kernel })) }, title),
  );
  part("kernels").append(...kernels);
  const sliders = Object.keys(spec.parameters).map((name) => {
    const request = (value) =>
      set(name === "C" && /^(inf|∞)/i.test(value) ? { hard: true } : { [name]: value });
    const control = slider(store, request);
    part(name === "C" ? "price" : "parameters").append(control.element);
    return { name, ...control };
  });
  for (const name of ["hard", "standardize"]) {
    part(name).addEventListener("change", () => store.send(set({ [name]: part(name).checked })));
  }

  const showSettings = whenChanged((settings) => {
    const kernel = spec.kernels[settings.kernel];
    for (const button of kernels)
      setAttribute(button, "aria-pressed", button.value === settings.kernel);
    setText(part("formula"), `k(x, z) = ${kernel.formula}`);
    for (const { name, element, update } of sliders) {
      show(element, name === "C" || kernel.parameters.includes(name));
      if (name in settings)
        update(spec.parameters[name], settings[name], name === "C" && settings.hard);
    }
    for (const name of ["hard", "standardize"]) part(name).checked = settings[name];
  });
  store.renderers.push(({ scene, status, refusals }) => {
    showSettings(scene.settings, refusals);
    setText(part("gamma"), status.gamma);
    show(part("suggested"), status.suggest_scaling);
  });
}

function thumbnail(points, colors) {
  const r = points.length < 20 ? 0.16 : 0.085;
  const dots = points.map(([x, y, sign]) => h("circle", { cx: x, cy: -y, r, fill: colors[sign] }));
  return h("svg", { viewBox: "-1.9 -1.15 3.8 2.3", "aria-hidden": true }, ...dots);
}

export function attachDataControls({ store, spec, part }) {
  const presets = Object.entries(spec.presets).map(([name, points]) =>
    h(
      "button",
      { value: name, onclick: () => store.send({ op: "preset", name }) },
      thumbnail(points, spec.colors),
      name,
    ),
  );
  part("presets").append(...presets);
  const fields = ["n", "noise", "seed"];
  let wanted = null; // ahead of the server's, so that changing two fields quickly keeps both
  for (const name of fields) {
    onTyped(part(name), (value) =>
      store.send({ op: "preset", ...(wanted = { ...wanted, [name]: value }), keep_settings: true }),
    );
  }
  store.renderers.push(({ scene: { recipe }, pending }) => {
    if (pending.some((request) => request.op === "preset")) return;
    wanted = recipe;
    const adjustable = Boolean(recipe) && !spec.fixed_presets.includes(recipe.name);
    for (const button of presets)
      setAttribute(button, "aria-pressed", button.value === recipe?.name);
    for (const name of fields) {
      setField(part(name), adjustable ? recipe[name] : "");
      part(name).toggleAttribute("disabled", !adjustable);
    }
  });
}
