// Messages on a websocket of their own, under `svm-lab`.

/** @returns {Transport} */
export function socketTransport() {
  const socket = new WebSocket(new URL("socket", location.href).href.replace("http", "ws"));
  socket.binaryType = "arraybuffer";
  const opened = new Promise((resolve) => socket.addEventListener("open", resolve));
  const closed = new Promise((resolve) => socket.addEventListener("close", resolve));
  return {
    send: (message) => opened.then(() => socket.send(message)),
    listen: (receive) => socket.addEventListener("message", (event) => receive(event.data)),
    onLost: (listener) => closed.then(listener),
  };
}
