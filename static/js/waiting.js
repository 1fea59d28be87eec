// The page's first script under `svm-lab`: it shows the server's progress, and starts the lab.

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

addEventListener("DOMContentLoaded", async () => {
  const lab = /** @type {HTMLElement} */ (document.getElementById("lab"));
  const note = document.getElementById("compiling");
  await firstSeen(lab);
  if (note) await new Promise((resolve) => followCompiling(note, resolve));
  // biome-ignore lint/correctness/noUndeclaredVariables: page.js, another plain script, has it
  await startPage(lab, String(lab.dataset.bundle));
});
