// The kinds of block in svm_core/render/blocks.py. Each makes an element and a function to update it.
import { chart } from "#js/sidebar/chart.js";
import { h, setAttribute, setField, setText, whenChanged } from "#js/dom.js";
import { typeset } from "#js/sidebar/maths.js";
import { slider } from "#js/controls/slider.js";

const PLAY_PAUSE = 450; // ms between steps at the start; a long run speeds up

/** Give `parent` one child for each item, and fill it. */
function fillChildren(parent, items, create, fill) {
  while (parent.children.length > items.length) parent.lastChild.remove();
  items.forEach((item, i) => fill(parent.children[i] ?? parent.appendChild(create()), item, i));
}

function player({ store }, first, target) {
  let [block, timer] = [first, null];
  const go = (value) =>
    store.send(target.option(block.option, Math.min(Math.max(value, 0), block.last)));
  const control = slider(store, (value) => target.option(block.option, value));
  const pause = () => (clearTimeout(timer), (timer = null), setText(play, "Play"));
  const tick = () => {
    if (block.value >= block.last) return pause();
    if (!store.state.pending.length) go(block.value + 1 + Math.floor(block.value / 60));
    timer = setTimeout(tick, PLAY_PAUSE / (1 + Math.min(5, block.value / 8)));
  };
  const start = () => {
    if (block.value >= block.last) go(0);
    timer = setTimeout(tick, PLAY_PAUSE / 2);
    setText(play, "Pause");
  };
  const button = (text, to) => h("button", { onclick: () => (pause(), go(to())) }, text);
  const now = () => target.pending(block.option) ?? block.value;
  const play = h(
    "button",
    { class: "primary", onclick: () => (timer ? pause() : start()) },
    "Play",
  );
  const buttons = [
    button("Rewind", () => 0),
    button("Back", () => now() - 1),
    play,
    button("Step", () => now() + 1),
  ];
  return {
    element: h(
      "div",
      { class: "blocks" },
      h("div", { class: "buttons" }, ...buttons),
      control.element,
    ),
    update: (next) => (
      (block = next),
      control.update({ meaning: next.label, low: 0, high: next.last, step: 1 }, now())
    ),
    dispose: pause,
  };
}

const KINDS = {
  Chart: chart,
  Player: player,
  Note() {
    const element = h("p");
    return {
      element,
      update: ({ text, tone }) => (setText(element, text), setAttribute(element, "class", tone)),
    };
  },
  Formula(app) {
    const element = h("div", { class: "tex" });
    const set = whenChanged((tex) => typeset(app, element, tex));
    return { element, update: ({ tex }) => set(tex) };
  },
  Facts() {
    const element = h("dl", { class: "facts" });
    const fill = (tile, [name, value]) => (
      setText(tile.firstChild, name),
      setText(tile.lastChild, value)
    );
    return {
      element,
      update: ({ rows }) => fillChildren(element, rows, () => h("div", {}, h("dt"), h("dd")), fill),
    };
  },
  Table({ store }) {
    const [head, body] = [h("tr"), h("tbody")];
    let points = null;
    body.addEventListener("pointerover", ({ target }) =>
      store.setLocal({ hover: points?.[target.closest("tr")?.sectionRowIndex] ?? null }),
    );
    body.addEventListener("pointerleave", () => store.setLocal({ hover: null }));
    return {
      element: h("table", {}, h("thead", {}, head), body),
      update(block) {
        points = block.points;
        fillChildren(head, block.header, () => h("th"), setText);
        fillChildren(
          body,
          block.rows,
          () => h("tr"),
          (row, cells) => fillChildren(row, cells, () => h("td"), setText),
        );
      },
      point: (hover) =>
        [...body.children].forEach((row, i) => row.classList.toggle("lit", points?.[i] === hover)),
    };
  },
  Progress() {
    const [text, bar] = [h("span"), h("progress")];
    return {
      element: h("label", { class: "progress" }, text, bar),
      update: ({ label, share }) => (setText(text, label), (bar.value = share)),
    };
  },
  Slider({ store }, { option }, target) {
    const { element, update } = slider(store, (value) => target.option(option, value));
    return {
      element,
      update: (block) =>
        update({ ...block, meaning: block.label }, target.pending(option) ?? block.value),
    };
  },
  Toggle({ store }, { option }, target) {
    const [box, text] = [
      h("input", {
        type: "checkbox",
        onchange: () => store.send(target.option(option, box.checked)),
      }),
      h("span"),
    ];
    const update = ({ label, value }) => (
      setText(text, label),
      (box.checked = target.pending(option) ?? value)
    );
    return { element: h("label", { class: "toggle" }, box, text), update };
  },
  Select({ store }, { option }, target) {
    let choices = [];
    const [text, list] = [
      h("span"),
      h("select", {
        onchange: () => store.send(target.option(option, choices[list.selectedIndex][0])),
      }),
    ];
    const update = (block) => {
      choices = block.choices;
      setText(text, block.label);
      setAttribute(list, "aria-label", block.label);
      fillChildren(
        list,
        choices,
        () => h("option"),
        (entry, choice) => setText(entry, choice[1]),
      );
      const index = choices.findIndex(
        ([value]) => value === (target.pending(option) ?? block.value),
      );
      if (list.selectedIndex !== index) list.selectedIndex = index;
    };
    return { element: h("label", { class: "select" }, text, list), update };
  },
  Field({ store }, { option }, target) {
    const text = h("span");
    const input = h("input", {
      type: "text",
      maxlength: 200,
      autocomplete: "off",
      oninput: () => (input.dataset.typing = "yes"),
      onblur: () => delete input.dataset.typing,
      onchange() {
        delete input.dataset.typing;
        store.send(target.act(option, input.value));
      },
    });
    function update({ label, value }) {
      setText(text, label);
      setField(input, value);
    }
    return { element: h("label", { class: "select" }, text, input), update };
  },
  TestFileButton({ store }) {
    const button = h("button", { onclick: () => store.emit("pick-file", { test: true }) });
    return {
      element: h("div", { class: "buttons" }, button),
      update: ({ label }) => setText(button, label),
    };
  },
  Buttons({ store }, _, target) {
    const element = h("div", { class: "buttons" });
    const create = () =>
      h("button", { onclick: (event) => store.send(target.act(event.currentTarget.value)) });
    const fill = (button, [action, text]) => (
      setAttribute(button, "value", action),
      setText(button, text)
    );
    return { element, update: ({ actions }) => fillChildren(element, actions, create, fill) };
  },
};

/** Keeps a container in step with a list of blocks, reusing their elements. */
export class BlockList {
  #items = [];

  constructor(app, container) {
    Object.assign(this, { app, container });
  }

  /** `target` has the owner's name, and turns an option or an action into a request. */
  update(blocks, target) {
    const spare = [...this.#items];
    this.#items = blocks.map((block) => {
      const key = [target.name, block.kind, block.option, block.x?.log, block.y?.log].join();
      const at = spare.findIndex((item) => item.key === key);
      return at < 0
        ? { key, ...KINDS[block.kind](this.app, block, target) }
        : spare.splice(at, 1)[0];
    });
    for (const item of spare) (item.element.remove(), item.dispose?.());
    this.#items.forEach(({ element, update }, i) => {
      if (this.container.children[i] !== element)
        this.container.insertBefore(element, this.container.children[i]);
      update(blocks[i]);
      element.toggleAttribute("data-stale", Boolean(blocks[i].stale));
    });
  }

  point(hover) {
    for (const item of this.#items) item.point?.(hover);
  }
}
