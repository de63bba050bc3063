"""Keeping a set of pairs consistent with SKOS, by dropping the weakest pair of each clash."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from genrebridge.alignment.formats.pairs import Clash, Pair, Relation
from genrebridge.reach import reachable

Link = tuple[str, str]

_EXACT_AND_OTHER = "an exact match cannot also be a broad, narrow or related one (SKOS S46)"
_RELATED_AND_BROADER = "related concepts cannot also be broader and narrower (SKOS S27)"
_CYCLE = "it would make a concept broader than itself"
# A close match clashes with nothing.
_INSTEAD = {
    Relation.EXACT: (Relation.CLOSE,),
    Relation.BROAD: (Relation.RELATED, Relation.CLOSE),
    Relation.NARROW: (Relation.RELATED, Relation.CLOSE),
    Relation.RELATED: (Relation.BROAD, Relation.NARROW, Relation.CLOSE),
}


@dataclass(frozen=True, slots=True)
class Background:
    """What the vocabularies say themselves. It is never dropped, and its own clashes are left alone."""

    broader: tuple[Link, ...] = ()  # (narrower concept, broader concept)
    related: tuple[Link, ...] = ()
    exact: tuple[Link, ...] = ()


def repair(
    pairs: Iterable[Pair], background: Background, needed: Callable[[Pair], bool] = lambda pair: False
) -> tuple[list[Pair], list[Clash]]:
    """Split pairs into those kept, in their order, and those that clash with stronger ones.

    A reviewed pair is stronger than any other; after that, confidence decides. A `needed` pair that clashes
    is kept all the same, under a relation that does not.

    >>> weak = Pair("a", Relation.RELATED, "c", confidence=0.4)
    >>> strong = Pair("a", Relation.BROAD, "b", confidence=0.9)
    >>> kept, dropped = repair([weak, strong], Background(broader=(("b", "c"),)))
    >>> print(*dropped)
    a skos:relatedMatch c: related concepts cannot also be broader and narrower (SKOS S27)
    """
    given = list(pairs)
    statements = _Statements(background)
    reasons = {}
    for index in sorted(range(len(given)), key=lambda index: _weakness(given[index])):
        if reason := statements.objection(given[index]):
            reasons[index] = reason
        else:
            statements.add(given[index])
    clashes = [Clash(given[index], reasons[index]) for index in sorted(reasons)]
    for index in [index for index in reasons if needed(given[index])]:
        others = (replace(given[index], relation=each) for each in _INSTEAD[given[index].relation])
        given[index] = next(pair for pair in others if not statements.objection(pair))
        statements.add(given[index])
        del reasons[index]
    return [pair for index, pair in enumerate(given) if index not in reasons], clashes


def _weakness(pair: Pair) -> tuple[object, ...]:
    return not pair.reviewed, -(1.0 if pair.confidence is None else pair.confidence), pair.triple


class _Statements:
    """The statements accepted so far, indexed for the closures that SKOS defines."""

    def __init__(self, background: Background) -> None:
        self.up: dict[str, set[str]] = defaultdict(set)
        self.down: dict[str, set[str]] = defaultdict(set)
        self.related: dict[str, set[str]] = defaultdict(set)
        self.exact: dict[str, set[str]] = defaultdict(set)
        self.inexact: dict[str, set[str]] = defaultdict(set)  # broad, narrow and related matches, both ways
        for links, forward, backward in (
            (background.broader, self.up, self.down),
            (background.related, self.related, self.related),
            (background.exact, self.exact, self.exact),
        ):
            for first, second in links:
                forward[first].add(second)
                backward[second].add(first)

    def objection(self, pair: Pair) -> str | None:
        first, second = _oriented(pair)
        if pair.relation is Relation.CLOSE:
            return None
        if pair.relation is Relation.EXACT:
            joined = _touch(_reach(first, self.exact), self.inexact, _reach(second, self.exact))
            return _EXACT_AND_OTHER if joined else None
        if second in _reach(first, self.exact):
            return _EXACT_AND_OTHER
        if pair.relation is Relation.RELATED:
            ranked = second in _reach(first, self.up) or first in _reach(second, self.up)
            return _RELATED_AND_BROADER if ranked else None
        if _touch(_reach(first, self.down), self.related, _reach(second, self.up)):
            return _RELATED_AND_BROADER
        # SKOS allows a cycle, so a person may state one, but we never propose one.
        if not pair.reviewed and first in _reach(second, self.up, self.exact):
            return _CYCLE
        return None

    def add(self, pair: Pair) -> None:
        first, second = _oriented(pair)
        indexes = {
            Relation.CLOSE: [],
            Relation.EXACT: [(self.exact, self.exact)],
            Relation.RELATED: [(self.related, self.related), (self.inexact, self.inexact)],
        }.get(pair.relation, [(self.up, self.down), (self.inexact, self.inexact)])
        for forward, backward in indexes:
            forward[first].add(second)
            backward[second].add(first)


def _oriented(pair: Pair) -> Link:
    """The pair's concepts, the narrower first."""
    return (pair.object, pair.subject) if pair.relation is Relation.NARROW else (pair.subject, pair.object)


def _reach(start: str, *edges: Mapping[str, set[str]]) -> set[str]:
    """`start`, and all that any chain of the edges leads to."""
    return {start, *reachable(start, lambda each: [end for index in edges for end in index.get(each, ())])}


def _touch(starts: set[str], edges: Mapping[str, set[str]], ends: set[str]) -> bool:
    return any(not ends.isdisjoint(edges[start]) for start in starts if start in edges)
