// Keeps the work through a reload. The history goes to IndexedDB a moment after it changes. A page
// may be gone before that, so the requests since then go to session storage, which writes at once.
import { bytesHeld } from "#js/state/history.js";
import { supersedes, traitsOf } from "#js/state/journal.js";
import { freshName, storage } from "#js/state/storage.js";

const PREFIX = "svm-lab ";
const MAX_NOTES = 50; // each address that is opened in a tab leaves one
const SAVE_PAUSE = 300; // ms
const KEPT_LOCAL = /** @type {const} */ (["tool", "snap", "testing", "edited"]);

/**
 * What session storage holds.
 * @typedef {object} Note
 * @property {string | null} record the key of the history in IndexedDB
 * @property {boolean} released whether the page that wrote that record is gone
 * @property {boolean} touched whether the visitor has done anything
 * @property {number} writtenAt
 * @property {string} address its end
 * @property {string} [reloadedAt] a reload asks for the address as it stood when that began
 * @property {Entry[]} log
 * @property {Partial<Local>} local
 * @property {{entry: string, edited: boolean, firstLink?: string}} place in the Back list; address.js keeps it
 */

/** @returns {Record<string, Note>} this tab's, by slot */
function readNotes() {
  try {
    const ours = Object.entries(sessionStorage).filter(([key]) => key.startsWith(PREFIX));
    return Object.fromEntries(ours.map(([key, text]) => [key, JSON.parse(text)]));
  } catch {
    return {}; // the first write will say so
  }
}

/** The end of a link is a checksum of its scene. */
const endOfAddress = () => location.href.slice(-64);

/** Which of this tab's notes is this page's. An address that is opened afresh starts new work. */
function slotOfThisPage() {
  if (history.state?.slot) return history.state.slot;
  const frames = Array.from({ length: parent.length }, (_, i) => parent[i]);
  const position = `${PREFIX}${window === parent ? "top" : frames.indexOf(window)} `;
  // A reload that failed, with the server away, wipes history.state. Only the address is left.
  const [latest] = Object.entries(readNotes())
    .filter(([slot, note]) => slot.startsWith(position) && note.touched)
    .filter(([, note]) => [note.address, note.reloadedAt].includes(endOfAddress()))
    .sort(([, a], [, b]) => b.writtenAt - a.writtenAt);
  // A reloaded course page opens its frames afresh, each at the address that it first had.
  return latest?.[0] ?? position + (window === parent ? freshName() : location.href);
}

export class Tab {
  slot = slotOfThisPage();
  /** @type {Note} */
  note = {
    record: null,
    released: false,
    touched: false,
    writtenAt: 0,
    address: "",
    log: [],
    local: {},
    place: { entry: freshName(), edited: false },
  };
  #store;
  #spec;
  #ownRecord = freshName();
  #count = 0;
  #timer = 0;
  #saving = false;
  #refused = false;
  /** @type {Timeline | null} */
  #saved = null;

  /** @param {App} app */
  constructor({ store, spec }) {
    this.#store = store;
    this.#spec = spec;
  }

  /** @returns {Promise<boolean>} whether there was work to go on with */
  async resume() {
    const { [this.slot]: note, ...others } = readNotes();
    const newestFirst = Object.keys(others).sort(
      (a, b) => others[b].writtenAt - others[a].writtenAt,
    );
    for (const slot of newestFirst.slice(MAX_NOTES)) sessionStorage.removeItem(slot);
    const record = note?.touched && note.record ? await storage.get(note.record) : null;
    const resumes = Boolean(note?.touched && (record || note.log[0]?.request.op === "start"));
    if (note && resumes) {
      // A duplicated tab has a copy of the note, while the first goes on writing its record.
      if (note.released && note.record) this.#ownRecord = note.record;
      const { timeline = null, through = 0 } = record ?? {};
      const entries = note.log.filter((entry) => entry.number > through);
      this.#count = entries.at(-1)?.number ?? through;
      this.note = { ...note, log: entries, reloadedAt: undefined };
      /** @type {Entry[]} */
      const cutShort = entries.at(-1)?.request.live
        ? [{ number: 0, request: { op: "settle" } }]
        : [];
      this.#store.work.resume({ timeline, through, entries: [...entries, ...cutShort] });
    }
    this.#store.setLocal(note?.local ?? {});
    this.#follow();
    return resumes;
  }

  #follow() {
    const store = this.#store;
    store.work.uploads.shelf = {
      get: storage.get,
      put: (...value) => storage.put(...value).catch(() => this.#warn()),
    };
    store.on("entry", (entry) => this.#log(entry));
    store.on("local", (values) => KEPT_LOCAL.some((name) => name in values) && this.writeNote());
    for (const name of ["frame", "travelled"]) store.on(name, () => this.#saveSoon());
    addEventListener("beforeunload", () => {
      this.note.reloadedAt = endOfAddress();
    });
    addEventListener("pagehide", () => this.writeNote({ leaving: true }));
    addEventListener("pageshow", () => this.writeNote());
    this.writeNote();
  }

  /** @param {Entry} entry */
  #log(entry) {
    const { request } = entry;
    const { replayed, quiet } = traitsOf(this.#spec, request);
    if (!replayed) return;
    entry.number = ++this.#count;
    const { log } = this.note;
    if (supersedes(this.#spec, request, log.at(-1)?.request)) log.pop();
    log.push(entry);
    this.note.touched ||= !quiet && request.op !== "start";
    if (!request.live) this.writeNote();
  }

  writeNote({ leaving = false } = {}) {
    const { note } = this;
    note.released = leaving && note.record === this.#ownRecord;
    note.writtenAt = Date.now();
    note.address = endOfAddress();
    note.local = Object.fromEntries(KEPT_LOCAL.map((name) => [name, this.#store.local[name]]));
    try {
      // Until something is done, the address says all that the log does.
      sessionStorage.setItem(this.slot, JSON.stringify(note.touched ? note : { ...note, log: [] }));
    } catch {
      if (note.touched) this.#warn();
    }
  }

  /** Not during a drag, whose frames come too quickly for the timer. */
  #saveSoon() {
    if (!this.note.touched || this.#store.work.timeline === this.#saved) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#save(), SAVE_PAUSE);
  }

  async #save() {
    const { timeline, through } = this.#store.work;
    if (this.#saving || !timeline) return;
    this.#saving = true;
    try {
      await storage.put(this.#ownRecord, { timeline, through }, bytesHeld(timeline));
      this.note.record = this.#ownRecord;
    } catch {
      this.note.record = null; // a reload then opens the address
      this.#warn();
    }
    this.note.log = this.note.log.filter((entry) => entry.number > through);
    this.writeNote();
    this.#saved = timeline;
    this.#saving = false;
    this.#saveSoon();
  }

  #warn() {
    if (this.#refused) return;
    this.#refused = true;
    const lost =
      window === parent
        ? "Undo, your file, the points set aside for a lesson, and a scene too large for a link"
        : "all that you have done here";
    this.#store.emit("notice", {
      text: `This browser will not store your work. A reload would lose ${lost}.`,
      error: true,
      lasting: true,
      action: ["Save scene", () => this.#store.emit("save-scene")],
    });
  }
}
