// The blocks that set a view's options or call its actions.
import { slider } from "#js/controls/slider.js";
import { fillChildren, h, onTyped, setAttribute, setField, setText } from "#js/dom.js";

/**
 * What is typed and is no plain number goes to the server's parser, which may refuse it.
 * @type {(store: App["store"], owner: BlockOwner, option: string) => ReturnType<typeof slider>}
 */
export const optionSlider = (store, owner, option) =>
  slider(store, (value) =>
    typeof value === "number"
      ? owner.option(option, value)
      : { op: "typed-option", name: `${owner.name}.${option}`, text: value },
  );

/** @type {BlockKind<Py.Slider>} */
export function range({ store }, { option }, owner) {
  const { element, update } = optionSlider(store, owner, option);
  return {
    element,
    update: (block) =>
      update({ ...block, meaning: block.label }, owner.pending(option) ?? block.value),
  };
}

/** @type {BlockKind<Py.Toggle>} */
export function toggle({ store }, { option }, owner) {
  const [box, text] = [h("input", { type: "checkbox" }), h("span")];
  box.addEventListener("change", () => store.send(owner.option(option, box.checked)));
  return {
    element: h("label", { class: "toggle" }, box, text),
    update({ label, value }) {
      setText(text, label);
      box.checked = owner.pending(option) ?? value;
    },
  };
}

/**
 * Its tooltip has the chosen text in full, since the list may be too narrow for it.
 * @param {HTMLSelectElement} list
 * @param {string[]} texts
 * @param {number} chosen
 */
export function showChoices(list, texts, chosen) {
  fillChildren(list, texts, () => h("option"), setText);
  if (list.selectedIndex !== chosen) list.selectedIndex = chosen;
  setAttribute(list, "title", texts[chosen] ?? "");
}

/** @type {BlockKind<Py.Select>} */
export function select({ store }, { option }, owner) {
  /** @type {[value: unknown, text: string][]} */
  let choices = [];
  const [text, list] = [h("span"), h("select")];
  list.addEventListener("change", () =>
    store.send(owner.option(option, choices[list.selectedIndex][0])),
  );
  return {
    element: h("label", { class: "select" }, text, list),
    update(block) {
      choices = block.choices;
      setText(text, block.label);
      setAttribute(list, "aria-label", block.label);
      const chosen = owner.pending(option) ?? block.value;
      const texts = choices.map((choice) => choice[1]);
      const index = choices.findIndex(([value]) => value === chosen);
      showChoices(list, texts, index);
    },
  };
}

/** @type {BlockKind<Py.Field>} */
export function field({ store }, { option }, owner) {
  const text = h("span");
  const input = h("input", { type: "text", maxlength: 200, autocomplete: "off" });
  let accepted = "";
  /** How things stood when the field's text was sent. @type {{over: string, refusals: number}?} */
  let sent = null;
  onTyped(input, () => {
    sent = { over: accepted, refusals: store.local.refusals };
    store.send(owner.act(option, input.value));
  });
  /** A text that was refused stays, marked, to be mended. */
  function showText() {
    const refused = sent?.over === accepted && store.local.refusals > sent.refusals;
    if (!refused && (store.idle || sent?.over !== accepted)) sent = null;
    if (!sent) setField(input, accepted);
    setAttribute(input, "aria-invalid", refused);
  }
  return {
    element: h("label", { class: "select" }, text, input),
    update({ label, value, placeholder }) {
      setText(text, label);
      setAttribute(input, "placeholder", placeholder);
      accepted = value;
      showText();
    },
    point: showText,
  };
}

/** @type {BlockKind<Py.TestFileButton>} */
export function testFileButton({ store }) {
  const button = h("button", { onclick: () => store.emit("pick-file", { pick: "test" }) });
  return {
    element: h("div", { class: "buttons" }, button),
    update: ({ label }) => setText(button, label),
  };
}

/** @type {BlockKind<Py.Buttons>} */
export function buttons({ store }, _, owner) {
  const element = h("div", { class: "buttons" });
  const onclick = (/** @type {any} */ event) => store.send(owner.act(event.currentTarget.value));
  /** @type {(button: HTMLElement, action: string[]) => void} */
  function fill(button, [action, text]) {
    setAttribute(button, "value", action);
    setText(button, text);
  }
  return {
    element,
    update: ({ actions }) => fillChildren(element, actions, () => h("button", { onclick }), fill),
  };
}
