"""Real-time priority and CPU affinity for the threads between a request and its answer."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path


def schedule_serving_threads(priority: int, cores: Sequence[int]) -> None:
    """Applies to our rcl threads and the middleware's; not to Python's or the learner's."""
    python_threads = {thread.native_id for thread in threading.enumerate()}
    for task in Path("/proc/self/task").iterdir():
        thread = int(task.name)
        if thread in python_threads or (task / "comm").read_text().strip() == "lwsw_learn":
            continue
        try:
            if priority:
                os.sched_setscheduler(thread, os.SCHED_FIFO, os.sched_param(priority))
            if cores:
                os.sched_setaffinity(thread, cores)
        except PermissionError:
            raise ValueError(
                f"priority {priority} is not permitted; raise this user's rtprio limit"
            ) from None
        except OSError as error:
            raise ValueError(f"cpu_affinity {list(cores)}: {error.strerror}") from None
