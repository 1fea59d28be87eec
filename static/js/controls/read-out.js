// The figures and the verdict below the canvas, and what a screen reader hears.
import { setAttribute, setText, show } from "#js/dom.js";
import { showFacts } from "#js/sidebar/displays.js";

const SPEAKING_PAUSE = 600; // ms for which a result must stand before it is read aloud
const HOOKS = /** @type {const} */ ([
  "points",
  "support",
  "model",
  "classes",
  "features",
  "errors",
  "test_points",
  "test_errors",
]);
const AWAY = "Offline. Your points are kept, and the page will come back by itself.";

/** @param {Points} points */
const trainingCount = ({ test }) => test.filter((held) => !held).length.toLocaleString("en");

/** @param {State} state */
function sentenceOf({ offline, status }) {
  if (offline) return AWAY;
  const facts = status.facts.map((/** @type {string[]} */ [name, value]) => `${name}: ${value}.`);
  return [status.message, ...facts].join(" ");
}

/** @param {App} app */
export function attachReadOut({ store, part }) {
  const element = part("status");
  let fits = 0;
  /** @type {unknown[]} */
  let lastDrawn = [];
  let handMoves = false;
  let [unspoken, timer] = ["", 0];

  part("show-details").addEventListener("click", () => {
    show(part("details"), part("details").hidden);
    setAttribute(part("show-details"), "aria-expanded", !part("details").hidden);
    store.refresh();
  });

  // A longer message takes more room, but never while the hand is on the plot that it would shrink.
  store.on("request", ({ op, live = false }) => {
    if (op === "resize" || live === handMoves) return;
    handMoves = live;
    for (const held of ["above", "legends", "status"].map(part)) {
      held.style.height = live ? `${held.getBoundingClientRect().height}px` : "";
      held.toggleAttribute("data-held", live);
    }
  });

  /** @param {string} sentence empty while the result is not settled */
  function speakSoon(sentence) {
    if (sentence === unspoken) return;
    unspoken = sentence;
    clearTimeout(timer);
    if (sentence) timer = setTimeout(() => setText(part("spoken"), sentence), SPEAKING_PAUSE);
  }

  store.renderers.push((state) => {
    const { status, offline } = state;
    const drawn = [state.field, state.flags, state.confirmed.points];
    if (drawn.some((section, i) => section !== lastDrawn[i])) [fits, lastDrawn] = [fits + 1, drawn];
    const answered = store.idle ? status.state : "solving";
    setAttribute(element, "data-state", offline ? "offline" : answered);
    setAttribute(element, "data-tone", offline ? "offline" : status.tone);
    setAttribute(element, "data-frame", fits);
    for (const name of HOOKS) setAttribute(element, `data-${name.replace("_", "-")}`, status[name]);
    // Offline, the figures are of a scene that the edits since have left behind.
    const isStale = offline && state.pending.length > 0;
    showFacts(part("facts"), isStale ? [["Points", trainingCount(state.points)]] : status.facts);
    if (!part("details").hidden) showFacts(part("details"), status.details);
    setText(part("message"), offline ? AWAY : status.message);

    const settled = offline || !(handMoves || answered === "solving");
    speakSoon(settled ? sentenceOf(state) : "");
  });
}
