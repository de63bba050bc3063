"""What the requests share: the current snapshot, the decisions file and the worker processes."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from typing import TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from genrebridge.errors import InputError
from genrebridge.model.model import Model
from genrebridge.server.base import Base
from genrebridge.server.decision_file import DecisionFile
from genrebridge.server.kept_results import KeptResults
from genrebridge.server.settings import Access, QueryLimits
from genrebridge.server.sheet import Sheet
from genrebridge.server.snapshot import Snapshot
from genrebridge.server.workers import Workers

logger = logging.getLogger(__name__)

T = TypeVar("T")

_QUERIES_AT_ONCE = 2
_MOST_ALIGNED_AHEAD = 5_000  # source tags. With more, the start is not held up for Review


class Service:
    """Queries and exports have processes of their own, so that a long one holds up nothing else."""

    def __init__(self, model: Model, file: DecisionFile, access: Access, limits: QueryLimits) -> None:
        self.file = file
        self.access = access
        self.limits = limits
        self.query_workers = Workers(_QUERIES_AT_ONCE)
        self.export_workers = Workers(1)
        self.results = KeptResults()
        self.previewing = asyncio.Lock()  # one at a time, so that they leave room for decisions
        self.run = secrets.token_hex(4)  # revisions count within it
        self._snapshot = self.file.read(Base.of(model))
        self._snapshot.warm_up()
        self._sheet = Sheet(self._snapshot) if len(model.derivation.sources) <= _MOST_ALIGNED_AHEAD else None
        _ = self._sheet and (self._sheet.order, self._snapshot.base.saved.notes)
        self._aligning, self._changing = asyncio.Lock(), asyncio.Lock()
        self._unreadable: tuple[int, ...] | None = None

    async def current(self) -> Snapshot:
        """The snapshot for the file as it is now, or as it last was when it could be read."""
        if self.file.has_changed() and not self._changing.locked():
            async with self._changing:
                if (stamp := self.file.stamp()) != self._unreadable:
                    try:
                        self._snapshot = await run_in_threadpool(self.file.read, self._snapshot.base)
                    except (InputError, OSError) as error:
                        self._unreadable = stamp
                        logger.warning("%s; the earlier decisions stay in force", error)
        return self._snapshot

    async def sheet(self) -> Sheet:
        """The rows of the current snapshot."""
        async with self._aligning:
            snapshot = await self.current()
            if self._sheet is None or self._sheet.snapshot is not snapshot:
                self._sheet = await run_in_threadpool(Sheet, snapshot, self._sheet)
            return self._sheet

    async def change(self, decide: Callable[[Snapshot], tuple[Snapshot, T]]) -> T:
        """Save the snapshot that `decide` makes of the current one, and only then put it in force."""
        async with self._changing:
            return await run_in_threadpool(self._change, decide)

    async def stop(self) -> None:
        await self.query_workers.stop()
        await self.export_workers.stop()

    def _change(self, decide: Callable[[Snapshot], tuple[Snapshot, T]]) -> T:
        try:
            with self.file.lock():
                if self.file.has_changed():
                    try:
                        self._snapshot = self.file.read(self._snapshot.base)
                    except InputError as error:
                        raise HTTPException(
                            409, f"nothing was saved, as the file needs mending: {error}"
                        ) from None
                snapshot, outcome = decide(self._snapshot)
                self.file.write(snapshot.filed)
        except OSError as error:
            raise HTTPException(
                500, f"cannot save {self.file.path.name}: {error.strerror or error}"
            ) from None
        self._snapshot = snapshot
        return outcome
