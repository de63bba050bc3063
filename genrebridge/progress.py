"""The callback by which long work says how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, float, float], None]  # the stage, the work done and the stage's whole work


def no_progress(stage: str, done: float, total: float) -> None:
    """The callback that shows nothing."""
