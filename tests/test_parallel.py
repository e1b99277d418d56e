import multiprocessing
import time
from contextlib import closing

import pytest

from gamestore.parallel import in_parallel


def test_an_interruption_ends_our_workers_and_no_other_process():
    theirs = multiprocessing.get_context("spawn").Process(target=time.sleep, args=(60,), daemon=True)
    theirs.start()
    before = set(multiprocessing.active_children())
    with closing(in_parallel(time.sleep, (0, 60, 60), workers=2)) as results:
        next(results)
        with pytest.raises(KeyboardInterrupt):
            results.throw(KeyboardInterrupt)
    assert theirs.is_alive() and set(multiprocessing.active_children()) <= before
    theirs.kill()
