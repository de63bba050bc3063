"""The inside of a worker process: it holds a copy of the bridge, and runs the jobs that the server sends."""

import os
import pickle
import queue
import struct
import sys
import threading
from functools import cached_property

from pyoxigraph import Store

from genrebridge.alignment.stored import Ledger, with_ledger
from genrebridge.model.model import Model
from genrebridge.sparql.dataset import whole_store
from genrebridge.sparql.querying import query_prefixes

LENGTH = struct.Struct("!Q")  # of the pickle that follows. Only the server and its own child use the pipes.


class Workbench:
    """`model` has every decision in its graph."""

    model: Model
    _base: Model

    def load(self, base: Model | None, ledger: Ledger) -> None:
        """With no `base`, the last one stays."""
        if base is not None:
            self._base = base
            _ = base.prior  # made now, so that it outlasts changes to the decisions
        vars(self).pop("dataset", None)
        self.model = with_ledger(self._base, ledger)

    @cached_property
    def dataset(self) -> tuple[Store, dict[str, str]]:
        """What users query, and the prefixes that are declared for them."""
        return whole_store(self.model), query_prefixes(self.model)


def work() -> None:
    """Answer each job on standard input with its result or its exception."""
    if hasattr(os, "nice"):
        os.nice(10)  # translations come first
    replies, bench = sys.stdout.buffer, Workbench()
    sys.stdout = sys.stderr
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read_jobs, args=(jobs,), daemon=True).start()
    while True:
        try:
            outcome = pickle.loads(jobs.get())(bench)
        except Exception as error:
            outcome = error
        reply = pickle.dumps(outcome)
        replies.write(LENGTH.pack(len(reply)) + reply)
        replies.flush()
        del outcome, reply


def _read_jobs(jobs: "queue.SimpleQueue[bytes]") -> None:
    """The pipe closes however the server ends. That ends this process too, even in mid-query."""
    pipe = sys.stdin.buffer
    while len(header := pipe.read(LENGTH.size)) == LENGTH.size:
        jobs.put(pipe.read(*LENGTH.unpack(header)))
    os._exit(0)
