"""A hint, as a message. Making one runs the expert's search."""

from gamestore.play.decisions import appraisals
from gamestore.play.position import Position
from gamestore.play.views.narration import advice
from gamestore.web.protocol.messages import Advice, Appraised


def advice_for(position: Position, seat: int, question: str) -> Advice:
    ranked = appraisals(position, seat)
    ranking = tuple(map(lambda one: Appraised(one.move.answer, one.expected, one.win), ranked))
    return Advice(question, advice(position, ranked), ranking[0].answer if ranking else None, ranking)
