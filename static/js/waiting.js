// The lab's own page, until it boots: it waits to be seen, and shows the server's progress.

/** Resolves when any of it is first on screen, so that an unseen lab takes no seat.
 * @param {Element} element */
function firstSeen(element) {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      resolve(undefined);
    });
    observer.observe(element);
  });
}

/** Shows how far the compiling is, to its end. `onReady` is called once the lab can open.
 * @param {HTMLElement} note
 * @param {(value?: unknown) => void} onReady */
async function followCompiling(note, onReady) {
  const pollPause = 400; // ms
  for (;;) {
    const answer = await fetch("liveness")
      .then((reply) => reply.json())
      .catch(() => null);
    if (answer?.ready) onReady();
    if (answer?.compiled === null) break;
    if (answer) {
      const doing = answer.ready
        ? "Still compiling, so some fits may have to wait."
        : "First start: compiling the solver, once.";
      note.textContent = `${doing} Routines done: ${answer.compiled}`;
    }
    await new Promise((resolve) => setTimeout(resolve, pollPause));
  }
  note.remove();
}

/** html/login.html keeps the scene of a link, which a login's pages would lose. */
function takeBackLink() {
  try {
    const link = sessionStorage.getItem("svm-lab:link");
    sessionStorage.removeItem("svm-lab:link");
    if (link && !location.hash) history.replaceState(null, "", link);
  } catch {
    // Storage is switched off, so nothing was kept.
  }
}

/** @param {Omit<Placement, "ownPage">} placement */
// biome-ignore lint/correctness/noUnusedVariables: html/index.html calls it
async function openPage(placement) {
  const lab = /** @type {HTMLElement} */ (document.getElementById("lab"));
  const note = document.getElementById("compiling");
  takeBackLink();
  await firstSeen(lab);
  if (note) await new Promise((resolve) => followCompiling(note, resolve));
  // biome-ignore lint/correctness/noUndeclaredVariables: boot.js, another plain script, has it
  await boot(lab.attachShadow({ mode: "open" }), { ...placement, ownPage: true });
}
