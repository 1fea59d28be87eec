// Runs in the page. Pointer events are made here, one a display frame, as a hand would.
async (duration) => {
  const find = (selector) => document.getElementById("lab").shadowRoot.querySelector(selector);
  const fits = () => Number(find("[data-testid=status]").dataset.frame);
  const nextFrame = () => new Promise(requestAnimationFrame);
  const painted = () => new Promise((resolve) => setTimeout(() => resolve(performance.now())));
  const RADIUS = 60; // pixels
  let dragged = 0; // seconds so far, so that one drag goes on where the last left off
  let echoing = null;

  /** Calls `act(seconds)` every frame, and counts the frames and the fits drawn. */
  async function count(act, length = duration) {
    const [began, before] = [performance.now(), fits()];
    let [frames, seconds] = [0, 0];
    for (; seconds < length; frames++) {
      await nextFrame();
      seconds = (performance.now() - began) / 1000;
      act(seconds);
    }
    return { frames, seconds, fits: fits() - before };
  }

  window.bench = {
    idle: () => count(() => {}, duration / 4),
    async drag([x, y], length) {
      const counted = await count((seconds) => {
        const angle = 4 * (dragged + seconds);
        const move = new PointerEvent("pointermove", {
          clientX: x + RADIUS * Math.sin(angle),
          clientY: y + RADIUS * (1 - Math.cos(angle)),
          pointerId: 1,
          pointerType: "mouse",
          buttons: 1,
        });
        find("[data-testid=canvas]").dispatchEvent(move);
      }, length);
      dragged += counted.seconds;
      return counted;
    },
    slide(symbol) {
      const slider = find(`input[type=range][aria-label^="${symbol}"]`);
      const first = Number(slider.value);
      let steps = 0;
      return count(() => {
        steps += 1; // one a frame, to and fro
        slider.value = first + slider.step * (Math.abs((steps % 60) - 30) - 15);
        slider.dispatchEvent(new Event("input"));
      });
    },
    /** The time from a change of address to the painting of its fit. */
    async open(link) {
      const [began, before] = [performance.now(), fits()];
      location.hash = link;
      const solved = () => find("[data-testid=status]").dataset.state === "solved";
      while (fits() === before || !solved()) await nextFrame();
      return (await painted()) - began;
    },
    async echo() {
      if (!echoing) {
        echoing = new WebSocket(new URL("socket", location.href));
        await new Promise((resolve) => echoing.addEventListener("open", resolve));
      }
      const began = performance.now();
      await new Promise((resolve) => {
        echoing.onmessage = resolve;
        echoing.send("[0, []]");
      });
      await nextFrame();
      return (await painted()) - began;
    },
    /** Resolves `clicked` with the time from the next press to the painting of its fit. */
    awaitClick() {
      let began;
      const before = fits();
      const pressed = (event) => {
        began = event.timeStamp;
      };
      addEventListener("pointerdown", pressed, { once: true, capture: true });
      window.clicked = new Promise((resolve) => {
        const observer = new MutationObserver(async () => {
          if (fits() <= before) return;
          observer.disconnect();
          resolve((await painted()) - began);
        });
        observer.observe(find("[data-testid=status]"), { attributeFilter: ["data-frame"] });
      });
    },
  };
};
