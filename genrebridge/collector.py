"""Python's cycle collector, held off while it could only cost time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_rarely() -> None:
    """For a process of our own, whose work makes many small objects and hardly a cycle."""
    gc.set_threshold(1_000_000)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many small objects and no cycles."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
