// The socket where the server has its route, and otherwise the Panel component's channel.
import { sessionTransport, viewTransport } from "#js/state/transports/component.js";
import { socketTransport } from "#js/state/transports/socket.js";

/**
 * @typedef {object} Placement
 * @property {string} source the bundle, or its address
 * @property {string} katex its address
 * @property {boolean} ownPage whether the lab may use the address bar and the whole keyboard
 * @property {string} [token] of a Bokeh session, where the server has no socket route
 * @property {{model: any, document: any}} [component] where Panel shows the lab
 */

/**
 * @param {Placement} placement
 * @returns {Transport}
 */
export function transportFor({ component, token }) {
  if (component) return viewTransport(component.model, component.document);
  return token ? sessionTransport(token) : socketTransport();
}
