// For a table with more columns than the canvas has axes: which are on the axes, and the picture.
import { fillChildren, h, setAttribute, setText, show, whenChanged } from "#js/dom.js";
import { showChoices } from "#js/sidebar/inputs.js";
import { anchorOf, inputsOf, reservedOf, taskOf } from "#js/state/table.js";

const MAX_HELD = 6; // categories; a point picked on the canvas sets any others

/** @type {(scene: Scene) => boolean} */
const isTable = ({ data, source }) => Boolean(source) || data.column_names.length > 2;

/** Beside Standardise, for a table. @param {App} app */
function attachMinMax({ store, part }) {
  const onchange = () => store.send({ op: "set", values: { min_max: box.checked } });
  const box = h("input", { type: "checkbox", onchange });
  const title = "Scale each feature to [−1, 1]";
  const row = h(
    "label",
    { class: "toggle min-max", title, "data-control": "standardize" },
    box,
    "Min-max",
  );
  part("standardize").parentElement.after(row);
  store.renderers.push(({ scene }) => {
    show(row, isTable(scene) || scene.settings.min_max);
    box.checked = scene.settings.min_max;
  });
}

/** @param {App} app */
export function attachFeatures(app) {
  const { store, spec, part } = app;
  const project = (/** @type {object} */ changes) => store.send({ op: "project", ...changes });
  attachMinMax(app);

  /** The columns that an axis can show. @type {number[]} */
  let offered = [];
  const [across, up] = [
    ["across", "x axis"],
    ["up", "y axis"],
  ].map(([axis, name]) => {
    const onchange = () => project({ [axis]: offered[list.selectedIndex] });
    const list = h("select", { "aria-label": name, onchange });
    return h("label", { class: "select" }, h("span", {}, name), list);
  });
  /** @type {(text: string, title: string, onclick: () => void) => HTMLElement} */
  const button = (text, title, onclick) => h("button", { title, onclick }, text);
  const view = (/** @type {string} */ slug) => () => store.send({ op: "view", view: slug });
  const columns = button("", "Choose the label and the features", view("columns"));
  const predict = button("Predict", "Ask about new rows", view("predict"));
  const [slice, score] = [
    button("Slice", "A plane through the two features on the axes", () =>
      project({ picture: "slice" }),
    ),
    button("Scores", "Each point at its own f(x)", () => project({ picture: "score" })),
  ];
  const [means, point] = [
    button("Means", "A category at its commonest level", () => project({ anchor: "means" })),
    button("A point", "Pick a point on the canvas", () => store.setLocal({ tool: "anchor" })),
  ];
  const pictures = h("div", { class: "segments", role: "group", "aria-label": "Picture" });
  pictures.append(slice, score);
  const anchors = h(
    "div",
    { id: "anchors", class: "select", role: "group", "aria-label": "Hold the rest at" },
    h("span", {}, "Hold the rest at"),
    h("div", { class: "segments" }, means, point),
  );
  const held = h("div", { class: "rows" });
  part("features").replaceChildren(
    h("h2", { class: "title" }, "Features"),
    h("div", { class: "buttons" }, columns, predict),
    pictures,
    across,
    up,
    anchors,
    held,
  );

  /** A list of its levels for each category that a slice holds. @type {(scene: Scene, categories: number[]) => void} */
  function showHeld(scene, categories) {
    const anchor = categories.length ? anchorOf(scene) : [];
    function newRow() {
      const onchange = () => project({ hold: [Number(list.name), list.selectedIndex] });
      const list = h("select", { onchange });
      return h("label", { class: "select" }, h("span"), list);
    }
    show(held, categories.length);
    fillChildren(held, categories.slice(0, MAX_HELD), newRow, ({ firstChild, lastChild }, at) => {
      const name = scene.data.column_names[at];
      setText(firstChild, name);
      setAttribute(lastChild, "name", at);
      setAttribute(lastChild, "aria-label", `Hold ${name} at`);
      showChoices(lastChild, [...scene.data.levels[at]], anchor[at]);
    });
  }

  const showProjection = whenChanged(() => {
    const { scene } = store.state;
    const { data, projection } = scene;
    const { has_target } = taskOf(spec, scene);
    const isSlice = projection.picture === "slice";
    const axes = [projection.across, projection.up];
    show(part("features"), isTable(scene) || !isSlice);
    const inputs = inputsOf(spec, scene);
    setText(columns, `Columns (${inputs.length.toLocaleString("en")})`);
    const barred = [...reservedOf(data), ...(has_target ? [projection.up] : [])];
    offered = [...data.levels.keys()].filter(
      (at) =>
        axes.slice(0, has_target ? 1 : 2).includes(at) ||
        !(data.levels[at].length || barred.includes(at)),
    );
    const names = offered.map((at) => data.column_names[at]);
    showChoices(across.lastChild, names, offered.indexOf(projection.across));
    showChoices(up.lastChild, names, offered.indexOf(projection.up));
    show(across, isSlice);
    show(up, isSlice && !has_target);
    const someUnseen = inputs.some((column) => !axes.includes(column));
    const canSlice = axes.every((column) => !data.levels[column].length);
    show(pictures, canSlice && (someUnseen || !isSlice));
    setAttribute(slice, "aria-pressed", isSlice);
    setAttribute(score, "aria-pressed", !isSlice);
    show(anchors, someUnseen && isSlice);
    showHeld(scene, isSlice ? inputs.filter((column) => data.levels[column].length) : []);
    setAttribute(means, "aria-pressed", projection.anchor === null);
    setAttribute(point, "aria-pressed", projection.anchor !== null);
  });
  store.renderers.push(({ scene, pending, refusals }) => {
    if (pending.some((request) => request.op === "project")) return;
    const { column_names, levels, label, weight_column } = scene.data;
    const roles = [column_names, levels, label, weight_column, scene.settings.model];
    showProjection(scene.projection, scene.source, ...roles, scene.data.test, refusals);
  });
}
