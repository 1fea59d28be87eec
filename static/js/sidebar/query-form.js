// A row to predict, typed: a field for each feature, which starts at a typical value.
import { h, parseNumber, setText, show, whenChanged } from "#js/dom.js";
import { cellOf, inputsOf, meansOf, shownCell } from "#js/state/table.js";

const MAX_FIELDS = 30;

/** A value that some row has, as a mean of 0s and 1s is not. @type {(data: Dataset, column: number) => number} */
function middleCell(data, column) {
  const cells = Float64Array.from(data.labels, (_, row) => cellOf(data, row, column));
  const sorted = cells.filter(Number.isFinite).sort();
  return Number((sorted[sorted.length >> 1] ?? 0).toPrecision(6));
}

/** @type {(data: Dataset, column: number, mean: number) => HTMLInputElement | HTMLSelectElement} */
function control(data, column, mean) {
  const levels = data.levels[column];
  const value = shownCell(data, column, levels.length ? mean : middleCell(data, column));
  const element = levels.length
    ? h("select", {}, ...levels.map((level) => h("option", { value: level }, level)))
    : h("input", { type: "text", autocomplete: "off", maxlength: 200 });
  element.value = value;
  return element;
}

/** @type {BlockKind<Py.QueryForm>} */
export function queryForm({ store, spec }) {
  const [fields, rest] = [h("div", { class: "fields" }), h("p")];
  /** @type {[name: string, control: HTMLInputElement | HTMLSelectElement][]} */
  let controls = [];

  function onsubmit(/** @type {Event} */ event) {
    event.preventDefault();
    const cells = controls.map(([name, { tagName, value }]) => [
      name,
      tagName === "SELECT" ? value : parseNumber(value),
    ]);
    store.send({ op: "ask", row: Object.fromEntries(cells) });
  }

  // Only for other features, so that what was typed stays for the next row.
  const build = whenChanged(() => {
    const { scene } = store.state;
    const inputs = inputsOf(spec, scene);
    const means = meansOf(scene.data);
    controls = inputs
      .slice(0, MAX_FIELDS)
      .map((at) => [scene.data.column_names[at], control(scene.data, at, means[at])]);
    fields.replaceChildren(
      ...controls.map(([name, each]) => {
        each.setAttribute("aria-label", name);
        return h("label", { class: "stacked" }, h("span", { title: name }, name), each);
      }),
    );
    const unseen = inputs.length - controls.length;
    setText(rest, `The other ${unseen.toLocaleString("en")} features take their means.`);
    show(rest, unseen);
  });

  const button = h("button", { class: "primary" }, "Predict this row");
  return {
    element: h(
      "form",
      { class: "blocks query-form", "aria-label": "A row to predict", onsubmit },
      fields,
      rest,
      button,
    ),
    update() {
      const { scene } = store.state;
      const { column_names, levels } = scene.data;
      const inputs = inputsOf(spec, scene);
      const shown = inputs.slice(0, MAX_FIELDS).map((at) => [column_names[at], levels[at]]);
      build(JSON.stringify([shown, inputs.length, scene.source?.digest, scene.recipe?.name]));
    },
  };
}
