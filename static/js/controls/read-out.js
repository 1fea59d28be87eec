// The figures and the verdict below the canvas, the caption on it, and what a screen reader hears.
import { setAttribute, setText, show, whenChanged } from "#js/dom.js";
import { showFacts } from "#js/sidebar/displays.js";

const SPEAKING_PAUSE = 600; // ms for which a result must stand before it is read aloud
const HOOKS = [
  "points",
  "support",
  "model",
  "classes",
  "features",
  "errors",
  "test_points",
  "test_errors",
];
const AWAY = "Offline. Your points are kept, and the page will come back by itself.";
const IS_HANDHELD = matchMedia("(pointer: coarse), (width < 700px)").matches;
const FIRST_HINT = IS_HANDHELD
  ? "Tap to add a point; drag to move."
  : "Click to add a point. Drag one to move it.";
/** For the tools whose buttons are out of sight. @type {Record<string, string>} */
const TOOL_HINTS = {
  weigh: "Click a point to double its weight, or drag it up or down.",
  anchor: "Click the point that the slice should pass through.",
};

/** @param {State} state */
function captionOf({ offline, tool, testing, view, lesson, edited, scene, status }) {
  if (offline) return "Offline: reconnecting…";
  if (tool in TOOL_HINTS) return TOOL_HINTS[tool];
  if (testing && typeof tool === "number") return "Clicks add test points.";
  const isPlain = scene.data.column_names.length === 2 && !scene.options["page.mode"];
  const isNew = isPlain && !edited && !lesson && !view;
  if (!isNew) return view?.caption ?? "";
  const hasOtherClass = status.classes === 2 && !IS_HANDHELD;
  return hasOtherClass ? `${FIRST_HINT} Right-click for the other class.` : FIRST_HINT;
}

/** @param {State} state */
function sentenceOf({ offline, status }) {
  if (offline) return AWAY;
  const facts = status.facts.map((/** @type {string[]} */ [name, value]) => `${name}: ${value}.`);
  return [status.message, ...facts].join(" ");
}

/** @param {App} app @param {import("#js/plot/canvas.js").Canvas} canvas */
export function attachReadOut({ store, part }, canvas) {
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
    element.style.height = live ? `${element.getBoundingClientRect().height}px` : "";
    element.toggleAttribute("data-held", live);
  });

  /** @param {string} sentence empty while the result is not settled */
  function speakSoon(sentence) {
    if (sentence === unspoken) return;
    unspoken = sentence;
    clearTimeout(timer);
    if (sentence) timer = setTimeout(() => setText(part("spoken"), sentence), SPEAKING_PAUSE);
  }

  /** The first hint gives way to a point, which a link may have put anywhere. */
  const showCaption = whenChanged(
    /** @type {(caption: string, box: number[], places: unknown) => void} */
    (caption) => {
      setText(part("caption"), caption);
      show(part("caption"), caption);
      if (caption.startsWith(FIRST_HINT))
        show(part("caption"), !canvas.hasPointUnder(part("caption")));
    },
  );

  store.renderers.push((state) => {
    const { status, offline } = state;
    const drawn = [state.field, state.flags, state.confirmed.points];
    if (drawn.some((section, i) => section !== lastDrawn[i])) [fits, lastDrawn] = [fits + 1, drawn];
    const answered = store.idle ? status.state : "solving";
    setAttribute(element, "data-state", offline ? "offline" : answered);
    setAttribute(element, "data-tone", offline ? "offline" : status.tone);
    setAttribute(element, "data-frame", fits);
    for (const name of HOOKS) setAttribute(element, `data-${name.replace("_", "-")}`, status[name]);
    showFacts(part("facts"), status.facts);
    if (!part("details").hidden) showFacts(part("details"), status.details);
    setText(part("message"), offline ? AWAY : status.message);

    showCaption(captionOf(state), canvas.box, state.points.X);
    const settled = offline || !(handMoves || answered === "solving");
    speakSoon(settled ? sentenceOf(state) : "");
  });
}
