// What must outlive a reload: typed points, a request that has had no answer, and the server's key.

function place(storage, name) {
  const attempt = (work) => {
    try {
      return work(globalThis[storage], `gamestore.${name}`);
    } catch {
      return null; // Storage may be full or switched off, and recording still works without it.
    }
  };
  return {
    get: () => attempt((store, key) => JSON.parse(store.getItem(key))),
    set: (value) => attempt((store, key) => (value ? store.setItem(key, JSON.stringify(value)) : store.removeItem(key))),
  };
}

export const kept = (name) => place("localStorage", `record.${name}`);

// It is the lobby's too, so the host types it once.
export const keptKey = place("localStorage", "key");
