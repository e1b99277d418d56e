"""Games with chosen results, stored quickly."""

from gamestore.play.creation import Plan
from gamestore.play.reporting import Report

HEADS = {"rules": "official"}


def store_report(writer, report):
    return writer.create(report.plan, report.events(writer.now())).after


def reported(writer, scores, day="2026-03-06", **plan):
    """One deal of Take5, in which the fewest heads win. `scores` is by player."""
    plan = Plan(game="take5", seats=tuple(scores), options=HEADS, played_on=day, **plan)
    return store_report(writer, Report(plan, (tuple(scores.values()),), finished=True))


def spring(writer):
    """Three evenings of one league, and a game outside it."""
    reported(writer, {"Ann": 3, "Bo": 10, "Cy": 10, "Di": 20}, "2026-03-06", league="Spring", name="one")
    reported(writer, {"ann": 12, "Bo": 4}, "2026-03-13", league="spring", name="two")
    reported(writer, {"Cy": 5, "Bo": 9, "Anne": 7}, "2026-03-20", league="SPRING", name="three")
    reported(writer, {"Di": 5, "Ed": 9}, "2026-03-20", name="friendly")
