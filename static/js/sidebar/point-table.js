// The table of points. It reads the scene that the browser holds, and shows a page of it at a time,
// so that it is a plain table to a screen reader and costs the same at any size.
import { fillChildren, h, setAttribute, setText, whenChanged } from "#js/dom.js";
import { pager } from "#js/sidebar/pager.js";
import { dataColumns, solutionColumns, sortedRows } from "#js/sidebar/point-columns.js";
import { newRowForm, reveal } from "#js/sidebar/point-form.js";
import { cellOf, reservedOf } from "#js/state/table.js";

/** @import {Column, Source} from "#js/sidebar/point-columns.js" */

const [PAGE_ROWS, PAGE_COLUMNS] = [10, 2];
/** @type {Record<string, number>} */
const ROW_STEPS = { ArrowUp: -1, ArrowDown: 1 };

class PointTable {
  /** @type {Source} */
  source;
  /** @type {Column[]} */
  columns = [];
  /** The scene's rows, as sorted. @type {number[]} */
  order = [];
  sort = { key: "", falling: false };
  /** Which few of the data's columns show; null shows the solution. @type {number | null} */
  group = null;
  head = h("tr");
  body = h("tbody");
  table = h("table", { "aria-label": "Points" }, h("thead", {}, this.head), this.body);
  chooser = h("select", { "aria-label": "Columns" });
  pages = pager("rows", PAGE_ROWS, () => this.render());

  constructor(/** @type {App} */ app, /** @type {Py.PointTable} */ block) {
    this.store = app.store;
    this.block = block;
    this.source = { scene: app.store.state.scene, spec: app.spec, block, values: null };
    this.form = newRowForm(app, () => {
      this.sort = { key: "", falling: false };
      this.#change({ page: Infinity });
    });
    this.element = h(
      "div",
      { class: "blocks point-table" },
      h("div", { class: "table-bar" }, this.chooser, this.pages.element),
      h("div", { class: "table sheet" }, this.table),
      this.form.element,
    );
    this.chooser.addEventListener("change", () => {
      const index = this.chooser.selectedIndex;
      this.#change({ group: index ? index - 1 : null });
    });
    const pointAt = (/** @type {any} */ { target }) =>
      this.store.setLocal({ hover: this.#rowOf(target) });
    for (const name of ["pointerover", "focusin"]) this.body.addEventListener(name, pointAt);
    for (const name of ["pointerleave", "focusout"])
      this.body.addEventListener(name, () => this.store.setLocal({ hover: null }));
    this.body.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) =>
      this.#step(event),
    );
  }

  /** @param {Partial<PointTable> & {page?: number}} changes */
  #change({ page = this.pages.page, ...values }) {
    this.pages.page = page;
    Object.assign(this, values);
    this.render();
  }

  /** @type {(element: HTMLElement) => number | null} */
  #rowOf(element) {
    const row = element.closest("tr")?.dataset.row;
    return row ? Number(row) : null;
  }

  /** Up and down a column, across pages. A list keeps those keys for itself. @param {any} event */
  #step(event) {
    const { target, key } = event;
    if (!(key in ROW_STEPS) || target.tagName === "SELECT") return;
    event.preventDefault();
    const place =
      PAGE_ROWS * this.pages.page + target.closest("tr").sectionRowIndex + ROW_STEPS[key];
    if (place < 0 || place >= this.order.length) return;
    const { cellIndex } = target.closest("td");
    target.blur(); // so that what was typed goes to the row that it was typed in
    this.#change({ page: Math.floor(place / PAGE_ROWS) });
    const next = this.body.rows[place % PAGE_ROWS].cells[cellIndex].firstChild;
    next.focus();
    next.select?.();
  }

  render() {
    const { state } = this.store;
    const { scene } = state;
    const count = scene.data.labels.length;
    // A large scene's figures come only at rest. Until then the last ones stay, dimmed.
    const sent = this.block.values ?? state.values;
    const values = [sent, this.source.values].find((each) => each?.f.length === count) ?? null;
    this.source = { ...this.source, scene, block: this.block, values };
    this.table.toggleAttribute("data-waiting", values !== null && values !== sent);

    const { column_names, levels, label, weight_column } = scene.data;
    const table = [column_names, levels, label, weight_column];
    this.#showColumns(...table, scene.projection, this.block.task, this.group);
    const focused = this.body.querySelector(":focus");
    // Rows stay where they are under a dragging or a typing hand.
    if (count !== this.order.length || (state.held == null && !focused))
      this.#sortRows(scene.data, this.block, values, this.sort, this.columns);
    if (!focused?.dataset.typing) this.#turnTo(state.held ?? state.hover);
    this.#showPage(state.held ?? state.hover);
    this.form.update(scene);
  }

  #showColumns = whenChanged(() => {
    const { data } = this.source.scene;
    const names = data.column_names;
    // The class and the weight have controls of their own.
    const editable = [...names.keys()].filter((column) => !reservedOf(data).includes(column));
    const groups = Array.from({ length: Math.ceil(editable.length / PAGE_COLUMNS) }, (_, i) =>
      editable.slice(i * PAGE_COLUMNS, (i + 1) * PAGE_COLUMNS),
    );
    const group = this.group === null ? -1 : Math.min(this.group, groups.length - 1);
    const titles = groups.map((columns) => `Edit ${columns.map((i) => names[i]).join(", ")}`);
    const choices = ["Solution", ...(groups.length > 1 ? titles : ["Weights, test, delete"])];
    fillChildren(this.chooser, choices, () => h("option"), setText);
    this.chooser.selectedIndex = group + 1;
    this.columns =
      group < 0 ? solutionColumns(this.source) : dataColumns(this.source, groups[group]);
    const headings = [{ key: "", title: "#" }, ...this.columns].map(({ key, title }) => {
      const onclick = () =>
        this.#change({
          sort: { key, falling: this.sort.key === key && !this.sort.falling },
          page: 0,
        });
      const button = h("button", { title: `Sort by ${key ? title : "number"}`, onclick }, title);
      return title
        ? h("th", { scope: "col", "data-key": key }, button)
        : h("td", { "data-key": key });
    });
    this.head.replaceChildren(...headings);
    this.body.replaceChildren();
  });

  #sortRows = whenChanged(() => {
    const column = this.columns.find(({ key }) => key === this.sort.key);
    this.order = sortedRows(this.source, column, this.sort.falling);
    for (const heading of this.head.cells) {
      const way = this.sort.falling ? "descending" : "ascending";
      if (heading.dataset.key === (column?.key ?? "")) setAttribute(heading, "aria-sort", way);
      else heading.removeAttribute("aria-sort");
    }
  });

  /** The page follows the pointer on the canvas. */
  #turnTo = whenChanged((/** @type {number | null} */ row) => {
    const place = row == null ? -1 : this.order.indexOf(row);
    if (place >= 0) this.pages.page = Math.floor(place / PAGE_ROWS);
  });

  /** @param {number | null} lit */
  #showPage(lit) {
    const rows = this.pages.of(this.order);
    const first = this.pages.page * PAGE_ROWS;
    setAttribute(this.table, "aria-rowcount", this.order.length + 1);
    setAttribute(this.head, "aria-rowindex", 1);
    fillChildren(
      this.body,
      rows,
      () => this.#newLine(),
      (line, row, i) => {
        setAttribute(line, "data-row", row);
        setAttribute(line, "aria-rowindex", first + i + 2);
        line.classList.toggle("lit", row === lit);
        setText(line.cells[0], String(row + 1));
        this.columns.forEach((column, k) => {
          const cell = line.cells[k + 1];
          column.fill(cell.firstChild, column.value(this.source, row), this.source);
          const control = cell.querySelector("input, select, button");
          if (control) setAttribute(control, "aria-label", `${column.label} of point ${row + 1}`);
        });
      },
    );
  }

  #newLine() {
    const line = h("tr", {}, h("th", { scope: "row" }));
    const send = (/** @type {any} */ request) => {
      const index = /** @type {number} */ (this.#rowOf(line));
      const { data, projection } = this.source.scene;
      const axes = [projection.across, projection.up];
      const place = axes.map((at) =>
        at === request.column ? request.value : cellOf(data, index, at),
      );
      const moves =
        axes.includes(request.column) && place.every((x) => x !== null && !Number.isNaN(x));
      if (this.store.send({ ...request, index }) && moves) reveal(this.store, place);
    };
    line.append(
      ...this.columns.map((column) => h("td", { "data-key": column.key }, column.create(send))),
    );
    return line;
  }
}

/** @type {BlockKind<Py.PointTable>} */
export function pointTable(app, first) {
  const table = new PointTable(app, first);
  return {
    element: table.element,
    update(block) {
      table.block = block;
    },
    point: () => table.render(), // called after every change of state
  };
}
