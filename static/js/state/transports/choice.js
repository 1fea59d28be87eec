// The socket where the server has its route, and otherwise the Panel component's channel.
import { sessionTransport, viewTransport } from "#js/state/transports/component.js";
import { socketTransport } from "#js/state/transports/socket.js";

/**
 * @param {Placement} placement
 * @returns {Transport}
 */
export function transportFor({ component, token }) {
  if (component) return viewTransport(component.model, component.document);
  return token ? sessionTransport(token) : socketTransport();
}
