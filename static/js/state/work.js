// The visitor's work: a history that the server has confirmed, and a journal of what it has not.
// A server holds only a copy of the present scene, so any other can take its place.
import { patched } from "#js/state/frames.js";
import { begun, isTravel, LIFE, recorded, travel } from "#js/state/history.js";
import { confirmed, played, supersedes, traitsOf } from "#js/state/journal.js";
import { restore } from "#js/state/restore.js";
import { Uploads } from "#js/state/uploads.js";

/** @import { Channel } from "#js/state/channel.js" */

/** @typedef {{count: number, forecast: Forecast}} Played after so many of the journal's entries */

const MAX_IN_FLIGHT = 200; // requests; the server takes no more in one message
const MAX_BATCH_CHARACTERS = 500_000;
const LOST = "This browser no longer has that file. Open it again.";
/** @type {LabRequest} */
const RESTORE = { op: "restore" };

export class Work {
  /** @type {Timeline | null} null until a server has opened the first scene */
  timeline = null;
  /** @type {Entry[]} */
  journal = [];
  /** The number of the last entry whose effect is in the timeline. */
  through = 0;
  /** What the last server sent. It is whole once there is a scene that it shows. */
  sections = /** @type {Py.Sections} */ ({});
  /** @type {Scene | null} the scene that those sections are of */
  shown = null;
  uploads = new Uploads();

  #spec;
  #tell;
  /** @type {Channel | null} */
  #channel = null;
  /** @type {Scene | null} the scene that the present server has */
  #served = null;
  /** @type {LabRequest[]} the last `resize`, which each server must hear */
  #size = [];
  /** @type {Py.Frame} */
  #lastAnswer = {};
  /** @type {Played | null} */
  #played = null;
  /** @type {Played | null} one entry earlier, in case the last is superseded */
  #playedBefore = null;

  /**
   * @param {Spec} spec
   * @param {(event: string, detail?: any) => void} tell
   */
  constructor(spec, tell) {
    this.#spec = spec;
    this.#tell = tell;
  }

  /** The history with the journal played in. */
  get forecast() {
    if (!this.timeline) return null;
    const { journal } = this;
    this.#played ??= { count: 0, forecast: confirmed(this.#spec, this.timeline) };
    while (this.#played.count < journal.length) {
      const { count, forecast } = /** @type {Played} */ (this.#played);
      const { request } = journal[count];
      // Once a gesture has made its step, only its last move matters.
      const needless =
        forecast.timeline.gesture === request.gesture &&
        supersedes(this.#spec, journal[count + 1]?.request, request);
      this.#playedBefore = this.#played;
      this.#played = {
        count: count + 1,
        forecast: needless ? forecast : played(this.#spec, forecast, request),
      };
    }
    return this.#played.forecast;
  }

  /** @returns {LabRequest[]} what the server has yet to answer, in its own words */
  get pending() {
    const requests = this.journal.map(({ request }) => (isTravel(request) ? RESTORE : request));
    return this.#mustRestore ? [RESTORE, ...requests] : requests;
  }

  get #mustRestore() {
    return this.timeline !== null && this.timeline.scene !== this.#served;
  }

  /**
   * Go on from where an earlier page stopped.
   * @param {{timeline: Timeline | null, through: number, entries: Entry[]}} earlier
   */
  resume({ timeline, through, entries }) {
    Object.assign(this, { timeline, through, journal: [...entries, ...this.journal] });
  }

  /** @param {Entry} entry */
  add(entry) {
    const lastIsSent = this.journal.length <= (this.#channel?.carrying ?? 0);
    if (!lastIsSent && supersedes(this.#spec, entry.request, this.journal.at(-1)?.request)) {
      this.journal.pop();
      if (this.#played && this.#played.count > this.journal.length)
        this.#played = this.#playedBefore;
    }
    this.journal.push(entry);
    if (entry.request.op === "resize") this.#size = [entry.request];
    this.#channel?.stir();
  }

  /** @param {number} count of entries that are done with */
  #settle(count) {
    for (const { number } of this.journal.splice(0, count)) {
      this.through = Math.max(this.through, number);
    }
    this.#played = null;
  }

  /** @param {Py.Frame} frame */
  receive(frame) {
    const { steps = [], patch = [], ack } = frame;
    for (const step of steps) this.#take(step);
    if (this.#served) this.sections = patched(this.sections, patch);
    if (ack !== undefined) this.#lastAnswer = frame;
    const answered = this.#channel?.heard(ack) ?? 0;
    if (answered) this.#settle(answered);
  }

  /** @param {Py.Step} step */
  #take({ op, gesture, refused, patch }) {
    // Until the whole scene has come, a step is one of another output of the same notebook's Lab.
    if (!this.#served && patch[0]?.[0].length !== 1) return;
    const { scene } = patched({ scene: /** @type {Scene} */ (this.#served) }, patch);
    const { undo_step, ends } = traitsOf(this.#spec, { op });
    this.#served = this.shown = scene;
    if (!this.timeline) this.timeline = begun(scene);
    else if (op === "restore" && refused) {
      // The scene that this server will not have stays one Undo away.
      this.timeline = recorded(this.forecast?.timeline ?? this.timeline, scene, {
        ends: LIFE.step,
      });
      this.#settle(this.journal.length);
    } else if (op !== "restore" && undo_step) {
      this.timeline = recorded(this.timeline, scene, { gesture, ends });
    } else this.timeline = { ...this.timeline, scene };
    this.#played = null;
  }

  /**
   * Bring a new server up to date, and keep it so for as long as its channel lasts.
   * @param {Channel} channel
   */
  async serve(channel) {
    this.#channel = channel;
    this.#served = null;
    const unsent = () => this.journal[channel.carrying]?.request;
    for (;;) {
      await channel.until(() => this.#mustRestore || unsent());
      if (this.#mustRestore) await this.#restore(channel);
      else if (this.#goesAlone(unsent())) await this.#sendAlone(channel);
      else await this.#sendBatch(channel);
    }
  }

  /** @param {LabRequest} request */
  #goesAlone(request) {
    return isTravel(request) || traitsOf(this.#spec, request).reads_file;
  }

  /** @param {Channel} channel */
  async #sendBatch(channel) {
    await channel.until(() => channel.carrying < MAX_IN_FLIGHT);
    await channel.room();
    const batch = [];
    let characters = 0;
    for (const { request } of this.journal.slice(channel.carrying, MAX_IN_FLIGHT)) {
      characters += JSON.stringify(request).length;
      if (this.#goesAlone(request) || (batch.length && characters > MAX_BATCH_CHARACTERS)) break;
      batch.push(request);
    }
    if (batch.length) channel.post(batch, batch.length);
  }

  /**
   * The next entry needs the answers to all before it, or those after it need its own.
   * @param {Channel} channel
   */
  async #sendAlone(channel) {
    await channel.drained();
    const first = () => this.journal[0]?.request;
    if (!isTravel(first())) return this.#sendFileRequest(channel);
    for (let request = first(); isTravel(request); request = first()) {
      this.timeline &&= travel(this.#spec, this.timeline, request);
      this.#settle(1);
    }
    this.#tell("travelled");
  }

  /** @param {Channel} channel */
  async #sendFileRequest(channel) {
    const { upload, ...request } = this.journal[0].request;
    const bytes = upload ? await this.uploads.find(upload) : undefined;
    const isLost = upload && !bytes;
    if (bytes) await channel.upload(bytes);
    if (isLost) this.#tell("notice", { text: LOST, error: true });
    channel.post([isLost ? { op: "settle" } : request], 1);
    await channel.drained();
    const { received } = this.#lastAnswer;
    if (upload && received && upload !== received) this.uploads.alias(upload, received);
  }

  /** @param {Channel} channel */
  async #restore(channel) {
    const { scene } = /** @type {Timeline} */ (this.timeline);
    channel.post([await restore(channel, scene, this.#served), ...this.#size]);
    await channel.drained();
  }
}
