"""The one search for best paths, through the pivot and through places."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from genrebridge.mapper.pivot_graph import EDGE_KINDS, PARENTHOOD, STANDING, PivotGraph, Places

WITHIN = "within"  # the kind of step from a place
Step = tuple[str, str, float]  # where it leads, its kind, and the share of the strength that it keeps


class Path(NamedTuple):
    """A way to `end`. Its strength is the product of its steps."""

    end: str
    strength: float = 1.0
    steps: int = 0
    is_upward: bool = True
    kind: str | None = None  # of its last step
    before: "Path | None" = None
    takes_a_second_parent: bool = False

    def stops(self) -> list["Path"]:
        """The path to each of its nodes, from the first."""
        return [*(self.before.stops() if self.before else ()), self]

    def sideways(self) -> list[str | None]:
        """The kinds of its steps that lead to no parent."""
        return [stop.kind for stop in self.stops()[1:] if stop.kind not in PARENTHOOD]


def best_paths(start: str, steps: Callable[[str], Iterable[Step]], least: float) -> Iterator[Path]:
    """The strongest path to each node, strongest first (Dijkstra's method), down to the strength `least`."""
    queue, done = [(-1.0, start, 0, Path(start))], set()
    pushed = 0
    while queue:
        path = heappop(queue)[-1]
        if path.end not in done:
            done.add(path.end)
            yield path
            for end, kind, share in steps(path.end):
                if end not in done and (strength := path.strength * share) >= least:
                    is_upward = path.is_upward and kind in (*PARENTHOOD, WITHIN)
                    is_aside = path.takes_a_second_parent or kind == "second-parent"
                    longer = Path(end, strength, path.steps + 1, is_upward, kind, path, is_aside)
                    pushed += 1
                    heappush(queue, (-strength, end, pushed, longer))


class Paths:
    """`shares` gives, for each kind of edge, what a step along it keeps."""

    def __init__(self, pivot: PivotGraph, places: Places, shares: Mapping[str, float]) -> None:
        self._pivot, self._places, self._shares = pivot, places, shares
        related = pivot.edges[pivot.edges[:, 2] == EDGE_KINDS.index("related")][:, [1, 0, 2]]
        edges = np.vstack([pivot.edges, related])
        self._edges = edges[np.argsort(edges[:, 0], kind="stable")]
        self._starts = np.searchsorted(self._edges[:, 0], np.arange(len(pivot.iris) + 1))
        self._steps: dict[str, list[Step]] = {}
        self._above: dict[str, dict[str, Path]] = {}
        self.kinship = lru_cache(1 << 15)(self._kinship)

    def steps(self, node: str) -> list[Step]:
        """The steps from a genre, or from a place to those that contain it."""
        if (steps := self._steps.get(node)) is None:
            pivot, shares = self._pivot, self._shares
            if (position := pivot.index.get(node)) is None:
                steps = [(place, WITHIN, shares[WITHIN]) for place in self._places.within.get(node, ())]
            else:
                edges = self._edges[self._starts[position] : self._starts[position + 1]].tolist()
                steps = [
                    (pivot.iris[end], EDGE_KINDS[kind], shares[EDGE_KINDS[kind]]) for _, end, kind in edges
                ]
            self._steps[node] = steps
        return steps

    def above(self, node: str) -> dict[str, Path]:
        """The genre and all that it is a kind of, or the place and all that contain it; the nearest first."""
        if (found := self._above.get(node)) is None:
            paths = best_paths(node, self._upward, 0)
            found = self._above[node] = {path.end: path for path in paths}
        return found

    def family(self, genre: str) -> str:
        """The nearest genre with no parent, at or above this one. In a cycle, the farthest genre."""
        above = self.above(genre)
        return next((each for each in above if not any(self._upward(each))), next(reversed(above)))

    def around(self, genre: str, least: float) -> Iterator[Path]:
        """Paths that may also step sideways: to a neighbour, an origin or a related genre."""
        return best_paths(genre, lambda node: (s for s in self.steps(node) if s[1] not in STANDING), least)

    def _kinship(self, genre: str, other: str) -> float:
        """How near two genres are by a shared ancestor, from 0 to 1."""
        ours, theirs = self.above(genre), self.above(other)
        return max(
            (ours[both].strength * theirs[both].strength for both in ours.keys() & theirs.keys()), default=0
        )

    def fittest(self, senses: Sequence[str], context: Sequence[str]) -> int | None:
        """The position of the sense that is nearest to any genre of the context, if one is near at all."""
        kinships = [max((self.kinship(sense, other) for other in context), default=0) for sense in senses]
        return kinships.index(max(kinships)) if max(kinships) else None

    def _upward(self, node: str) -> Iterator[Step]:
        return (step for step in self.steps(node) if step[1] in (*PARENTHOOD, WITHIN))
