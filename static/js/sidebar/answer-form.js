// The worksheet's form. Each keystroke goes into the scene's options, so a reload loses nothing.
import { fillChildren, h, setAttribute, setField, setText } from "#js/dom.js";

/** @type {BlockKind<Py.AnswerForm>} */
export function answerForm({ store }, first, owner) {
  let block = first;
  /** @type {(name: string) => string} */
  const written = (name) => String(store.state.scene.options[`${owner.name}.${name}`] ?? "");
  const marked = () =>
    written("marked")
      .match(/\d+/g)
      ?.map((number) => Number(number) - 1) ?? [];

  /** A verdict is of the answer that was checked, so any change takes it away. @param {object} values */
  function write(values) {
    const entries = Object.entries({ checked: null, ...values });
    const named = entries.map(([name, value]) => [`${owner.name}.${name}`, value || null]);
    store.send({ op: "options", values: Object.fromEntries(named) });
  }

  /** @type {(row: number, isMarked: boolean) => {marked: string}} */
  function marking(row, isMarked) {
    /** @type {number[]} */
    const rows = block.points.filter((/** @type {number} */ each) =>
      each === row ? isMarked : marked().includes(each),
    );
    return { marked: rows.map((each) => each + 1).join() };
  }

  /** @param {(input: HTMLInputElement) => object} more what else a keystroke sets */
  function textField(more = () => ({})) {
    const input = h("input", {
      type: "text",
      maxlength: 60,
      autocomplete: "off",
      autocapitalize: "off",
    });
    input.addEventListener("input", () => write({ [input.name]: input.value, ...more(input) }));
    return input;
  }

  /** @type {(input: HTMLInputElement, option: string) => void} */
  function fillField(input, option) {
    setAttribute(input, "name", option);
    setField(input, written(option));
  }

  const [head, body] = [h("tr"), h("tbody")];
  /** @type {(element: Element) => number} */
  const rowOf = (element) => block.points[element.closest("tr")?.sectionRowIndex ?? -1];

  function newLine() {
    const box = h("input", { type: "checkbox" });
    box.addEventListener("change", () => write(marking(rowOf(box), box.checked)));
    const alpha = textField((input) =>
      /[1-9¼-¾⅐-⅞]/.test(input.value) ? marking(rowOf(input), true) : {},
    );
    const words = block.header.map((/** @type {string} */ _, /** @type {number} */ i) =>
      i ? h("td") : h("th", { scope: "row" }),
    );
    const controls = block.with_alpha ? [h("label", {}, box), alpha] : [h("label", {}, box)];
    return h("tr", {}, ...words, ...controls.map((control) => h("td", {}, control)));
  }

  /** @type {(line: any, words: string[], index: number) => void} */
  function fillLine(line, words, index) {
    const row = block.points[index];
    const [box, alpha] = line.querySelectorAll("input");
    for (const [i, text] of words.entries()) setText(line.cells[i], text);
    line.classList.toggle("faulty", block.faulty.includes(row));
    box.checked = marked().includes(row);
    setAttribute(box, "aria-label", `Point ${row + 1} is a support vector`);
    if (!alpha) return;
    fillField(alpha, `alpha${row + 1}`);
    setAttribute(alpha, "aria-label", `α of point ${row + 1}`);
    setAttribute(alpha, "placeholder", box.checked ? "" : "0");
  }

  const pointAt = (/** @type {any} */ { target }) =>
    store.setLocal({ hover: rowOf(target) ?? null });
  for (const name of ["pointerover", "focusin"]) body.addEventListener(name, pointAt);
  for (const name of ["pointerleave", "focusout"])
    body.addEventListener(name, () => store.setLocal({ hover: null }));

  const fields = h("div", { class: "answers" });
  const verdict = h("div", { class: "verdict", role: "status" });
  function onsubmit(/** @type {Event} */ event) {
    event.preventDefault();
    write({ checked: true });
  }
  const table = h("table", { "aria-label": "Your support vectors" }, h("thead", {}, head), body);
  const check = h("div", { class: "buttons" }, h("button", { class: "primary" }, "Check"));
  const element = h(
    "form",
    { class: "blocks answer-form", onsubmit },
    h("div", { class: "table sheet" }, table),
    fields,
    check,
    verdict,
  );

  // While this is set, a tap on the canvas marks a point, and edits none.
  const picker = (/** @type {number} */ row) => write(marking(row, !marked().includes(row)));
  store.setLocal({ picker });

  return {
    element,
    update(next) {
      const isNews = next.verdict.join() !== block.verdict.join();
      if (next.revealed && !block.revealed) {
        requestAnimationFrame(() => element.nextElementSibling?.scrollIntoView({ block: "start" }));
      }
      block = next;
      const header = [...block.header, "Support vector", ...(block.with_alpha ? ["α"] : [])];
      if (head.textContent !== header.join("")) body.replaceChildren();
      fillChildren(head, header, () => h("th", { scope: "col" }), setText);
      fillChildren(verdict, block.verdict, () => h("p"), setText);
      setAttribute(verdict, "data-tone", block.tone);
      if (isNews && block.verdict.length) verdict.scrollIntoView({ block: "nearest" });
    },
    point(hover) {
      fillChildren(body, block.rows, newLine, fillLine);
      fillChildren(
        fields,
        block.fields,
        () => h("label", {}, h("span"), textField()),
        (label, /** @type {any} */ [option, text]) => {
          setText(label.firstChild, text);
          fillField(label.lastChild, option);
        },
      );
      for (const line of body.rows) line.classList.toggle("lit", rowOf(line) === hover);
    },
    dispose() {
      if (store.local.picker === picker) store.setLocal({ picker: null });
    },
  };
}
