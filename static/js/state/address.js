// The scene lives in the address, so a reload, or another server, loses nothing.
//
// The server sends a link after each finished edit. Requests since then form a journal, which is
// stored when the page is left and played again when it returns.
import { enqueue } from "#js/state/channel.js";
import { show } from "#js/dom.js";

const MAX_LINK = 100_000; // characters; beyond it, mail and chat programs cut links short
const MAX_MESSAGE = 900_000;
const STORED = "stored"; // the address of a scene that only this tab's storage holds
const KEY = `svm-lab:${location.pathname}`;
const WRITE_PAUSE = 350; // ms; Safari allows 100 changes of address in 30 s

const hash = () => location.hash.slice(1);

function readStored() {
  try {
    const stored = JSON.parse(sessionStorage.getItem(KEY));
    return stored?.addresses.includes(hash()) ? stored : null;
  } catch {
    return null; // an embedded page may be denied storage
  }
}

/** Start from the address, and keep it up to date. */
export function followAddress({ store, part, spec }) {
  const notice = (text, error) => store.emit("notice", { text, error });
  const offerFile = () =>
    store.emit("notice", {
      text: "This scene is too large for a link. It survives a reload in this tab; to share it, save it as a file.",
      action: ["Save scene", () => store.send({ op: "export", kind: "scene" })],
    });
  const usable = (text) => {
    if (text === STORED)
      notice(
        "That scene was too large for a link, so it stayed in its own tab. Ask for its file.",
        true,
      );
    else if (text.length > MAX_MESSAGE) notice("This link is longer than any scene's.", true);
    else return true;
  };
  const stored = readStored();
  let [link, journal] = [stored?.link ?? hash(), []];
  // A short address such as #lesson=dual, or a damaged one, stays until something is edited.
  let [edited, inLesson, timer, writtenAt] = [Boolean(stored?.edited), null, null, -Infinity];
  // A reload asks for the address as it stood when it began, which we may rewrite before it ends.
  let addresses = [hash()];

  function save() {
    try {
      const requests = journal.map((entry) => entry.request);
      sessionStorage.setItem(
        KEY,
        JSON.stringify({
          addresses,
          edited,
          link: edited || hash() === STORED ? link : hash(),
          journal: requests,
        }),
      );
    } catch {
      if (link.length > MAX_LINK)
        notice(
          "The browser would not store this scene. Save it as a file before you reload.",
          true,
        );
    }
  }

  function write(method = "replaceState") {
    clearTimeout(timer);
    const wait = writtenAt + WRITE_PAUSE - performance.now();
    if (wait > 0 && method === "replaceState") return (timer = setTimeout(write, wait));
    writtenAt = performance.now();
    const large = link.length > MAX_LINK;
    history[method](null, "", `#${large ? STORED : link}`);
    addresses = method === "pushState" ? [hash()] : [...addresses.slice(-2), hash()];
    show(part("too-large"), large);
    if (large) save();
  }

  store.on("request", (entry) => {
    const { op } = entry.request;
    if (!spec.requests[op].quiet && op !== "start") edited = op !== "open";
    if (spec.requests[op].replayed) enqueue(journal, entry, spec.requests);
  });
  store.on("frame", (frame) => {
    // A lesson gets its own entry in the browser's history, so Back finds the points before it.
    const starts = Boolean(frame.lesson) && inLesson === false && edited;
    if ("lesson" in frame) inLesson = Boolean(frame.lesson);
    if ("saved" in frame) journal = journal.filter((entry) => entry.number > frame.ack);
    if (!frame.link) return;
    link = frame.link;
    if (edited || frame.file || link.length > MAX_LINK)
      write(starts ? "pushState" : "replaceState");
  });
  addEventListener("pagehide", save);
  addEventListener("hashchange", () => {
    clearTimeout(timer);
    addresses = [hash()];
    const target = hash() === STORED ? (readStored()?.link ?? STORED) : hash();
    if (usable(target)) store.send({ op: "open", link: target });
  });

  part("too-large").addEventListener("click", offerFile);
  part("copy").addEventListener("click", async () => {
    while (store.state.pending.length && !store.local.offline)
      await new Promise(requestAnimationFrame);
    if (link.length > MAX_LINK) return offerFile();
    write();
    const address = `${location.href.split("#")[0]}#${link}`;
    try {
      await navigator.clipboard.writeText(address);
      notice("Link copied.");
    } catch {
      prompt("Copy this link:", address); // the clipboard needs HTTPS, which a lecture hall may lack
    }
  });

  // Only a reload resumes. Opening the same address afresh means the scene that it names.
  const resumed =
    performance.getEntriesByType("navigation")[0]?.type !== "navigate" || hash() === STORED;
  if (!resumed) [link, edited] = [hash(), false];
  store.send({ op: "start", link: usable(link) ? link : "" });
  if (resumed && stored?.journal.length)
    [...stored.journal, { op: "settle" }].forEach((request) => store.send(request));
}
