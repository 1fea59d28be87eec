// Messages as the Panel component's events, under `panel serve` and in notebooks.

/**
 * @param {any} document Bokeh's
 * @returns {Promise<Loss>}
 */
function lossOf(document) {
  return new Promise((resolve) => document.on_event("connection_lost", () => resolve("lost")));
}

/**
 * Bokeh cannot resume a session that its server has forgotten. So this asks for the page again,
 * joins the session made for that page, and talks to its component without ever showing it.
 * @type {Transport["connect"]}
 */
async function joinNewSession(receive) {
  const page = await (await fetch(location.href, { cache: "no-store" })).text();
  const token = page.match(/"token":\s*"(.+?)"/)?.[1];
  // Neither Bokeh nor Panel documents these three. tests/browser/test_faults.py covers them.
  const { pull_session } = Bokeh.require("client/connection");
  const { _get_ws_url } = Bokeh.require("embed/server");
  const { DataEvent } = Bokeh.require("models/reactive_esm");
  const session = await pull_session(_get_ws_url(), token, location.search.slice(1));
  const [component] = session.document.roots();
  component.on_event("esm_event", (/** @type {any} */ event) => receive(event.data));
  return {
    send: (message) => component.trigger_event(new DataEvent(message)),
    close: () => session.close(),
    closed: lossOf(session.document),
  };
}

/**
 * @param {any} model the component, as Panel hands it to `render`
 * @param {any} document Bokeh's
 * @returns {Transport}
 */
export function componentTransport(model, document) {
  const closed = lossOf(document);
  let used = false;
  return {
    async connect(receive) {
      if (used) return joinNewSession(receive);
      used = true;
      model.on("msg:custom", receive);
      return {
        send: (message) => model.send_msg(message),
        close: () => model.off("msg:custom", receive),
        closed,
      };
    },
  };
}
