// Rewind, back, play and step through an option's values.
import { h, setText, whenChanged } from "#js/dom.js";
import { optionSlider } from "#js/sidebar/inputs.js";

const PLAY_PAUSE = 450; // ms between steps at the start; a long run speeds up

/** @type {BlockKind<Py.Player>} */
export function player({ store }, first, owner) {
  let block = first;
  let timer = 0;
  const now = () => owner.pending(block.option) ?? block.value;
  const go = (/** @type {number} */ step) =>
    store.send(owner.option(block.option, Math.min(Math.max(step, 0), block.last)));
  const control = optionSlider(store, owner, block.option);
  const play = h(
    "button",
    { class: "primary", onclick: () => (timer ? pause() : start()) },
    "Play",
  );

  function pause() {
    clearTimeout(timer);
    timer = 0;
    setText(play, "Play");
  }

  function tick() {
    if (block.value >= block.last) return pause();
    if (!store.state?.pending.length) go(block.value + 1 + Math.floor(block.value / 60));
    timer = setTimeout(tick, PLAY_PAUSE / (1 + Math.min(5, block.value / 8)));
  }

  function start() {
    if (block.value >= block.last) go(0);
    timer = setTimeout(tick, PLAY_PAUSE / 2);
    setText(play, "Pause");
  }

  /** @type {(text: string, step: () => number) => HTMLElement} */
  function jump(text, step) {
    const onclick = () => {
      pause();
      go(step());
    };
    return h("button", { onclick }, text);
  }

  const row = h(
    "div",
    { class: "buttons" },
    jump("Rewind", () => 0),
    jump("Back", () => now() - 1),
    play,
    jump("Step", () => now() + 1),
  );
  const pauseAtNewStep = whenChanged(pause);
  return {
    element: h("div", { class: "blocks" }, row, control.element),
    update(next) {
      block = next;
      pauseAtNewStep(String(store.state.scene.lesson), store.state.scene.options["lesson.answer"]);
      control.update({ meaning: next.label, low: 0, high: next.last, step: 1 }, now());
    },
    dispose: pause,
  };
}
