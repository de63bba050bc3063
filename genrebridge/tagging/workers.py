"""Work on many files, shared among processes."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from signal import SIG_IGN, SIGINT, signal
from threading import Thread
from typing import TypeVar

File = TypeVar("File")
Result = TypeVar("Result")

_FILES_FOR_A_WORKER = 500
_MOST_WORKERS = 8


def worker_count(files: int, *, cores_kept: int = 0) -> int:
    """How many processes are worth starting."""
    return min(files // _FILES_FOR_A_WORKER, (os.cpu_count() or 1) - cores_kept, _MOST_WORKERS)


@contextmanager
def results_of(
    work: Callable[[File], Result], files: Sequence[File], workers: int, *, at_a_time: int
) -> Iterator[Iterator[Result]]:
    """The results in order. Workers start at once; with none, each result is made when it is asked for.

    At the end of the block, the files that a worker has taken are finished, and the rest are left.
    """
    if not workers:
        yield map(work, files)
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    try:
        yield pool.map(work, files, chunksize=at_a_time)
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Leave Ctrl-C to the main process, and end with it if it is killed."""
    signal(SIGINT, SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
