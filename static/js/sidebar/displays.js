// The blocks that only show something.
import { fillChildren, h, setAttribute, setText } from "#js/dom.js";

/** @type {BlockKind<Py.Note>} */
export function note() {
  const element = h("p");
  return {
    element,
    update({ text, tone }) {
      setText(element, text);
      setAttribute(element, "class", tone);
      setAttribute(element, "role", tone === "warning" ? "status" : "paragraph");
    },
  };
}

/**
 * @param {HTMLElement} list a <dl>
 * @param {string[][]} rows names and values
 */
export function showFacts(list, rows) {
  const tile = () => h("div", {}, h("dt"), h("dd"));
  fillChildren(list, rows, tile, ({ firstChild, lastChild }, [name, value]) => {
    setText(firstChild, name);
    setText(lastChild, value);
  });
}

/** @type {BlockKind<Py.Facts>} */
export function facts() {
  const element = h("dl", { class: "facts" });
  return { element, update: ({ rows }) => showFacts(element, rows) };
}

/** @type {BlockKind<Py.Table>} */
export function table({ store }) {
  const [head, body] = [h("tr"), h("tbody")];
  /** @type {Numbers | null} */
  let points = null;
  body.addEventListener("pointerover", (/** @type {any} */ { target }) =>
    store.setLocal({ hover: points?.[target.closest("tr")?.sectionRowIndex] ?? null }),
  );
  body.addEventListener("pointerleave", () => store.setLocal({ hover: null }));
  /** @type {(row: HTMLElement, cells: string[], tag?: string) => void} */
  const fillRow = (row, cells, tag = "td") => fillChildren(row, cells, () => h(tag), setText);
  return {
    // One that is too wide for its column scrolls, by keyboard too.
    element: h("div", { class: "table", tabindex: 0 }, h("table", {}, h("thead", {}, head), body)),
    update(block) {
      points = block.points;
      fillRow(head, block.header, "th");
      fillChildren(
        body,
        block.rows,
        () => h("tr"),
        (row, cells) => fillRow(row, cells),
      );
    },
    point(hover) {
      for (const row of body.rows)
        row.classList.toggle("lit", points?.[row.sectionRowIndex] === hover);
    },
  };
}

/** @type {BlockKind<Py.Progress>} */
export function progress() {
  const [text, bar] = [h("span"), h("progress")];
  return {
    element: h("label", { class: "progress" }, text, bar),
    update({ label, share }) {
      setText(text, label);
      bar.value = share;
    },
  };
}
