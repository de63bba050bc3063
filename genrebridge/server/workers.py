"""Processes for the work that is slow or cannot be trusted to end. The SPARQL engine can only be killed."""

import asyncio
import os
import pickle
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeVar

import psutil
from starlette.exceptions import HTTPException

from genrebridge.server.base import Base
from genrebridge.server.settings import QueryLimits
from genrebridge.server.snapshot import Snapshot
from genrebridge.server.workbench import LENGTH, Workbench

T = TypeVar("T")
Job = Callable[[Workbench], T]

_PROGRAM = "from genrebridge.server.workbench import work; work()"
_SECONDS_BETWEEN_CHECKS = 0.02


class Worker:
    """One process, started when first needed and again after it was killed."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._base: Base | None = None
        self._revision = -1
        self._resting_bytes: int | None = None

    async def bring_up_to(self, snapshot: Snapshot) -> None:
        if self._process is None or self._process.returncode is not None:
            self._base = None
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-c", _PROGRAM),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                start_new_session=True,  # Ctrl-C is for the server, which then ends its workers
            )
        if self._base is not snapshot.base or self._revision != snapshot.revision:
            base = None if self._base is snapshot.base else snapshot.base.model
            await self.run(partial(Workbench.load, base=base, ledger=snapshot.ledger))
            self._base, self._revision, self._resting_bytes = snapshot.base, snapshot.revision, None

    async def run(self, job: Job[T]) -> T:
        """The job's result, or its exception. If the wait is cancelled, the process is killed."""
        assert self._process and self._process.stdin and self._process.stdout
        sent, received = self._process.stdin, self._process.stdout
        try:
            message = await asyncio.to_thread(pickle.dumps, job)
            sent.write(LENGTH.pack(len(message)) + message)
            (length,) = LENGTH.unpack(await received.readexactly(LENGTH.size))
            outcome: T | Exception = pickle.loads(await received.readexactly(length))
        except asyncio.IncompleteReadError as error:
            await self.stop()
            raise HTTPException(500, "the process for this request ended before it answered") from error
        except asyncio.CancelledError:
            await self.stop()
            raise
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def run_within(self, limits: QueryLimits, job: Job[T]) -> T:
        """Memory is counted from what the process held when it first ran a job within limits."""
        assert self._process
        process = psutil.Process(self._process.pid)
        self._resting_bytes = self._resting_bytes or process.memory_info().rss
        most_bytes = self._resting_bytes + (limits.megabytes << 20)
        running = asyncio.ensure_future(self.run(job))
        try:
            async with asyncio.timeout(limits.seconds):
                while not (await asyncio.wait([running], timeout=_SECONDS_BETWEEN_CHECKS))[0]:
                    with suppress(psutil.NoSuchProcess):
                        if process.memory_info().rss > most_bytes:
                            message = f"the query was stopped at the memory limit of {limits.megabytes:,} MB"
                            raise HTTPException(422, message)
            return running.result()
        except TimeoutError:
            raise HTTPException(504, f"the query timed out: the time limit is {limits.seconds:g} s") from None
        finally:
            running.cancel()
            await asyncio.wait([running])

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()


class Workers:
    """A pool. The worker that was used last is lent first, so a second one starts only under load."""

    def __init__(self, size: int) -> None:
        self._all = [Worker() for _ in range(size)]
        self._idle: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()
        for worker in self._all:
            self._idle.put_nowait(worker)

    @asynccontextmanager
    async def lend(self, snapshot: Snapshot, patience: float | None = None) -> AsyncIterator[Worker]:
        """A worker that holds the snapshot, if one is free within `patience` seconds."""
        try:
            async with asyncio.timeout(patience):
                worker = await self._idle.get()
        except TimeoutError:
            raise HTTPException(503, "the server is busy with other queries", {"retry-after": "5"}) from None
        try:
            await worker.bring_up_to(snapshot)
            yield worker
        finally:
            self._idle.put_nowait(worker)

    async def run(self, snapshot: Snapshot, job: Job[T]) -> T:
        async with self.lend(snapshot) as worker:
            return await worker.run(job)

    async def stop(self) -> None:
        for worker in self._all:
            await worker.stop()
