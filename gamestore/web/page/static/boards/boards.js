// A board draws one game's views, and knows none of its rules. It has:
//   draw(scene)                    the elements of { kind, game, view, seat, question, selected, step, ... }
//   told(step, { kind, game })     the step as a sentence: a list of strings and drawn cards, which may be empty
//   caption(step, scene)           the same, short enough for the bar
//   news(unread, scene, steps)     what a player must know of the steps since their last move
//   tip(scene)                     what the note says when there is no news
//   deed(move, later, scene)       a move in the past tense, given the steps after it
//   during(view, before, after)    a step's public view, with the viewer's own cards put back
//   beats(step, view, previous)    how to animate the step: [{ ms, view, source, sink }]
//   asking(scene), waiting(names, scene), progress(view), answerName(ask, answer, legend), cardName(card, legend), cardPoints(card, legend), cover(legend), unit, keys
// Whatever it leaves out is taken from the plain board.
import { match15 } from "./match15.js";
import { plain } from "./plain.js";
import { take5 } from "./take5.js";

const DRAWN = { match15, take5 };

export const DRAWN_KINDS = Object.keys(DRAWN);

export const boardOf = (kind) => ({ ...plain, ...(Object.hasOwn(DRAWN, kind.name) && !kind.reported && { ...DRAWN[kind.name], isText: false }) });
