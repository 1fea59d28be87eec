// A row for each column of the scene's table, with its role. A long list is paged and searched.
import { fillChildren, h, setAttribute, setText, show, whenChanged } from "#js/dom.js";
import { showChoices } from "#js/sidebar/inputs.js";
import { pager } from "#js/sidebar/pager.js";
import { cellOf, inputsOf, reservedOf, shownCell, taskOf } from "#js/state/table.js";

const PAGE_ROWS = 25;
const SHOWN_LEVELS = 4;
const MAX_LEVELS = 50; // of a category that is fitted
const TITLES = { feature: "Feature", category: "Category", weight: "Weight", unused: "Unused" };

/** What a column holds, its gaps, and why it was left out. @type {(scene: Scene, column: number, role: string) => string} */
function about({ data, source }, column, role) {
  const levels = data.levels[column];
  let [low, high, gaps] = [Infinity, -Infinity, 0];
  for (let row = 0; row < data.labels.length; row++) {
    const cell = cellOf(data, row, column);
    if (Number.isNaN(cell)) gaps++;
    else [low, high] = [Math.min(low, cell), Math.max(high, cell)];
  }
  const [from, to] = [low, high].map((end) => shownCell(data, column, Number(end.toPrecision(4))));
  const more = levels.length > SHOWN_LEVELS ? ` and ${levels.length - SHOWN_LEVELS} more` : "";
  const holds = levels.length
    ? levels.slice(0, SHOWN_LEVELS).join(", ") + more
    : `${from} to ${to}`;
  const why = role === "unused" && source?.reasons.find(([index]) => index === column)?.[1];
  return [
    why && `Left out: ${why}`,
    gaps && `${gaps.toLocaleString("en")} ${gaps === 1 ? "gap" : "gaps"}`,
    low <= high && holds,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Each column's role. @type {(spec: Spec, scene: Scene) => string[]} */
function rolesOf(spec, scene) {
  const { data, projection } = scene;
  const { has_target } = taskOf(spec, scene);
  const roles = data.column_names.map(() => "unused");
  for (const column of inputsOf(spec, scene))
    roles[column] = data.levels[column].length ? "category" : "feature";
  if (data.weight_column !== null) roles[data.weight_column] = "weight";
  const label = has_target ? projection.up : data.label?.column;
  if (label !== undefined) roles[label] = "label";
  return roles;
}

/** The roles that a column can take. @type {(levels: readonly string[], has_target: boolean) => string[]} */
function rolesFor(levels, has_target) {
  if (levels.every((level) => Number.isFinite(Number(level))))
    return ["label", "feature", "category", "weight", "unused"];
  return [...(has_target ? [] : ["label"]), "category", "unused"];
}

/** @type {BlockKind<Py.ColumnList>} */
export function columnList({ store, spec }) {
  const list = h("ul", { "aria-label": "Columns" });
  const search = h("input", {
    type: "text",
    autocomplete: "off",
    placeholder: "Find a column",
    "aria-label": "Find a column",
    oninput: () => render(),
  });
  const pages = pager("columns", PAGE_ROWS, () => render());
  const bar = h("div", { class: "table-bar" }, search, pages.element);

  /** All that are features already, or that nothing speaks against. */
  function fitAll() {
    const { scene } = store.state;
    const { data, source } = scene;
    const passed = new Set([...reservedOf(data), ...(source?.reasons ?? []).map(([at]) => at)]);
    const width = source?.width ?? data.column_names.length;
    const free = [...data.levels.keys()].filter(
      (at) => at < width && !passed.has(at) && data.levels[at].length <= MAX_LEVELS,
    );
    store.send({ op: "project", features: [...new Set([...free, ...inputsOf(spec, scene)])] });
  }

  function fitAxes() {
    const { across, up } = store.state.scene.projection;
    store.send({ op: "project", features: [across, up], picture: "slice" });
  }

  const shortcuts = h(
    "div",
    { class: "buttons" },
    h("button", { onclick: fitAll }, "Fit on all"),
    h("button", { onclick: fitAxes }, "Fit on the axes"),
  );

  function newRow() {
    const onchange = (/** @type {any} */ { target }) =>
      store.send({ op: "role", column: Number(row.dataset.column), role: target.value });
    const row = h("li", {}, h("b"), h("select", { onchange }), h("small"));
    return row;
  }

  const draw = whenChanged(() => {
    const { scene } = store.state;
    const { column_names: names, levels } = scene.data;
    const { has_target } = taskOf(spec, scene);
    const roles = rolesOf(spec, scene);
    const isLong = names.length > PAGE_ROWS;
    const sought = isLong ? search.value.trim().toLowerCase() : "";
    // The zeros along which a lone feature lies are no column of the file.
    const columns = [...names.keys()].filter(
      (at) =>
        names[at].toLowerCase().includes(sought) &&
        (at < (scene.source?.width ?? Infinity) || roles[at] !== "unused"),
    );
    if (isLong) columns.sort((a, b) => Number(roles[b] === "label") - Number(roles[a] === "label"));
    show(bar, isLong);
    show(shortcuts, names.length - reservedOf(scene.data).length > 2);
    /** @type {Record<string, string>} */
    const titles = { ...TITLES, label: has_target ? "Target" : "Label" };
    fillChildren(list, pages.of(columns), newRow, (row, column) => {
      const [name, select, gist] = row.children;
      const offered = rolesFor(levels[column], has_target);
      setAttribute(row, "data-column", column);
      setAttribute(row, "data-role", roles[column]);
      setText(name, names[column]);
      setText(gist, about(scene, column, roles[column]));
      setAttribute(select, "aria-label", `Role of ${names[column]}`);
      const texts = offered.map((role) => titles[role]);
      showChoices(select, texts, offered.indexOf(roles[column]));
      for (const [place, role] of offered.entries()) select.options[place].value = role;
    });
  });

  function render() {
    const { scene, pending, refusals, held } = store.state;
    if (held != null || pending.some((request) => request.op === "role")) return;
    const { data, projection, settings } = scene;
    draw(data, projection, settings.model, refusals, search.value, pages.page);
  }

  return {
    element: h("div", { class: "blocks column-list" }, shortcuts, bar, list),
    update: render,
    point: render, // called after every change of state
  };
}
