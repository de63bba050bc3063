"""What the benchmarks share: the data folder, timers and the table printer."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import psutil

DATA = Path(os.environ.get("GENREBRIDGE_DATA", Path(__file__).parents[2] / "shared" / "data"))
SHARED_PIVOT = [DATA / "graphs" / "wikipedia-2026.nt", DATA / "graphs" / "dbpedia-2015.nt"]
GENREBRIDGE = Path(sys.executable).with_name("genrebridge")


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float
    cpu_seconds: float


def run_process(*command: object, repeats: int = 1, environment: Mapping[str, str] | None = None) -> Run:
    """Wall time and peak memory of a whole process, with those that it starts; the median run of `repeats`."""
    # An installed package has its bytecode, so the process may keep that.
    variables = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(environment or {})}
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile() as messages:
            start = time.perf_counter()
            process = subprocess.Popen(
                [str(part) for part in command],
                stdout=subprocess.DEVNULL,
                stderr=messages,
                env=variables,
            )
            with _family_sizes(process.pid) as sizes:
                _, status, usage = os.wait4(process.pid, 0)
                taken = time.perf_counter() - start
            peak = max([usage.ru_maxrss / 2**20, *sizes])
            runs.append(Run(taken, peak, usage.ru_utime + usage.ru_stime))
            if status:
                messages.seek(0)
                raise RuntimeError(f"{command} failed:\n{messages.read().decode()}")
    return sorted(runs, key=lambda run: run.seconds)[repeats // 2]


@contextmanager
def _family_sizes(pid: int) -> Iterator[list[float]]:
    """The gigabytes that a process and its children hold together, each second."""
    sizes, is_over = [], threading.Event()

    def watch() -> None:
        while not is_over.wait(1):
            with suppress(psutil.Error):
                family = [parent := psutil.Process(pid), *parent.children(recursive=True)]
                sizes.append(sum(each.memory_info().rss for each in family) / 2**30)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield sizes
    finally:
        is_over.set()


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Median wall time of a call."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return sorted(times)[repeats // 2]


def apart(work: Callable, *arguments: object):
    """Call `work` in a process of its own, because a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def one_parse() -> float:
    """The unit of time that travels between machines: rdflib reading the two pivot files."""
    import rdflib

    def parse() -> None:
        graph = rdflib.Graph()
        for path in SHARED_PIVOT:
            graph.parse(path)

    return seconds(parse, repeats=5)


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, as the docs show it."""
    print(f"\n### {title}\n")
    for row in chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
