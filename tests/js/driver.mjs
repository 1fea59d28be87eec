// Run by tests/engine/page.py: the page's own store with no browser round it. Each line that comes
// in is a command, and is answered by a line.
import { createInterface } from "node:readline";
import { setImmediate as tick } from "node:timers/promises";
import { Channel } from "../../static/js/state/channel.js";
import { decode } from "../../static/js/state/frames.js";
import { saved } from "../../static/js/state/link.js";
import { Store } from "../../static/js/state/store.js";

globalThis.requestAnimationFrame = () => {};

class UnpacedChannel extends Channel {
  async room() {}
}

let [spec, store, channel] = [];
const outbox = [];

const stepsOf = (steps) => steps.map(([before, after]) => [saved(before), saved(after)]);
const historyOf = ({ scene, done, undone }) => ({
  scene: saved(scene),
  counts: [done.length, undone.length],
  done: stepsOf(done.slice(-2)),
  undone: stepsOf(undone.slice(-2)),
});

/** A saved scene, as the browser would hold it. */
function held(scene) {
  const { X, labels, weights, test } = scene.data;
  const arrays = {
    X: Float64Array.from(X.flat()),
    labels: Uint8Array.from(labels),
    weights: Float64Array.from(weights),
    test: Uint8Array.from(test),
  };
  return { ...scene, data: { ...scene.data, ...arrays } };
}

const COMMANDS = {
  /** As after a reload, with the history that was stored, or else these scenes as its steps. */
  load({ tables = spec, scenes }) {
    const timeline = scenes
      ? {
          scene: held(scenes.at(-1)),
          done: scenes.slice(1).map((scene, i) => [held(scenes[i]), held(scene)]),
          undone: [],
          gesture: null,
          visited: [],
        }
      : structuredClone(store?.work.timeline ?? null);
    [spec, store] = [tables, new Store(tables)];
    store.work.resume({ timeline, through: 0, entries: [] });
  },
  connect() {
    channel?.close();
    outbox.length = 0;
    channel = new UnpacedChannel((message) => outbox.push(JSON.parse(message)));
    store.work.serve(channel);
  },
  disconnect() {
    channel.close();
    store.setLocal({ offline: true });
  },
  async send({ request, bytes }) {
    const upload = bytes && (await store.work.uploads.keep(Buffer.from(bytes, "base64")));
    return store.send(upload ? { ...request, upload } : request);
  },
  async exchange({ frames }) {
    for (const frame of frames)
      store.receive(decode(Uint8Array.from(Buffer.from(frame, "base64")).buffer));
    await tick();
    return { messages: outbox.splice(0), waiting: store.work.pending.length };
  },
  scene: () => saved(store.state.scene),
  history: () => historyOf(store.work.timeline),
  forecast() {
    const { timeline, knowsSteps } = store.work.forecast;
    return knowsSteps ? historyOf(timeline) : null;
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [command, values] = JSON.parse(line);
  console.log(JSON.stringify((await COMMANDS[command](values)) ?? null));
}
