// Where the points come from: a preset or a file, and the test set.
import { h, onTyped, setAttribute, setField, setText, show, whenChanged } from "#js/dom.js";

const RECIPE = /** @type {const} */ (["n", "noise", "seed"]);

/** @type {(points: number[][], classes: {color: string}[]) => Element} */
function thumbnail(points, classes) {
  const r = points.length < 20 ? 0.16 : 0.085;
  const dots = points.map(([x, y, label]) =>
    h("circle", { cx: x, cy: -y, r, fill: classes[label].color }),
  );
  return h("svg", { viewBox: "-1.9 -1.15 3.8 2.3", "aria-hidden": true }, ...dots);
}

/** @param {App} app */
export function attachPresets({ store, spec, part }) {
  const buttons = Object.entries(spec.presets).map(([name, { title, points, featured }]) => {
    const onclick = () => store.send({ op: "preset", name });
    const attributes = { value: name, title: `In a link: preset=${name}`, onclick };
    const button = h("button", attributes, thumbnail(points, spec.classes), title);
    part(featured ? "presets" : "more-presets").append(button);
    return button;
  });
  /** Ahead of the server's, so that changing two fields quickly keeps both. @type {Scene["recipe"]} */
  let wanted = null;
  for (const name of RECIPE) {
    onTyped(part(name), (/** @type {unknown} */ value) => {
      if (!wanted) return;
      wanted = { ...wanted, [name]: value };
      store.send({ op: "preset", ...wanted, keep_settings: true });
    });
  }
  store.renderers.push(({ scene: { recipe }, pending }) => {
    if (pending.some((request) => request.op === "preset")) return;
    wanted = recipe;
    const preset = recipe && spec.presets[recipe.name];
    for (const button of buttons)
      setAttribute(button, "aria-pressed", button.value === recipe?.name);
    setText(part("more-data-gist"), preset && !preset.featured ? preset.title : "");
    setText(part("credit"), preset?.credit ?? "");
    show(part("credit"), preset?.credit);
    show(part("recipe"), preset?.generated);
    for (const name of RECIPE) setField(part(name), recipe?.[name] ?? "");
  });
}

/** @param {App} app */
export function attachTestSet({ store, spec, part }) {
  let [held, seed] = [0, 0];
  part("split").addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    // The first split is the one that a link's `test` gives. Each further one deals again.
    seed = held ? seed + 1 : (store.state.scene.recipe?.seed ?? 0);
    store.send({ op: "split", fraction: part("share").valueAsNumber / 100, seed });
  });
  part("test-file").addEventListener("click", () => store.emit("pick-file", { pick: "test" }));
  part("testing").addEventListener("change", () => {
    const { tool } = store.local;
    store.setLocal({ testing: part("testing").checked, tool: typeof tool === "number" ? tool : 1 });
  });

  const showCount = whenChanged((/** @type {Numbers} */ test, /** @type {string} */ file) => {
    held = test.filter(Boolean).length;
    const count = `${held.toLocaleString("en")} ${held === 1 ? "point" : "points"}`;
    setText(part("test-gist"), held ? count : "");
    setAttribute(part("test-gist"), "title", file && `From ${file}`);
    show(part("test-edits"), held);
  });
  store.renderers.push(({ scene: { data, recipe }, testing }) => {
    showCount(data.test, data.test_file);
    show(part("fresh-test"), recipe && spec.presets[recipe.name]?.generated);
    part("testing").checked = Boolean(testing);
  });
}
