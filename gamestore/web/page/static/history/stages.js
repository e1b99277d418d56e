// What a replay's steps are called: turns, or the lines of a score sheet.

const ENTRIES = {
  deal_reported: ({ deal }) => `Deal ${deal}`,
  deal_corrected: ({ deal }) => `Deal ${deal} corrected`,
  deal_withdrawn: ({ deal }) => `Deal ${deal} withdrawn`,
  totals_reported: () => "Final totals",
  result_confirmed: () => "The result",
};

function entryName({ steps }) {
  const entry = steps.find(({ type }) => Object.hasOwn(ENTRIES, type));
  return entry ? ENTRIES[entry.type](entry.data) : "The empty sheet";
}

export const stageWord = ({ kind }) => (kind.reported ? "line" : "turn");

export function stageName({ kind, turns }, turn) {
  if (kind.reported) return entryName(turns[turn]);
  return turn ? `Turn ${turn}` : "The deal";
}

export function stageStatus(replay, turn) {
  const name = stageName(replay, turn);
  if (replay.kind.reported || !turn) return name;
  return turn > replay.game.turn ? `${name}, under way` : `${name} of ${replay.game.turn}`;
}
