// The review, as it arrives: the chosen seat's first, since that is quick, and then everyone's. Seat 0 is everyone.

const isOf = (seat) => (part) => !seat || part.seat === seat;
const merged = (known, fresh) => [...known.filter(({ seat }) => !fresh.some(isOf(seat))), ...fresh];

export function reviewLoader(players, people, fetchReview, changed) {
  let [choices, seats] = [[], []];
  const pending = new Set();
  const failures = new Map();

  const isKnown = (seat) => (seat ? seats.some(isOf(seat)) : seats.length === players);

  async function load(seat) {
    pending.add(seat);
    try {
      const review = await fetchReview(seat);
      choices = merged(choices, review.choices).sort((a, b) => a.seq - b.seq);
      seats = merged(seats, review.seats).sort((a, b) => a.seat - b.seat);
      if (!isKnown(seat)) failures.set(seat, new Error("This review holds only some seats; choose one of them."));
    } catch (error) {
      failures.set(seat, error);
    }
    pending.delete(seat);
    changed();
  }

  function want(seat) {
    const next = isKnown(seat) ? 0 : seat;
    if (!isKnown(next) && !pending.has(next) && !pending.has(0) && !failures.has(next)) load(next);
  }

  function retry() {
    failures.clear();
    changed();
  }

  const isReaders = (seat) => (seat || !people.length ? isOf(seat) : (choice) => people.includes(choice.seat));

  /** What there is for one seat. `mistakes` are its own, in the order of play; everyone's leave out the bots, if people played. */
  const of = (seat) => ({
    isKnown: isKnown(seat),
    failure: isKnown(seat) ? null : failures.get(seat),
    choices: choices.filter(isOf(seat)),
    mistakes: choices.filter(isReaders(seat)).filter((choice) => choice.mistake && choice.made_by === "player"),
    seats,
  });

  return { want, retry, of };
}
