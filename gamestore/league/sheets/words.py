"""The words by which a score sheet labels its rows and columns."""

import re
from functools import partial

_words = partial(re.compile, flags=re.IGNORECASE)
_DEAL = "deal|round|rnd|hand|game|turn|no|nr|number|runde|spiel|manche|ronde|[#№]"
_DEAL_OR_NAME = "donne|ronda|runda|mano"
_TOTAL = "total[es]?|totaal|sum|summe|summ?a|gesamt|final|[\u03a3\u2211]"
_NUMBERED = r"s?\.?(?:[ _]?(?:#|no|nr|number)\.?)?:?"

DEAL_HEADING = _words(rf"(?:{_DEAL}|player|name){_NUMBERED}")
DEAL_NUMBER = _words(rf"(?:(?:{_DEAL}|{_DEAL_OR_NAME}|[dr])\.? ?#?)?([0-9]{{1,4}})(?:[.,]0+|[.:)]|st|nd|rd|th)?")
GAME = _words(rf"(?:game|spiel|match){_NUMBERED}(?: ?[0-9]+)?")
GAME_ID = _words("game[ _]id")
ROUND = _words(rf"(?:round|runde){_NUMBERED}")
DATE = _words("(?:date|datum|fecha|played on):?")
OCCASION = _words(rf"(?:table|tisch|week|evening|night|session|season|year|match){_NUMBERED}")
GROUP = _words(rf"(?:group|gruppe|pod|pool|heat){_NUMBERED}")  # in a row of names, these could be players
NUMBERED_OCCASION = _words(rf"{OCCASION.pattern} ?[0-9]+")
REMARKS = _words("notes?|comments?|remarks?|dealer|time|winners?|venue|location|host|average|avg|mean")
PLAYER = _words("(?:players?|names?|player[ _]name|spieler|joueur|nom|naam):?")
POINTS = _words(rf"(?:points|pts|scores?|result|heads|punkte):?|(?:grand |final )?(?:{_TOTAL})(?: \w+)?[:.]?")
RANK = _words(r"(?:rank|place|pos|position|platz|seat|no|nr|[#№])\.?")
TOTAL = _words(rf"(?:grand |final )?(?:{_TOTAL})(?: (?:points|scores?|heads))?[:.]?")
TOTAL_AS_TEXT = _words(rf"{TOTAL.pattern}\W*\d")
TOTAL_OR_NAME = _words("summ?a")
SOMEONES_TOTAL = _words(r".+\b(?:total|sum|running|cumulative)\W?|(?:total|running)\b.+")
SUMMARY = _words(r"(?:average|avg|mean|rank|place|platz|wins|best|games played)[.:]?")
