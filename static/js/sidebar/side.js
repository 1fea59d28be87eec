// The right column: the open view or file, and the lesson.
import { BlockList } from "#js/sidebar/blocks.js";
import { h, setAttribute, setText, show, whenChanged } from "#js/dom.js";

const REDRAW_PAUSE = 90; // ms between redraws of the column during a drag; the canvas comes first

export function attachSide(app) {
  const { store, spec, part } = app;
  const viewTarget = (view) => ({
    name: view,
    option: (name, value) => ({ op: "options", values: { [`${view}.${name}`]: value } }),
    pending: (name) => store.state.options[`${view}.${name}`],
    act: (action, value) => ({ op: "act", view, action, value }),
  });
  const choose = (option, value) => ({ op: "choose", option, value });
  const fileTarget = { name: "file", option: choose, act: choose, pending: () => undefined };

  const tabs = Object.entries(spec.views).map(([view, title]) => {
    const toggle = () =>
      store.send({
        op: "view",
        view: store.state.scene.view === view && !store.state.file ? "" : view,
      });
    return h("button", { value: view, onclick: toggle }, title);
  });
  part("tabs").append(...tabs);
  part("close").addEventListener("click", () =>
    store.send(store.state.file ? { op: "forget-file" } : { op: "view", view: "" }),
  );

  const [panel, compare] = [
    new BlockList(app, part("blocks")),
    new BlockList(app, part("compare")),
  ];
  const showLesson = attachLessons(app);
  const showPanel = whenChanged((view, file) => {
    show(part("view"), view || file);
    setText(part("view-title"), file ? "Your file" : (spec.views[view?.slug] ?? ""));
    panel.update(file ?? view?.blocks ?? [], file ? fileTarget : viewTarget(view?.slug));
  });
  const showCompare = whenChanged((section) =>
    compare.update(section?.blocks ?? [], viewTarget("compare")),
  );

  let [drawnAt, timer] = [0, null];
  store.renderers.push((state) => {
    for (const tab of tabs)
      setAttribute(tab, "aria-pressed", !state.file && tab.value === state.scene.view);
    const wait = drawnAt + REDRAW_PAUSE - performance.now();
    if (wait > 0) {
      timer ??= setTimeout(() => ((timer = null), store.refresh()), wait);
      return;
    }
    if (state.pending.some((request) => request.live)) drawnAt = performance.now();
    show(part("side"), state.view || state.file || state.lesson);
    // Also once the server has answered, so that a control it overruled takes the server's value.
    showPanel(state.view, state.file, !state.pending.length, state.refusals);
    showCompare(state.compare, state.refusals);
    showLesson(state.lesson);
    panel.point(state.hover);
  });
}

function attachLessons(app) {
  const { store, spec, part } = app;
  const open = (slug, more = {}) => store.send({ op: "lesson", slug, ...more });
  part("lessons").append(
    ...spec.lessons.map(([slug, title, summary], i) =>
      h(
        "button",
        { onclick: () => open(slug) },
        h("b", {}, `${i + 1}. ${title}`),
        h("small", {}, summary),
      ),
    ),
  );
  const following = (slug) =>
    spec.lessons[spec.lessons.findIndex((lesson) => lesson[0] === slug) + 1]?.[0];
  const turn = (way) => {
    const { slug, page, last } = store.state.lesson;
    if (page + way <= last) open(slug, { page: Math.max(0, page + way) });
    else store.send(following(slug) ? { op: "lesson", slug: following(slug) } : { op: "leave" });
  };
  part("back").addEventListener("click", () => turn(-1));
  part("next").addEventListener("click", () => turn(1));

  const text = new BlockList(app, part("lesson-text"));
  const showChoices = whenChanged((slug, page, chosen) => {
    const { choices, answer } = store.state.lesson;
    const button = (choice, i) => {
      const verdict = i + 1 === answer ? "right" : i + 1 === chosen ? "wrong" : null;
      return h("button", { class: verdict, onclick: () => open(slug, { answer: i + 1 }) }, choice);
    };
    part("choices").replaceChildren(...choices.map(button));
    part("side").scrollTop = 0;
  });
  return whenChanged((lesson) => {
    show(part("lesson"), lesson);
    if (!lesson) return;
    const { slug, page, last } = lesson;
    setText(part("lesson-title"), `${lesson.title} · ${page + 1} of ${last + 1}`);
    setText(part("lesson-heading"), lesson.heading);
    setText(part("source"), lesson.source);
    setText(part("next"), page < last ? "Next" : following(slug) ? "Next lesson" : "Finish");
    part("next").classList.toggle("primary", page < last || lesson.chosen != null);
    part("back").toggleAttribute("disabled", page === 0);
    text.update(lesson.blocks, { name: "lesson" });
    showChoices(slug, page, lesson.chosen);
  });
}
