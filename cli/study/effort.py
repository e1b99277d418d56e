"""How a command works on a review: on all cores, with a progress bar."""

from functools import partial

from gamestore.study.choices import Effort

from ..terminal.progress import with_progress

# A thread to draw the bar would rule out forking the workers.
FULL_EFFORT = Effort(all_cores=True, progress=partial(with_progress, "Reviewing", threaded=False))
