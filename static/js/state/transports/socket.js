// Messages on a websocket of their own, where the server has that route.

/** @returns {Transport} */
export function socketTransport() {
  return {
    async connect(receive) {
      const socket = new WebSocket(new URL("socket", location.href).href.replace("http", "ws"));
      socket.binaryType = "arraybuffer";
      socket.onmessage = (event) => receive(event.data);
      await new Promise((resolve, reject) => {
        socket.onopen = resolve;
        socket.onerror = reject;
      });
      return {
        send: (message) => socket.readyState === WebSocket.OPEN && socket.send(message),
        close: () => socket.close(),
        closed: new Promise((resolve) => {
          socket.onclose = () => resolve("lost");
        }),
      };
    },
  };
}
