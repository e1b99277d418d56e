// The one move that the server has not yet acknowledged. It is stored, so that a reload does not lose it.

export function outbox(id, token) {
  const key = `gamestore.unsent.${id}.${token}`;
  let move = stored();

  function stored() {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }

  function keep(next) {
    move = next;
    try {
      if (move) localStorage.setItem(key, JSON.stringify(move));
      else localStorage.removeItem(key);
    } catch {
      // Storage may be full or switched off. The move then lasts as long as the page.
    }
  }

  return { peek: () => move, put: keep, clear: () => keep(null) };
}
