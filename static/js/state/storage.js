// Values in IndexedDB, which all tabs share. Those unused for longest make room for new ones.

const MAX_BYTES = 200_000_000;
const MAX_VALUES = 100;
const MAX_AGE = 7 * 24 * 3600 * 1000; // ms

/** @typedef {{key: string, bytes: number, usedAt: number}} Label */

/** A name that no other tab has. */
export function freshName() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/**
 * The keys that must go for the rest to keep within the limits.
 * @param {Label[]} labels
 * @param {number} now
 */
export function surplus(labels, now) {
  let total = 0;
  return labels
    .toSorted((a, b) => b.usedAt - a.usedAt)
    .filter(({ bytes, usedAt }, rank) => {
      total += bytes;
      return total > MAX_BYTES || rank >= MAX_VALUES || now - usedAt > MAX_AGE;
    })
    .map(({ key }) => key);
}

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("svm-lab");
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("values");
      opening.result.createObjectStore("labels", { keyPath: "key" });
    };
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
}

/**
 * Each has a connection of its own, since a browser may close one that is kept.
 * @param {(values: IDBObjectStore, labels: IDBObjectStore) => IDBRequest} act
 * @returns {Promise<any>} the result of the request that `act` returns
 */
async function transact(act) {
  const database = await open();
  try {
    const transaction = database.transaction(["values", "labels"], "readwrite");
    const request = act(transaction.objectStore("values"), transaction.objectStore("labels"));
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return request.result;
  } finally {
    database.close();
  }
}

/** @type {Shelf} */
export const storage = {
  put: (key, value, bytes) =>
    transact((values, labels) => {
      labels.put({ key, bytes, usedAt: Date.now() });
      const all = labels.getAll();
      all.onsuccess = () => {
        for (const stale of surplus(all.result, Date.now())) {
          values.delete(stale);
          labels.delete(stale);
        }
      };
      return values.put(value, key);
    }),

  get: (key) =>
    transact((values, labels) => {
      const label = labels.get(key);
      label.onsuccess = () => label.result && labels.put({ ...label.result, usedAt: Date.now() });
      return values.get(key);
    }).catch(() => undefined),
};
