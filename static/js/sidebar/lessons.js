// The menu of lessons, and the open lesson's card.
import { fillChildren, h, setAttribute, setText, show, whenChanged } from "#js/dom.js";
import { FIRST_TOOL } from "#js/plot/editing.js";
import { BlockList } from "#js/sidebar/blocks.js";

/** A presenter's clicker sends these. @type {Record<string, number>} */
const CLICKER = { PageUp: -1, PageDown: 1 };
const REVEALED = 0; // the answer, with no choice made

/**
 * @param {App} app
 * @returns {(lesson: Py.LessonCard | null) => void} what shows the server's card
 */
export function attachLessons(app) {
  const { store, spec, part, keys } = app;
  /** @type {{slug: string, title: string, summary: string}[]} */
  const lessons = spec.lessons;
  /** @type {(slug: string, way: number) => string | undefined} */
  const neighbour = (slug, way) =>
    lessons[lessons.findIndex((lesson) => lesson.slug === slug) + way]?.slug;
  /** @type {(slug: string, step?: {page: number} | {answer: number}) => void} */
  const open = (slug, step) => {
    store.send({ op: "lesson", slug, ...step });
  };

  part("lessons").append(
    ...lessons.map(({ slug, title, summary }, i) => {
      const text = [h("b", {}, `${i + 1}. ${title}`), h("small", {}, summary)];
      return h("button", { onclick: () => open(slug) }, ...text);
    }),
  );

  /**
   * The answer is one more stop, after the question. Turns count from the stop that was last asked
   * for, so that quick presses all count.
   * @type {(way: number) => boolean} whether there was a stop to go to
   */
  function turn(way) {
    const { lesson, pending } = store.state;
    const asked = pending.findLast((request) => request.op === "lesson");
    if (!lesson || (asked && asked.slug !== lesson.slug)) return true;
    const { page = 0, answer } = asked ?? { page: lesson.page, answer: lesson.chosen };
    const stop = (answer == null ? page : lesson.last + 1) + way;
    const slug = stop < 0 || stop > lesson.last + 1 ? neighbour(lesson.slug, way) : lesson.slug;
    if (!slug) return false;
    if (stop < 0 || stop === lesson.last + 1) open(slug, { answer: REVEALED });
    else open(slug, { page: slug === lesson.slug ? stop : 0 });
    return true;
  }
  part("back").addEventListener("click", () => turn(-1));
  part("next").addEventListener("click", () => turn(1) || store.send({ op: "leave" }));
  keys.addEventListener("keydown", (/** @type {any} */ event) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented);
    if (!(event.key in CLICKER && isPlain && store.state?.lesson)) return;
    event.preventDefault(); // or a slider with the focus would jump too
    turn(CLICKER[event.key]);
  });

  // Each step brings its own points, which an eraser left armed from the last would spoil.
  store.on("request", ({ op }) => {
    if (op !== "lesson" && op !== "leave") return;
    // The card is about to go, and the focus would go with it.
    if (op === "leave" && part("lesson").matches(":focus-within"))
      part("lessons").previousElementSibling.focus();
    const { tool } = store.local;
    store.setLocal({ tool: typeof tool === "string" ? FIRST_TOOL : tool, testing: false });
  });

  const text = new BlockList(app, part("lesson-text"));
  const owner = /** @type {BlockOwner} */ ({ name: "lesson" }); // its blocks only show
  const answer = (/** @type {any} */ event) =>
    open(store.state.lesson?.slug ?? "", { answer: Number(event.currentTarget.value) });
  const newChoice = () => h("button", { onclick: answer });

  const showStep = whenChanged(() => {
    if (!store.state.lesson) return;
    const { choices, chosen, answer: right, heading } = store.state.lesson;
    fillChildren(part("choices"), choices, newChoice, (button, choice, i) => {
      button.value = i + 1;
      button.className = i + 1 === right ? "right" : i + 1 === chosen ? "wrong" : "";
      setText(button, choice);
    });
    for (const id of ["lesson", "view", "controls", "pane"]) part(id).scrollTop = 0;
    const paragraphs = [...part("lesson-text").querySelectorAll("p")].map((p) => p.textContent);
    setText(part("spoken-pick"), [heading, ...paragraphs].join(". "));
  });

  return whenChanged((/** @type {Py.LessonCard | null} */ lesson) => {
    show(part("lesson"), lesson);
    text.update(lesson?.blocks ?? [], owner);
    showStep(lesson?.slug, lesson?.page, lesson?.chosen);
    if (!lesson) return;
    const { slug, page, last, chosen } = lesson;
    setText(part("lesson-title"), `${lesson.title} · ${page + 1} of ${last + 1}`);
    setText(part("lesson-heading"), lesson.heading);
    setText(part("source"), lesson.source);
    const onward = chosen == null ? "Show answer" : neighbour(slug, 1) ? "Next lesson" : "Finish";
    setText(part("next"), page < last ? "Next" : onward);
    part("next").classList.toggle("primary", page < last || chosen != null);
    setAttribute(part("back"), "aria-disabled", page === 0 && !neighbour(slug, -1));
  });
}
