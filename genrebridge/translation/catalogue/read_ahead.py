"""Reading a long tail of new texts on all cores. That is Python's work, so it takes processes."""

import pickle
import signal
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from functools import cache
from multiprocessing import parent_process
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from genrebridge.collector import collect_rarely, collector_paused
from genrebridge.model.model import Model
from genrebridge.translation.tag_book import Lookup, TagBook, Text

BLOCK = 1 << 10  # texts
_TEXTS_FOR_A_PROCESS = 1 << 13  # fewer are read before it has started
_MOST_PROCESSES = 7  # each holds a copy of the model
_IDLE = 20  # seconds, after which a process ends, even if this one was killed
_QUEUED, _AHEAD = 2, 5  # blocks for each process: sent to it, and read before they are needed


def processes_for(model: Model, texts: int, cores: int) -> int:
    """How many are worth starting beside this one. A caller's own thread or worker starts none."""
    is_main = threading.current_thread() is threading.main_thread() and parent_process() is None
    if not is_main or model.derivation.settings.encoder:
        return 0
    return min(cores - 1, texts // _TEXTS_FOR_A_PROCESS, _MOST_PROCESSES)


class ReadAhead(ExitStack):
    """Other processes read blocks of texts for `book`, and this one does too while it would wait for them.

    The model and the results travel in files, since a pipe would stall its writer while this process is busy.
    """

    def __init__(self, model: Model, book: TagBook, processes: int, *, with_rows: bool) -> None:
        from loky import ProcessPoolExecutor

        super().__init__()
        self._book, self._processes = book, processes
        self._job = Path(self.enter_context(TemporaryDirectory(prefix="genrebridge-"))) / "job"
        self._job.write_bytes(pickle.dumps((model, book.for_assigning, with_rows)))
        self._pool = ProcessPoolExecutor(processes, timeout=_IDLE, initializer=_start_process)
        self.callback(self._pool.shutdown, kill_workers=True)

    def read(self, blocks: Iterator[Sequence[Text]]) -> Iterator[list[Lookup]]:
        """Each block's lookups, in order."""
        ahead: deque[Future[Path] | list[Lookup]] = deque()
        while True:
            busy = [each for each in ahead if isinstance(each, Future) and not each.done()]
            can_send, has_room = len(busy) < _QUEUED * self._processes, len(ahead) < _AHEAD * self._processes
            if has_room and (can_send or ahead[0] is busy[0]) and (block := next(blocks, None)):
                ahead.append(
                    self._pool.submit(_read, self._job, block) if can_send else self._book.look_up(block)
                )
            elif ahead:
                first = ahead.popleft()
                yield self._received(first.result()) if isinstance(first, Future) else first
            else:
                return

    def _received(self, file: Path) -> list[Lookup]:
        with collector_paused():
            lookups = self._book.take_in(pickle.loads(file.read_bytes()))
        file.unlink()
        return lookups


def _start_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends this process
    collect_rarely()


@cache
def _opened(job: Path) -> tuple[TagBook, bool]:
    model, for_assigning, with_rows = pickle.loads(job.read_bytes())
    return TagBook(model, for_assigning=for_assigning), with_rows


def _read(job: Path, texts: Sequence[Text]) -> Path:
    book, with_rows = _opened(job)
    with NamedTemporaryFile(dir=job.parent, delete=False) as file:
        pickle.dump(book.handed_over(texts, with_rows=with_rows), file)
    return Path(file.name)
