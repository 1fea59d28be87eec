// Runs in the page. Pointer events are made here, one a display frame, as a hand would.
() => {
  const lab = Bokeh.index.roots.find((view) => view.model_proxy);
  const find = (selector) => lab.shadow_el.querySelector(selector);
  const fits = () => Number(find("[data-testid=status]").dataset.frame);
  const nextFrame = () => new Promise(requestAnimationFrame);
  const painted = () => new Promise((resolve) => setTimeout(() => resolve(performance.now())));

  /** Calls `act(seconds)` every frame. Returns frames and fits drawn, each per second. */
  async function rates(act, seconds = 4) {
    const [began, before] = [performance.now(), fits()];
    let [frames, elapsed] = [0, 0];
    for (; elapsed < seconds; frames++) {
      await nextFrame();
      act((elapsed = (performance.now() - began) / 1000));
    }
    return [frames / elapsed, (fits() - before) / elapsed];
  }

  window.bench = {
    idle: () => rates(() => {}, 1),
    drag: ([x, y]) =>
      rates((t) => {
        const at = { clientX: x + 60 * Math.sin(4 * t), clientY: y + 60 - 60 * Math.cos(4 * t) };
        find("[data-testid=canvas]").dispatchEvent(new PointerEvent("pointermove", { ...at, pointerId: 1 }));
      }),
    slide(symbol) {
      const slider = find(`input[type=range][aria-label^="${symbol}"]`);
      let [steps, first] = [0, Number(slider.value)];
      return rates(() => {
        slider.value = first + slider.step * (Math.abs((++steps % 60) - 30) - 15); // a step a frame, to and fro
        slider.dispatchEvent(new Event("input"));
      });
    },
    async echo() {
      const began = performance.now();
      await new Promise((resolve) => {
        const heard = () => (setTimeout(() => lab.model_proxy.off("msg:custom", heard)), resolve());
        lab.model_proxy.on("msg:custom", heard);
        lab.model_proxy.send_msg("[0, []]");
      });
      await nextFrame();
      return (await painted()) - began;
    },
    /** Resolves `clicked` with the time from the next press to the painting of its fit. */
    awaitClick() {
      let began;
      const before = fits();
      addEventListener("pointerdown", (event) => (began = event.timeStamp), { once: true, capture: true });
      window.clicked = new Promise((resolve) => {
        const observer = new MutationObserver(async () => {
          if (fits() > before) observer.disconnect(), resolve((await painted()) - began);
        });
        observer.observe(find("[data-testid=status]"), { attributeFilter: ["data-frame"] });
      });
    },
  };
}
