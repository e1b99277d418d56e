// A table is named by its address, so that any view of it can be sent to someone.

const SCOPE = ["league", "since", "until", "game", "by", "best"];

const given = (fields) => Object.entries(fields).filter(([, value]) => value);

export const queryOf = (fields) => new URLSearchParams(given(fields)).toString();

export function asked() {
  const query = new URLSearchParams(location.search);
  return { scope: Object.fromEntries(SCOPE.map((name) => [name, query.get(name)])), player: query.get("player"), only: query.get("only") };
}

export const mendingAddress = (id) => `/record?mend=${id}`;

export const addressOf = (scope, more = {}) => `/standings?${queryOf({ ...scope, ...more })}`.replace(/\?$/, "");
