"""How sure a plan's answers are, and which genres to check first."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from genrebridge.tagging.rewriting import Rewriter

if TYPE_CHECKING:
    from genrebridge.tagging.planning import Change


class Doubt(NamedTuple):
    genre: str
    target: str
    confidence: float
    files: int


class Sureness(NamedTuple):
    answers: int = 0  # the target tags in all changed files
    sure: int = 0
    doubts: tuple[Doubt, ...] = ()  # by the number of files that each is expected to get wrong


def sureness(changes: "Sequence[Change]", rewriter: Rewriter) -> Sureness:
    from genrebridge.model.confidence import SURE

    files = Counter[tuple[str, str, float]]()
    unsure = Counter(
        (change.old.values, frozenset(one.tag for one in change.answers if (one.confidence or 0) < SURE))
        for change in changes
    )
    for (old, written), count in unsure.items():
        for genre in rewriter.listed(old) if written else ():
            if answer := next((each for each in rewriter.alone(genre) if each.tag in written), None):
                files[genre, answer.tag, answer.confidence or 0] += count
    doubts = [Doubt(*key, count) for key, count in files.items() if key[2] < SURE]
    confidences = [answer.confidence or 0 for change in changes for answer in change.answers]
    return Sureness(
        len(confidences),
        sum(confidence >= SURE for confidence in confidences),
        tuple(sorted(doubts, key=lambda doubt: (-doubt.files * (1 - doubt.confidence), doubt))),
    )
