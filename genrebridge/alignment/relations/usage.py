"""What annotated items say about a pair: how many of one tag's items also carry the other."""

from collections.abc import Iterator
from math import sqrt

from genrebridge.alignment.formats.pairs import Relation
from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.routes import Way
from genrebridge.model.answers import Answer
from genrebridge.model.cooccurrence import Counts
from genrebridge.model.model import Model
from genrebridge.model.revising import LEARNED

_Z = 1.96  # the normal quantile of a 95% interval


def share_bounds(part: int, whole: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share, so that a few items prove little.

    >>> [round(bound, 2) for bound in share_bounds(9, 10)]
    [0.6, 0.98]
    """
    spread = _Z * sqrt(part * (whole - part) / whole + _Z**2 / 4) if whole else _Z**2 / 2
    return (part + _Z**2 / 2 - spread) / (whole + _Z**2), (part + _Z**2 / 2 + spread) / (whole + _Z**2)


class Usage:
    """Target tags are given by position. A cold bridge's usage says nothing."""

    def __init__(self, model: Model) -> None:
        self._counts, self._derivation = model.cooccurrence, model.derivation
        self._headings = set(model.hierarchy.headings.tolist())
        number = model.derivation.parameters.number
        self._most, self._hardly_any = number("usage-most"), number("usage-hardly-any")

    def relation(self, source: AnchoredTag, target: int) -> Relation | None:
        """The relation that the counts show by themselves. It is never exact."""
        counts = self._of(source, target)
        return self._shown(counts)[0] if counts else None

    def refutes(self, source: AnchoredTag, target: int) -> bool:
        """Whether the two tags hardly ever meet."""
        counts = self._of(source, target)
        return (
            counts is not None
            and share_bounds(counts.both, min(counts.source, counts.target))[1] < self._hardly_any
        )

    def observed(self, source: AnchoredTag) -> Iterator[tuple[Relation, Answer]]:
        """The pairs that the counts show, each with the least share that they prove."""
        index = self._derivation.target_index
        for iri, counts in self._counts.companions(source.tag.iri, self._most) if self._counts else ():
            relation, share = self._shown(counts)
            if relation and iri in index and index[iri] not in self._headings:
                yield relation, Answer(index[iri], share, LEARNED, Way.LEARNED)

    def reason(self, source: AnchoredTag, target: int) -> str:
        counts = self._of(source, target)
        return (
            f"{counts.both} of its {counts.source} items are among the other's {counts.target}"
            if counts
            else ""
        )

    def _of(self, source: AnchoredTag, target: int) -> Counts | None:
        counts = self._counts and self._counts.of(source.tag.iri, self._derivation.targets[target].iri)
        return counts if counts and counts.source and counts.target else None

    def _shown(self, counts: Counts) -> tuple[Relation | None, float]:
        ours, theirs = (share_bounds(counts.both, whole) for whole in (counts.source, counts.target))
        if ours[0] <= counts.target / counts.items:  # a tag on nearly every item is not above all others
            return None, 0
        if min(ours[0], theirs[0]) >= self._most:
            return Relation.CLOSE, min(ours[0], theirs[0])
        if ours[0] >= self._most > theirs[1]:
            return Relation.BROAD, ours[0]
        return (Relation.NARROW, theirs[0]) if theirs[0] >= self._most > ours[1] else (None, 0)
