// The table of points. It reads the scene that the browser holds, and shows a page of it at a time,
// so that it is a plain table to a screen reader and costs the same at any size.
import { fillChildren, h, setAttribute, setText, show, whenChanged } from "#js/dom.js";
import { dataColumns, solutionColumns, sortedRows } from "#js/sidebar/point-columns.js";
import { newRowForm } from "#js/sidebar/point-form.js";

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
  page = 0;
  /** Of the data's columns; null shows the solution. @type {number | null} */
  firstColumn = null;
  head = h("tr");
  body = h("tbody");
  table = h("table", { "aria-label": "Points" }, h("thead", {}, this.head), this.body);
  chooser = h("select", { "aria-label": "Columns" });
  range = h("span");
  turners = [-1, 1].map((way) => {
    const label = way < 0 ? "Previous rows" : "Next rows";
    const onclick = () => this.#change({ page: this.page + way });
    return h("button", { "aria-label": label, title: label, onclick }, way < 0 ? "‹" : "›");
  });

  constructor(/** @type {App} */ app, /** @type {any} */ block) {
    this.store = app.store;
    this.block = block;
    this.source = { scene: app.store.state.scene, spec: app.spec, block, values: null };
    this.form = newRowForm(app, () => {
      this.sort = { key: "", falling: false };
      this.#change({ page: Infinity });
    });
    this.pager = h("span", { class: "pager" }, this.turners[0], this.range, this.turners[1]);
    this.element = h(
      "div",
      { class: "blocks point-table" },
      h("div", { class: "table-bar" }, this.chooser, this.pager),
      h("div", { class: "table sheet" }, this.table),
      this.form.element,
    );
    this.chooser.addEventListener("change", () => {
      const index = this.chooser.selectedIndex;
      this.#change({ firstColumn: index ? (index - 1) * PAGE_COLUMNS : null });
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

  /** @param {Partial<PointTable>} values */
  #change(values) {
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
    const place = PAGE_ROWS * this.page + target.closest("tr").sectionRowIndex + ROW_STEPS[key];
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

    const names = scene.data.column_names;
    if ((this.firstColumn ?? 0) >= names.length) this.firstColumn = 0;
    this.#showColumns(JSON.stringify([names, scene.projection, this.block.task, this.firstColumn]));
    const focused = this.body.querySelector(":focus");
    // Rows stay where they are under a dragging or a typing hand.
    if (count !== this.order.length || (state.held == null && !focused))
      this.#sortRows(scene.data, this.block, values, this.sort, this.columns);
    if (!focused?.dataset.typing) this.#turnTo(state.held ?? state.hover);
    this.#showPage(state.held ?? state.hover);
    this.form.update(scene, this.block.task);
  }

  #showColumns = whenChanged(() => {
    /** @type {string[]} */
    const names = this.source.scene.data.column_names;
    const groups = Array.from({ length: Math.ceil(names.length / PAGE_COLUMNS) }, (_, i) =>
      [...names.keys()].slice(i * PAGE_COLUMNS, (i + 1) * PAGE_COLUMNS),
    );
    const group = this.firstColumn === null ? -1 : this.firstColumn / PAGE_COLUMNS;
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
    if (place >= 0) this.page = Math.floor(place / PAGE_ROWS);
  });

  /** @param {number | null} lit */
  #showPage(lit) {
    const count = this.order.length;
    const last = Math.max(0, Math.ceil(count / PAGE_ROWS) - 1);
    this.page = Math.min(Math.max(0, this.page), last);
    const first = this.page * PAGE_ROWS;
    const rows = this.order.slice(first, first + PAGE_ROWS);
    const [from, to, total] = [first + 1, first + rows.length, count].map((n) =>
      n.toLocaleString("en"),
    );
    show(this.pager, last > 0);
    setText(this.range, `${from}–${to} of ${total}`);
    setAttribute(this.turners[0], "aria-disabled", this.page === 0);
    setAttribute(this.turners[1], "aria-disabled", this.page === last);
    setAttribute(this.table, "aria-rowcount", count + 1);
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
    const send = (/** @type {LabRequest} */ request) =>
      this.store.send({ ...request, index: this.#rowOf(line) });
    line.append(
      ...this.columns.map((column) => h("td", { "data-key": column.key }, column.create(send))),
    );
    return line;
  }
}

/** @type {BlockKind} */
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
