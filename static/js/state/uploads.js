// The bytes of the files that were opened, for whenever a server needs them.
import { freshName } from "#js/state/storage.js";

const MAX_IN_MEMORY = 8; // names, of which a file has two

export class Uploads {
  /** @type {Map<string, Uint8Array>} */
  #recent = new Map();
  /** @type {Shelf | null} where they also go, so as to outlast the page */
  shelf = null;

  /**
   * @param {string} name
   * @param {Uint8Array} bytes
   */
  #remember(name, bytes) {
    this.#recent.delete(name);
    this.#recent = new Map(
      [...this.#recent, /** @type {const} */ ([name, bytes])].slice(-MAX_IN_MEMORY),
    );
  }

  /**
   * @param {Uint8Array} bytes
   * @returns {Promise<string>} the name under which `find` has them
   */
  async keep(bytes) {
    const name = freshName();
    this.#remember(name, bytes);
    await this.shelf?.put(name, bytes, bytes.length);
    return name;
  }

  /**
   * Scenes name a file by the server's digest: on plain HTTP a browser cannot work one out.
   * @param {string} name
   * @param {string} digest
   */
  alias(name, digest) {
    const bytes = this.#recent.get(name);
    if (bytes) this.#remember(digest, bytes);
    this.shelf?.put(digest, name, 0);
  }

  /**
   * @param {string} name or digest
   * @returns {Promise<Uint8Array | undefined>}
   */
  async find(name) {
    const found = this.#recent.get(name) ?? (await this.shelf?.get(name));
    return typeof found === "string" ? this.find(found) : found;
  }
}
