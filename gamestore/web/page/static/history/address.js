// A replay's place in its address: `turn`, `as` a seat, the `choice` that is open,
// its `n` if the seat had that choice before in the turn, as in a draft, and `again` while that is being tried again.
import { isBot } from "../common/words.js";

// Browsers refuse to rewrite the address as often as a slider moves.
const DELAY_MS = 200;

export const peopleOf = ({ seats }) => seats.flatMap((name, index) => (isBot(name) ? [] : [index + 1]));

function onlyPerson(game) {
  const people = peopleOf(game);
  return people.length === 1 ? people[0] : null;
}

/** An address with no turn opens on the reader's own seat. Seat 0 is all the cards that may be seen. */
export function startingPlace({ game, turns, seat: askedFor }, { place, ownSeat }) {
  const seats = Object.keys(turns[0].seat_views).map(Number);
  const own = place.has("turn") ? [] : [askedFor, ownSeat, onlyPerson(game)];
  const seat = [Number(place.get("as")), ...own].find((one) => seats.includes(one)) ?? (seats.length === 1 ? seats[0] : 0);
  return { turn: Number.parseInt(place.get("turn"), 10) || 0, seat, ask: seat ? place.get("choice") : null, nth: Number(place.get("n")) || 1, isTrying: place.has("again") };
}

export function addressKeeper({ addressOf, linkTo }, current) {
  let timer = null;

  function place() {
    const { turn, seat, ask, nth, isTrying } = current();
    return new URLSearchParams({ turn, ...(seat && { as: seat }), ...(ask && { choice: ask }), ...(ask && nth > 1 && { n: nth }), ...(ask && isTrying && { again: 1 }) });
  }

  function update() {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(history.state, "", addressOf(place())), DELAY_MS);
  }

  return { update, link: linkTo && (() => linkTo(place())) };
}
