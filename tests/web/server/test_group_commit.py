"""Games that share a commit share nothing else."""

import asyncio

from gamestore.web.server.live.group_commit import GroupCommit
from tests.core.chairs import CHAIRS, sit


class Followed:
    def __init__(self, name):
        self.stream = CHAIRS.empty(name)

    def changed(self, change, is_ours):
        self.stream = change.after
        if self.stream.ref.id == "noisy":
            raise ZeroDivisionError


def test_a_listener_that_fails_costs_nobody_their_move(writer, caplog):
    rooms = [Followed("noisy"), Followed("calm")]

    async def move_in_both():
        commits = GroupCommit(writer)
        moved = [commits.execute(room, sit("ann")) for room in rooms]
        running = asyncio.create_task(commits.run())
        streams = await asyncio.gather(*moved)
        running.cancel()
        commits.thread.close()
        return streams

    assert asyncio.run(move_in_both()) == [writer.load_stream(CHAIRS.empty(name)) for name in ("noisy", "calm")]
    assert [room.stream.state for room in rooms] == [("ann",)] * 2 and "ZeroDivisionError" in caplog.text
