// The pinned fits, a row each: draw it, use its settings, or remove it.
import { fillChildren, h, setAttribute, setText, show, whenChanged } from "#js/dom.js";
import { lineStyle } from "#js/plot/field.js";
import { swatch } from "#js/plot/legend.js";

/** @type {BlockKind<Py.PinTable>} */
export function pinTable({ store, spec }) {
  const [head, table] = [h("tr"), h("table")];
  const bodies = h("tbody");
  table.append(h("thead", {}, head), bodies);
  const save = h(
    "button",
    { onclick: () => store.send({ op: "export", kind: "pins" }) },
    "Save as CSV",
  );
  /** @type {WeakMap<Element, (row: Py.PinRow, index: number) => void>} */
  const fillers = new WeakMap();

  function newRow() {
    let [index, drawn] = [0, false];
    const [letter, sample] = [h("b"), h("span")];
    const [label, remark] = [h("span"), h("small")];
    const draw = h(
      "button",
      { class: "pin-letter", onclick: () => store.send({ op: "draw-pin", index, drawn: !drawn }) },
      letter,
      sample,
    );
    const recall = h("button", { class: "pin-fit" }, label, remark);
    recall.addEventListener("click", () => {
      const values = store.state.scene.pins[index]?.figures?.settings;
      if (values) store.send({ op: "set", values });
    });
    const remove = h(
      "button",
      { class: "pin-remove", onclick: () => store.send({ op: "unpin", index }) },
      "×",
    );
    const [before, after] = [[h("td", {}, draw), h("td", {}, recall)], h("td", {}, remove)];
    const element = h("tr");
    const showLook = whenChanged((/** @type {number | null} */ look) => {
      const line =
        look === null
          ? []
          : [swatch({ glyph: "Line", data: {}, style: lineStyle(spec.pins[look]) })];
      sample.replaceChildren(...line);
    });
    const makeCells = whenChanged((/** @type {number} */ count) =>
      element.replaceChildren(...before, ...Array.from({ length: count }, () => h("td")), after),
    );
    fillers.set(element, (row, at) => {
      [index, drawn] = [at, row.look !== null];
      makeCells(row.cells.length);
      for (const [i, text] of row.cells.entries())
        setText(element.children[before.length + i], text);
      setText(letter, row.letter);
      showLook(row.look);
      setAttribute(draw, "aria-pressed", drawn);
      setAttribute(draw, "aria-label", `Draw pinned fit ${row.letter}`);
      setText(label, row.label);
      setText(remark, row.remark);
      show(remark, row.remark);
      recall.disabled = !row.can_recall;
      setAttribute(recall, "title", row.can_recall ? "Use these settings" : "");
      setAttribute(element, "aria-current", row.current);
      setAttribute(remove, "aria-label", `Remove pinned fit ${row.letter}`);
    });
    return element;
  }

  return {
    element: h(
      "div",
      { class: "pins" },
      h("div", { class: "table" }, table),
      h("div", { class: "buttons" }, save),
    ),
    update({ header, rows }) {
      fillChildren(head, ["", "Pinned fit", ...header, ""], () => h("th"), setText);
      fillChildren(bodies, rows, newRow, (element, row, i) => fillers.get(element)?.(row, i));
    },
  };
}
