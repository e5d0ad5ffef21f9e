"""Python hears Ctrl-C only on its main thread, so commands run on others while that one waits."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from carom import _core

T = TypeVar("T")

_SECONDS_BETWEEN_LOOKS = 0.1
# A run saves a checkpoint as it stops, and only then frees its folder.
_SECONDS_TO_STOP = 10


def _start_workers() -> None:
    """They are kept, and with them OpenMP's threads. A forked process has lost both."""
    global _workers
    _workers = ThreadPoolExecutor(max_workers=256, thread_name_prefix="carom")


_workers: ThreadPoolExecutor
_start_workers()
os.register_at_fork(after_in_child=_start_workers)


def wait_for(
    call: _core.Call, work: Callable[[], T], progress: Callable[[float], object] | None
) -> T:
    future = None
    try:
        future = _workers.submit(work)
        while not wait([future], _SECONDS_BETWEEN_LOOKS).done:
            if progress is not None:
                progress(call.share())
    except BaseException:
        call.stop()
        if future is not None:
            wait([future], _SECONDS_TO_STOP)
        raise
    return future.result()
