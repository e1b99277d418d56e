// Where it can, the server sends only the fields that changed. These make whole states and views of them again.

/** A secret choice. A seat that is no longer waited for has had its question answered. */
export function withChoices(state, { game, view, seq, steps, seconds_left }) {
  const question = game.waiting_for.includes(state.seat) ? state.question : null;
  const changed = { game: { ...state.game, ...game }, view: { ...state.view, ...view } };
  return { ...state, ...changed, question, seq, steps, seconds_left, introduction: [], recap: [] };
}

export function withWholeViews(state) {
  let view = null;
  const whole = (step) => (step.view ? { ...step, view: (view = { ...view, ...step.view }) } : step);
  return { ...state, steps: state.steps.map(whole) };
}
