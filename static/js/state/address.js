// The address names the scene, and Back and Forward bring back the scenes of this tab.
import { show } from "#js/dom.js";
import { traitsOf } from "#js/state/journal.js";
import { fragmentOf } from "#js/state/link.js";
import { freshName } from "#js/state/storage.js";
import { Tab } from "#js/state/tab.js";

const MAX_MESSAGE = 900_000; // characters
const STORED = "stored"; // the address of a scene that only its own tab holds
const WRITE_PAUSE = 350; // ms; Safari allows 100 changes of address in 30 s

const fragment = () => location.hash.slice(1);

/** Why the address cannot be opened, if that can be told here. */
function faultOfAddress() {
  if (fragment() === STORED) {
    return (
      "That scene stayed in its own tab, since it holds a file's rows or is too large for a link. " +
      "Its owner can send it with Copy link or Save."
    );
  }
  return fragment().length > MAX_MESSAGE ? "This link is longer than any scene's." : null;
}

/**
 * Start from this tab's work or else from the address, and keep the address up to date.
 * @param {App} app
 */
export async function followAddress(app) {
  const { store, spec, part } = app;
  const tab = new Tab(app);
  const resumed = await tab.resume();
  const { place } = tab.note;
  const stamp = () => ({ slot: tab.slot, entry: place.entry });
  let written = fragment();
  /** @type {Scene | null} */
  let linked = null;
  let timer = 0;
  let handMoves = false;
  if (!resumed) place.firstLink = faultOfAddress() ? "" : fragment();
  store.firstLink = place.firstLink ?? "";

  /** @param {"start" | "open"} op */
  function openAddress(op) {
    const fault = faultOfAddress();
    if (fault) store.emit("notice", { text: fault, error: true });
    else if (store.local.offline) {
      store.emit("notice", { text: "That link opens when the server is back.", untilOnline: true });
    }
    if (!fault || op === "start") store.enter({ op, link: fault ? "" : fragment() });
  }

  /** @param {string} entry of the Back list */
  function moveTo(entry) {
    const from = place.entry;
    place.entry = entry;
    store.enter({ op: "revisit", from, to: entry });
  }

  function arrive() {
    const entry = history.state?.entry ?? (fragment() === written ? place.entry : freshName());
    if (entry !== place.entry) {
      const known = store.work.forecast?.timeline.visited.some((visit) => visit.entry === entry);
      // A short address such as #lesson=dual, or a damaged one, stays until something is edited.
      place.edited = Boolean(known) && /^(scene=|stored$)/.test(fragment());
      moveTo(entry);
      if (!known) openAddress("open");
      [written, linked] = [fragment(), null];
    }
    history.replaceState(stamp(), "");
  }

  async function write() {
    const { scene } = store.state;
    const { entry } = place;
    linked = scene;
    // An address stays in the browser's history, and may be synced to other devices.
    const link = scene.private ? null : await fragmentOf(scene);
    if (entry === place.entry) {
      show(part("too-large"), !link && !scene.private);
      if (place.edited) history.replaceState(stamp(), "", `#${link ?? STORED}`);
      written = fragment();
      tab.writeNote();
    }
    timer = setTimeout(() => {
      timer = 0;
      writeSoon();
    }, WRITE_PAUSE);
  }

  function writeSoon() {
    const steady = store.local.offline ? store.state : store.idle;
    if (timer || handMoves || !steady || store.state.scene === linked) return;
    timer = -1;
    write();
  }

  store.on("request", (/** @type {LabRequest} */ request) => {
    if (request.op !== "resize") handMoves = Boolean(request.live);
    // A lesson gets its own entry in the Back list, so Back finds the points before it.
    if (request.op === "lesson" && store.state && !store.state.scene.lesson) {
      moveTo(freshName());
      history.pushState(stamp(), "");
    }
    const opens = ["start", "open", "revisit"].includes(request.op);
    place.edited ||= !(opens || traitsOf(spec, request).quiet);
  });
  store.renderers.push(writeSoon);
  addEventListener("popstate", arrive);

  if (!resumed) {
    openAddress("start");
    history.replaceState(stamp(), "");
  } else arrive();
}
