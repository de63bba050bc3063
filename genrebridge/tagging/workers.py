"""Work on many files, shared among processes."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import chain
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
    work: Callable[[File], Result],
    files: Sequence[File],
    workers: int,
    *,
    at_a_time: int,
    helps: bool = False,
) -> Iterator[Iterator[Result]]:
    """The results in order. Workers start at once; with none, each result is made when it is asked for.

    At the end of the block, the files that a worker has taken are finished, and the rest are left.
    If this process `helps`, it takes files from the end whenever it would wait.
    """
    if not workers:
        yield map(work, files)
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    try:
        batches = (partial(_each, work, files[at : at + at_a_time]) for at in range(0, len(files), at_a_time))
        yield _in_order(deque((batch, pool.submit(batch)) for batch in batches), helps)
    finally:
        pool.shutdown(cancel_futures=True)


def _each(work: Callable[[File], Result], files: Sequence[File]) -> list[Result]:
    return list(map(work, files))


def _in_order(
    pending: deque[tuple[Callable[[], list[Result]], Future[list[Result]]]], helps: bool
) -> Iterator[Result]:
    last: deque[list[Result]] = deque()
    while pending:
        if helps and not pending[0][1].done() and pending[-1][1].cancel():
            last.appendleft(pending.pop()[0]())
        else:
            yield from pending.popleft()[1].result()
    yield from chain.from_iterable(last)


def _start_worker() -> None:
    """Leave Ctrl-C to the main process, and end with it if it is killed."""
    signal(SIGINT, SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
