import pytest
from msgspec.structs import replace

from gamestore.core.stream import StreamRef
from gamestore.play.views.summary import blank_summary
from gamestore.study.levels import suggested_level


def game(*opponents, won=True, **fields):
    blank = blank_summary(StreamRef(category="game", id="0" * 16, name="one"), "take5", "finished")
    return replace(blank, seats=(*opponents, "Ann"), winners=(len(opponents) + 1 if won else 1,), **fields)


WIN, LOSS = game("bot:greedy"), game("bot:greedy", won=False)


@pytest.mark.parametrize(
    ("games", "level"),
    [
        ([], None),
        ([WIN] * 2, None),
        ([WIN] * 3, "medium"),
        ([WIN, LOSS, WIN, LOSS, WIN], "medium"),
        ([LOSS, LOSS, LOSS, WIN, WIN, WIN], None),
        ([game("bot:medium", "bot:expert")] * 3, "hard"),
        ([game("bot:hard")] * 3, "expert"),
        ([game("bot:expert")] * 3, None),
        ([game("bot:medium", won=False), WIN, WIN, WIN], None),
        ([game("bot:greedy", "bo")] * 3, None),
        ([game("bot:greedy", "bot:random")] * 3, None),
        ([game("bo", won=False), game("bot:hard", status="playing"), WIN, WIN, WIN], "medium"),
        ([WIN, WIN, game("bot:greedy", game="match15")], None),
        ([WIN, WIN, game("bot:greedy", hinted_seats=(2,))], None),
        ([WIN, WIN, game("bot:greedy", labels=("seeded",))], None),
    ],
)
def test_the_next_level_is_suggested_after_three_fair_wins_in_five(games, level):
    assert suggested_level(games, "ann") == level
    assert suggested_level(games, "cy") is None
