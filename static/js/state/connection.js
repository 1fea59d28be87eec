// Keeps the page connected. A lost server is awaited, and the next one is given the scene.
import { Channel } from "#js/state/channel.js";
import { decode } from "#js/state/frames.js";

const RETRY_PAUSE = 700; // ms
const LONG_PAUSE = 10_000; // when the lab is full, or wants a login
const SILENCE = 5000; // ms without an answer, after which the server is asked if it lives
const LIVENESS_PATIENCE = 4000;

/**
 * Between once and twice as long, so that a whole hall does not knock at once.
 * @param {number} least
 */
function pause(least) {
  return new Promise((resolve) => setTimeout(resolve, least * (1 + Math.random())));
}

async function alive() {
  try {
    const signal = AbortSignal.timeout(LIVENESS_PATIENCE);
    // Under `panel serve` the route may be missing, but a 404 is an answer too.
    return (await fetch("liveness", { cache: "no-store", signal })).status < 500;
  } catch {
    return false;
  }
}

/** @param {string} path */
function knock(path) {
  return fetch(path, { cache: "no-store", redirect: "manual" }).catch(() => null);
}

/** Why no connection could be made. A socket does not tell, but plain requests do.
 * @param {App} app
 * @returns {Promise<Loss>} */
async function refusal({ host }) {
  if (!host.ownPage) return "lost";
  if ((await knock("socket"))?.headers.has("Retry-After")) return "full";
  return (await knock(location.pathname))?.type === "opaqueredirect" ? "locked" : "lost";
}

/**
 * One connection, from its opening to its end.
 * @param {App} app
 * @returns {Promise<Loss>}
 */
async function converse({ store, host }) {
  const channel = new Channel((message) => link.send(message));
  let over = false;
  const link = await host.transport.connect((frame) => over || store.receive(decode(frame)));
  store.work.serve(channel);

  let watch = 0;
  /** @type {Promise<Loss>} When wifi drops, a socket may stay open, and silent, for minutes. */
  const silenced = new Promise((resolve) => {
    const silent = () => host.ownPage && channel.silence > SILENCE;
    watch = setInterval(async () => {
      if (silent() && !(await alive()) && silent()) resolve("lost");
    }, SILENCE / 2);
  });
  const loss = await Promise.race([link.closed, silenced]);
  over = true;
  clearInterval(watch);
  channel.close();
  link.close();
  return loss;
}

/** @param {App} app */
export async function stayConnected(app) {
  for (;;) {
    const loss = await converse(app).catch(() => refusal(app));
    app.store.setLocal({ offline: true });
    app.store.emit("offline", { full: loss === "full" });
    if (loss === "locked") {
      const action = ["Log in", () => location.reload()];
      const text = "Your login has ended. Your work is kept.";
      app.store.emit("notice", { text, action, error: true, lasting: true, untilOnline: true });
    }
    if (loss !== "lost") await pause(LONG_PAUSE);
    // Browsers put off a socket that has failed, by up to a minute, so a fetch knocks first.
    do await pause(RETRY_PAUSE);
    while (app.host.ownPage && !(await alive()));
  }
}
