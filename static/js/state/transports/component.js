// Messages as the Panel component's events. server/component.py is the other end.

const FIRST_PAUSE = 250; // ms between greetings
const LONGEST_PAUSE = 5000;

/**
 * @typedef {object} Port
 * @property {any} document Bokeh's
 * @property {(message: string) => void} send
 * @property {(hear: (data: ArrayBuffer | Loss) => void) => () => void} listen returns what stops it
 */

/**
 * Ask for a seat until there is an answer. A notebook opens its channel after it has shown the
 * component, and drops what is sent before then.
 * @param {Port} port
 * @param {(frame: ArrayBuffer) => void} receive
 * @returns {Promise<Connection>}
 */
async function greet({ document, send, listen }, receive) {
  let answered = false;
  let wake = () => {};
  let close = () => {};
  /** @type {Promise<Loss>} */
  const closed = new Promise((resolve) => {
    /** @param {ArrayBuffer | Loss} data */
    const hear = (data) => {
      if (typeof data === "string") resolve(data);
      else if (data.byteLength) return answered && receive(data);
      answered = true;
      wake();
    };
    close = listen(hear);
    document.on_event("connection_lost", () => hear("lost"));
  });
  for (let pause = FIRST_PAUSE; !answered; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    send("hello");
    await new Promise((resolve) => {
      wake = () => resolve(null);
      setTimeout(resolve, pause);
    });
  }
  return { send, close, closed };
}

/**
 * For a lab that Panel shows, in a notebook or in another app.
 * @param {any} model the component, as Panel hands it to `render`
 * @param {any} document Bokeh's
 * @returns {Transport}
 */
export function viewTransport(model, document) {
  /** @type {Port["listen"]} */
  const listen = (hear) => {
    model.on("msg:custom", hear);
    return () => model.off("msg:custom", hear);
  };
  return { connect: (receive) => greet({ document, send: model.send_msg, listen }, receive) };
}

/**
 * For the lab's own page, which joins its Bokeh session and talks to the component there. Bokeh
 * cannot resume a session that its server has forgotten, so each later one takes a fresh page.
 * @param {string} firstToken
 * @returns {Transport}
 */
export function sessionTransport(firstToken) {
  const tokens = [firstToken];
  const freshToken = async () => {
    const page = await (await fetch(location.href, { cache: "no-store" })).text();
    return page.match(/"token": "(.+?)"/)?.[1];
  };
  return {
    async connect(receive) {
      const token = tokens.pop() ?? (await freshToken());
      // Neither Bokeh nor Panel documents these three. tests/browser/test_faults.py covers them.
      const { pull_session } = Bokeh.require("client/connection");
      const { _get_ws_url } = Bokeh.require("embed/server");
      const { DataEvent } = Bokeh.require("models/reactive_esm");
      const session = await pull_session(_get_ws_url(), token, location.search.slice(1));
      const [component] = session.document.roots();
      /** @type {Port} */
      const port = {
        document: session.document,
        send: (message) => component.trigger_event(new DataEvent(message)),
        listen(hear) {
          component.on_event("esm_event", (/** @type {any} */ event) => hear(event.data));
          return () => session.close();
        },
      };
      return greet(port, receive);
    },
  };
}
