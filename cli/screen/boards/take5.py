"""Take5's rows, players and hand."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import chain, repeat
from operator import attrgetter, itemgetter
from typing import Any, ClassVar, NamedTuple

from more_itertools import chunked, first, last, split_before
from rich.text import Text

from gamestore.game import AnyGame, Lines
from gamestore.sequences import find, indexed, places
from gamestore.text import counted
from gamestore.web.protocol.messages import Step

from ..drawing import BLANK, Block, Room, beside, boxed, cell, clickable
from .board import Board, Scene, said

COLOURS = {1: "", 2: "cyan", 3: "yellow", 5: "red", 7: "bold magenta"}
ROWS_WIDTH, PLAYERS_WIDTH = 44, 32


class Landing(NamedTuple):
    card: int
    row: int | None
    heads: int
    left: bool = False


class Take5Board(Board):
    pauses: ClassVar[Mapping[str, float]] = {"cards_revealed": 0.7, "card_placed": 0.5, "turn_ended": 0.4}

    def __init__(self, game: AnyGame) -> None:
        super().__init__(game)
        self._heads, self._row_length, self._hand_size = itemgetter("heads", "row_length", "hand_size")(game.legend)

    def draw(self, scene: Scene, room: Room) -> Block:
        """Cards are boxes where there is room, and otherwise take one line. Open hands come before boxes."""
        if scene.view.pool:
            return *self._pool(scene, room.width), BLANK, *self._open_hands(scene, places(scene.names))
        if not scene.view.rows:
            return ()
        is_wide = room.width >= ROWS_WIDTH + PLAYERS_WIDTH
        players = self._players(scene) if is_wide else self._players_and_hands(scene)

        others = filter(lambda seat: seat != scene.view.seat, places(scene.names))
        known = (BLANK, *self._open_hands(scene, others)) if is_wide and any(scene.view.open_hands or ()) else ()

        def laid_out(tall: bool, known: Block) -> Block:
            rows = tuple(chain.from_iterable(map(partial(self._row, scene, tall), places(scene.view.rows))))
            table = beside(rows, players, gap=2) if is_wide else (*rows, BLANK, *players)
            hand = self._hand(scene, tall, room.width)
            rule = Text("─ Your hand ".ljust(min(room.width, ROWS_WIDTH + PLAYERS_WIDTH + 2), "─"), "dim")
            return *table, *known, *((rule, *hand) if hand else (BLANK,))

        fitting = find(lambda block: len(block) <= room.height, map(laid_out, (True, False), repeat(known)))
        return fitting or laid_out(False, ())

    def story(self, scene: Scene) -> Lines:
        """The players' panel says where each card went, so only what was taken needs words."""
        view, turn = scene.view, _last_turn(scene)
        takings = said(filter(lambda step: step.data.get("taken"), turn))
        taken = map(lambda line: f"{line.strip().rpartition(':')[0]}.", takings)
        if view.pool:  # the last deal's end stays in view until everyone has picked once
            return *(() if all(view.open_hands) else taken), *_latest_picks(scene)
        is_new_deal = not view.open_hands and any(map(lambda step: step.type == "cards_dealt", turn))
        news = (f"Deal {view.deal} begins, with new rows and new hands.",) * is_new_deal
        return *(() if view.open_hands and not view.reveals else taken), *news

    def account(self, scene: Scene) -> Lines:
        return said(filter(lambda step: step.type in ("card_picked", "card_placed"), scene.steps))

    def progress(self, scene: Scene) -> str:
        view = scene.view
        if not view.deal:
            return ""
        turn = min(view.turn - (view.deal - 1) * self._hand_size + 1, self._hand_size)
        deal = f"deal {view.deal}, to {view.target}" if view.target else f"deal {view.deal} of {view.last_deal}"
        variants = ("professional",) * bool(view.professional) + ("logic",) * bool(view.open_hands)
        rules = ", ".join((view.rules, *variants)) if variants else f"{view.rules} rules"
        if view.pool:
            pick = min(*map(len, view.open_hands), self._hand_size - 1) + 1
            return f"{rules} · {deal} · pick {pick} of {self._hand_size}"
        return f"{rules} · {deal} · card {turn} of {self._hand_size}"

    def gone_key(self, scene: Scene) -> str:
        return "all hands" if scene.view.open_hands else "cards gone"

    def gone(self, scene: Scene) -> Lines:
        view = scene.view
        if view.open_hands:
            hands = map(attrgetter("plain"), self._open_hands(scene, places(scene.names)))
            return "Everyone saw these cards being picked.", "", *hands

        def shown(card: int) -> str:
            if card in view.seen:
                return "    · "
            return f"[{card}]".rjust(6) if card in (view.hand or ()) else f"{card:>5} "

        grid = map("".join, chunked(map(shown, range(1, view.highest_card + 1)), 10))
        return "A dot is a card that has been played in this deal. [Yours] are in brackets.", "", *grid

    def _card(self, card: int, tall: bool, marked: bool = False) -> Block:
        colour = COLOURS[self._heads[card]]
        if tall:
            return boxed(str(card), str(self._heads[card]), colour, marked)
        return (
            Text.assemble(
                (f"{card:>3}", f"{colour} bold {'reverse' * marked}"), ("⁰¹²³⁴⁵⁶⁷"[self._heads[card]], colour), " "
            ),
        )

    def _pool(self, scene: Scene, width: int) -> Block:
        """A picked card leaves a gap, so that no other moves under the pointer."""
        view = scene.view

        def shown(card: int) -> Text:
            if card not in view.pool:
                return cell("  ·", 5, "dim")
            face = self._card(card, tall=False, marked=str(card) == scene.pointed)
            return (clickable(face, choice=str(card)) if scene.question else face)[0]

        across = min(width // 5, 10 if view.highest_card < 70 else 15)
        return tuple(map(BLANK.join, chunked(map(shown, range(1, view.highest_card + 1)), across)))

    def _open_hands(self, scene: Scene, seats: Iterable[int]) -> Block:
        view = scene.view

        def line(seat: int) -> Text:
            cards = map(lambda card: Text(str(card), COLOURS[self._heads[card]]), view.open_hands[seat - 1])
            mark = ("▶" if seat == view.picker else " ", "green")
            score = (f"{view.scores[seat - 1]:>4}  " if view.pool else " ", "bold")
            return Text.assemble(mark, _name(scene, seat, 14), score, Text(" ").join(cards))

        return tuple(map(line, seats))

    def _row(self, scene: Scene, tall: bool, number: int) -> Block:
        cards, total, considered = scene.view.rows[number - 1], scene.view.row_heads[number - 1], _considered(scene)
        coming = considered if considered and considered.row == number else None
        just_placed = first(map(lambda step: step.type == "card_placed" and step.data["card"], scene.steps[-1:]), None)
        is_taken = bool(coming and coming.heads)
        placed = map(lambda card: self._card(card, tall, is_taken or card == just_placed), cards)
        empty = (*repeat(cell("  ·", 5, "dim"), self._row_length - len(cards)), cell("  ✗", 5, "red"))
        slots = tuple(map(_middle, empty, repeat(tall)))
        arriving = (self._card(coming.card, tall, marked=True),) if coming else ()
        taken_up = (*arriving, *placed) if coming and coming.left else (*placed, *arriving)
        warning = "bold red" if len(cards) == self._row_length else "dim"
        label = cell(f" takes {total}", 10, "bold red") if is_taken else cell(f" {counted(total, 'head')}", 10, warning)
        row = beside(_middle(cell(number, 3, "bold"), tall), *taken_up, *slots[len(arriving) :], _middle(label, tall))
        return clickable(row, choice=str(number)) if scene.question and scene.question.ask == "row" else row

    def _players(self, scene: Scene) -> Block:
        view = scene.view
        turn = _last_turn(scene)
        played = turn[0].data["cards"] if turn else view.reveals[-1].cards if view.reveals else ()
        placings = map(lambda step: step.data, filter(lambda step: step.type == "card_placed", turn))
        by_seat = indexed(lambda placing: placing["seat"], placings)

        def line(seat: int) -> Text:
            card = self._card(played[seat - 1], False, played[seat - 1] in view.unplaced[:1])[0] if played else BLANK
            chosen = ("✓" if view.chosen[seat - 1] else " ", "green")
            score = (f"{view.scores[seat - 1]:>4} ", "bold")
            return Text.assemble(chosen, _name(scene, seat, 14), score, card, _fate(by_seat.get(seat)))

        heading = f"{'Heads':>19}  {'This turn' if view.unplaced else 'Last turn' if played else ''}"
        return Text(heading, "dim"), *map(line, places(scene.names))

    def _players_and_hands(self, scene: Scene) -> Block:
        view = scene.view

        def line(seat: int) -> Text:
            is_own = seat == view.seat
            hands = view.hands or view.open_hands
            hand = hands[seat - 1] if hands else (view.hand or ()) if is_own else ()
            choice = view.choices[seat - 1] if view.choices else view.choice if is_own else None
            revealed = view.reveals[-1].cards[seat - 1] if view.unplaced else None
            out = choice or (revealed if revealed in view.unplaced else None)
            cards = map(
                lambda card: Text(str(card), "reverse" if card == out else COLOURS[self._heads[card]]), _with(hand, out)
            )
            score = (f"{view.scores[seat - 1]:>4}  ", "bold")
            return Text.assemble(_name(scene, seat, 12), score, Text(" ").join(cards))

        return tuple(map(line, places(scene.names)))

    def _hand(self, scene: Scene, tall: bool, width: int) -> Block:
        view = scene.view
        column = max(5, min(8, (width + 2) // self._hand_size))
        is_asked = bool(scene.question and scene.question.ask == "card")

        def held(prospect: Any) -> Block:
            row = f"row {prospect.row}" if column > 5 else f"row{prospect.row}"  # or neighbours would run together
            nowhere = "none" if view.professional else "low"
            where = cell(nowhere.center(5) if prospect.too_low else "◂" * prospect.left + row, column, "dim")
            at_least = "+" * (prospect.row is None)
            cost = f"{'take' * (column > 7)} {prospect.heads}{at_least}" if prospect.heads else ""
            card = (*self._card(prospect.card, tall, is_asked and str(prospect.card) == scene.pointed), where)
            block = (*card, cell(cost, column, "bold red"))
            return clickable(block, choice=str(prospect.card)) if is_asked else block

        return beside(*map(held, view.prospects or ()))


def _last_turn(scene: Scene) -> list[Step]:
    turn = last(split_before(scene.steps, lambda step: step.type == "cards_revealed"), [])
    return turn if turn and turn[0].type == "cards_revealed" else []


def _latest_picks(scene: Scene) -> Lines:
    """The last round of them, in one sentence."""
    draft = last(split_before(scene.steps, lambda step: step.type == "draft_opened"), [])
    picks = tuple(filter(lambda step: step.type == "card_picked", draft))[-len(scene.names) :]
    told = map(lambda step: f"{scene.names[step.data['seat'] - 1]} {step.data['card']}", picks)
    return (f"Last picks: {', '.join(told)}." if picks else "Pick in turn. The last four cards start the rows.",)


def _middle(text: Text, tall: bool) -> Block:
    return (BLANK, text, BLANK) if tall else (text,)


def _considered(scene: Scene) -> Landing | None:
    """What the answer under the pointer would do."""
    view = scene.view
    if scene.question and scene.question.ask == "row" and scene.pointed:
        row = int(scene.pointed)
        return Landing(view.unplaced[0], row, view.row_heads[row - 1])
    found = find(lambda prospect: str(prospect.card) == scene.pointed, view.prospects or ())
    return Landing(found.card, found.row, found.heads, found.left) if found else None


def _name(scene: Scene, seat: int, width: int) -> Text:
    return cell(scene.names[seat - 1], width, "bold cyan" if seat == scene.view.seat else "")


def _fate(placing: Mapping[str, Any] | None) -> Text:
    if placing is None:
        return BLANK
    return Text(f"took {placing['heads']}", "bold red") if placing["taken"] else Text(f"row {placing['row']}", "dim")


def _with(hand: tuple[int, ...], card: int | None) -> list[int]:
    return sorted({*hand, card} if card else hand)
