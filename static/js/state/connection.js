// Notice that the server has gone, and reload when it is back. address.js keeps the scene.

const POLL_PAUSE = 1000; // ms
const SILENCE = 5000; // ms without an answer, after which the server is asked if it lives

async function alive() {
  try {
    // Under `panel serve` the route may be missing, but a 404 is an answer too.
    return (
      (await fetch("liveness", { cache: "no-store", signal: AbortSignal.timeout(4000) })).status <
      500
    );
  } catch {
    return false;
  }
}

export function watchConnection({ store, host }) {
  const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));

  async function comeBack() {
    if (store.local.offline) return;
    store.channel.online = false;
    store.setLocal({ offline: true });
    // At random, so that a whole hall does not knock at once.
    do await pause(POLL_PAUSE * (0.5 + Math.random()));
    while (!(await alive()));
    location.reload();
  }

  host.transport.onLost(comeBack);
  // When wifi drops, the socket may stay open, and silent, for minutes.
  setInterval(async () => {
    const silent = () =>
      store.channel.pending.length && performance.now() - store.channel.heardAt > SILENCE;
    if (!store.local.offline && silent() && !(await alive()) && silent()) comeBack();
  }, SILENCE / 2);
}
