"""What annotated items say about a pair: how many of one tag's items also carry the other."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from genrebridge.alignment.formats.pairs import Justification, Relation
from genrebridge.alignment.relations.proposals import Proposal
from genrebridge.mapper.anchored import AnchoredTag

FEWEST_ITEMS = 5  # that carry both tags, for the data to propose a pair
_Z = 1.96
_MOST, _MUCH, _SOME, _HARDLY_ANY = 0.7, 0.55, 0.3, 0.1
_LEAST_LIFT = 1.5  # a tag that nearly every item carries is not broader than them all


class Overlap(NamedTuple):
    """Counts among the items that have tags in both systems."""

    both: int
    source: int
    target: int
    items: int

    @property
    def reason(self) -> str:
        return f"{self.both} of its {self.source} items are among the other's {self.target}"


def share_bounds(part: int, whole: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share, so that a few items prove little.

    >>> [round(bound, 2) for bound in share_bounds(9, 10)]
    [0.6, 0.98]
    """
    spread = _Z * math.sqrt(part * (whole - part) / whole + _Z**2 / 4) if whole else _Z**2 / 2
    return (part + _Z**2 / 2 - spread) / (whole + _Z**2), (part + _Z**2 / 2 + spread) / (whole + _Z**2)


def checked(proposal: Proposal, overlap: Overlap) -> Proposal | None:
    """The proposal as the data leaves it: surer, less sure, retyped, or refuted."""
    if not overlap.source or not overlap.target:
        return proposal
    forward, backward = share_bounds(overlap.both, overlap.source), share_bounds(overlap.both, overlap.target)
    if proposal.relation is Relation.NARROW:
        low, high = backward
    elif proposal.relation is Relation.BROAD:
        low, high = forward
    else:
        low, high = max(forward[0], backward[0]), max(forward[1], backward[1])
    relation, confidence = proposal.relation, proposal.confidence
    if high < _HARDLY_ANY:
        if relation not in (Relation.EXACT, Relation.CLOSE):
            return None
        relation, confidence = (
            Relation.RELATED,
            _SOME,
        )  # one name, which the two systems use for different music
    elif low >= _SOME:
        confidence += (1 - confidence) * low / 2
    elif high < _SOME:
        confidence *= 0.7
    else:
        return proposal
    return proposal._replace(
        relation=relation,
        confidence=confidence,
        justification=Justification.COMPOSITE,
        reason=f"{proposal.reason}; {overlap.reason}",
    )


def observed(source: AnchoredTag, overlaps: Mapping[AnchoredTag, Overlap]) -> Iterator[Proposal]:
    """The pairs that the data shows by itself. It never shows an exact one."""
    for target, overlap in overlaps.items():
        forward = share_bounds(overlap.both, overlap.source)
        backward = share_bounds(overlap.both, overlap.target)
        if forward[0] < _LEAST_LIFT * overlap.target / overlap.items:
            continue
        least, most = sorted((forward[0], backward[0]))
        if least >= _MUCH:
            relation, confidence = Relation.CLOSE, least
        elif forward[0] >= _MOST and backward[1] < _SOME:
            relation, confidence = Relation.BROAD, 0.8 * most
        elif backward[0] >= _MOST and forward[1] < _SOME:
            relation, confidence = Relation.NARROW, 0.8 * most
        elif least >= _SOME or forward[0] >= _MUCH:
            relation, confidence = Relation.RELATED, 0.8 * most
        else:
            continue
        yield Proposal(source, relation, target, confidence, Justification.UNSPECIFIED, overlap.reason)
