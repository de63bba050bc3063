"""Broad and narrow pairs, by climbing the vocabularies, the pivot, and the head words of labels."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import count
from typing import NamedTuple

from genrebridge.alignment.formats.pairs import Justification, Relation
from genrebridge.alignment.relations.genres import Genres
from genrebridge.alignment.relations.names import reduced
from genrebridge.alignment.relations.proposals import Proposal, Weight
from genrebridge.alignment.relations.senses import Sense
from genrebridge.alignment.relations.sides import ALIAS, Head, Node, Side, naming
from genrebridge.mapper.normaliser import Normaliser
from genrebridge.text.words import Words

# How sure each kind of step is. A path is as sure as the product of its steps.
_OWN_PARENT, _HEAD, _UNKNOWN_HEAD, _PART = 0.9, 0.88, 0.75, 0.65
_CLOSE, _OTHER_BRANCH, _LAST_RESORT = 0.85, 0.85, 0.7
_BACKED = 0.7  # a weight in the prior
_LEAST = 0.45
_LEAST_NARROWER = 0.7  # a wide tag has many paths from below, so some weak one is bound to be wrong
_SHARE_OF_BEST = 0.8  # a second broader tag must be nearly as sure as the first
_MOST_BROADER = 3


class Path(NamedTuple):
    strength: float
    steps: tuple[Node, ...] = ()


class Hierarchy:
    """What lies above each tag."""

    def __init__(self, genres: Genres, normaliser: Normaliser, weight: Weight) -> None:
        self._weight = weight
        self._genres = genres
        self._normaliser = normaliser
        self._paths: dict[Node, dict[Node, Path]] = {}
        self._steps: dict[Sense, dict[Node, float]] = {}
        self._above: dict[tuple[Sense, Side], dict[Sense, Path]] = {}
        self._links: dict[Sense, dict[Sense, float]] = defaultdict(dict)

    def link(self, settled: Iterable[Proposal]) -> None:
        """Let paths cross between the vocabularies at these pairs."""
        for pair in settled:
            step = _CLOSE if pair.relation is Relation.CLOSE else 1.0
            if pair.relation not in (Relation.NARROW, Relation.RELATED):
                self._links[pair.source][pair.target] = step
            if pair.relation not in (Relation.BROAD, Relation.RELATED):
                self._links[pair.target][pair.source] = step

    def broader(
        self, source: Sense, targets: Side, barred: Set[tuple[str, str]], implied: Set[Sense]
    ) -> list[Proposal]:
        """The nearest target tags above a source tag, but for those `implied` by a pair that it has."""
        found = self.above(source, targets)
        found = {tag: path for tag, path in found.items() if (source.tag.iri, tag.tag.iri) not in barred}
        strengths = self._homes(source, found, targets)
        least = max(strengths.values(), default=0.0) * _SHARE_OF_BEST**2
        sure = [tag for tag, strength in strengths.items() if strength >= least]
        nearest = [tag for tag in sure if not any(self._is_below(other, tag, targets) for other in sure)]
        nearest.sort(key=lambda tag: (-strengths[tag], tag.tag.name))
        nearest = [
            t for at, t in enumerate(nearest) if all(t.main.words != o.main.words for o in nearest[:at])
        ]
        return [
            self._proposal(source, Relation.BROAD, tag, Path(strengths[tag], found[tag].steps))
            for tag in nearest[:_MOST_BROADER]
            if strengths[tag] >= strengths[nearest[0]] * _SHARE_OF_BEST and tag not in implied
        ]

    def _homes(self, source: Sense, found: dict[Sense, Path], targets: Side) -> dict[Sense, float]:
        """How sure a home each target tag above the source tag is. Doubtful ones are a last resort."""
        elsewhere = {
            tag
            for tag in found
            if any(parent.main.words for parent in tag.parents) and found.keys().isdisjoint(tag.parents)
        }
        astray = elsewhere & targets.displaced
        housed = {concept for tag in found.keys() - astray - targets.catch_alls for concept in tag.concepts}
        strengths = {
            tag: path.strength * (_OTHER_BRANCH if tag in elsewhere else 1)
            for tag, path in found.items()
            if tag not in astray or housed.isdisjoint(tag.concepts)
        }
        trusted = {
            tag: strength
            for tag, strength in strengths.items()
            if tag not in targets.catch_alls
            and not (_is_hearsay(found[tag], tag) and self._weight(source, tag) < _BACKED)
        }
        return trusted or {tag: strength * _LAST_RESORT for tag, strength in strengths.items()}

    def narrower(self, wanted: Set[Sense], sources: Side, targets: Side) -> Iterator[Proposal]:
        """For the `wanted` source tags, the highest target tags below them."""
        below: dict[Sense, dict[Sense, Path]] = defaultdict(dict)
        for target in targets.senses if wanted else ():
            for source, path in self.above(target, sources).items():
                if source in wanted:
                    below[source][target] = path
        for source, found in below.items():
            least = max(_LEAST_NARROWER, max(path.strength for path in found.values()) * _SHARE_OF_BEST)
            sure = {target for target, path in found.items() if path.strength >= least}
            for target in (target for target in found if target in sure):
                higher = sure.intersection(self.above(target, targets))
                if not any(self._is_below(target, other, targets) for other in higher):
                    yield self._proposal(source, Relation.NARROW, target, found[target])

    def above(self, sense: Sense, side: Side) -> dict[Sense, Path]:
        """Every tag of `side` that is broader than this one."""
        if (sense, side) not in self._above:
            found: dict[Sense, Path] = {}
            paths = self._climb(sense)
            for node, path in paths.items():
                for tag, step in self._entries(node, side):
                    if self._is_step_up(sense, node, path, tag):
                        strength = path.strength * step
                        if strength >= _LEAST and strength > found.get(tag, Path(0.0)).strength:
                            found[tag] = Path(strength, path.steps)
            self._above[sense, side] = found
        return self._above[sense, side]

    def _entries(self, node: Node, side: Side) -> Iterator[tuple[Sense, float]]:
        yield from side.entries.get(node, {}).items()
        if isinstance(node, Sense):
            yield from ((tag, step) for tag, step in self._links.get(node, {}).items() if tag in side.entries)

    @staticmethod
    def _is_step_up(sense: Sense, node: Node, path: Path, tag: Sense) -> bool:
        if tag is sense or node is sense:
            return False
        if isinstance(node, Head) and not node.whole:  # where the pivot knows both tags, it has the last word
            namer = path.steps[-2] if len(path.steps) > 1 else sense
            assert isinstance(namer, Sense)
            known = tag.concepts or any(parent.concepts for parent in tag.parents)
            return not tag.by_context and not (namer.concepts and known)
        return node not in sense.concepts or bool(tag.members)

    def _is_below(self, lower: Sense, upper: Sense, side: Side) -> bool:
        """In a cycle, the vocabulary's own direction holds, or else the surer one."""
        if upper in lower.parents or lower in upper.parents:
            return lower not in upper.parents
        upwards, downwards = self.above(lower, side).get(upper), self.above(upper, side).get(lower)
        return upwards is not None and (downwards is None or upwards.strength > downwards.strength)

    def _climb(self, start: Node) -> dict[Node, Path]:
        """The surest path to each node above `start`."""
        if start in self._paths:
            return self._paths[start]
        paths: dict[Node, Path] = {}
        order = count()
        queue: list[tuple[float, int, Node, tuple[Node, ...]]] = [(-1.0, next(order), start, ())]
        while queue:
            negative, _, node, steps = heapq.heappop(queue)
            if node in paths:
                continue
            paths[node] = Path(-negative, steps)
            for upper, step in self._steps_from(node):
                if upper not in paths and -negative * step >= _LEAST:
                    heapq.heappush(queue, (negative * step, next(order), upper, (*steps, upper)))
        self._paths[start] = paths
        return paths

    def _steps_from(self, node: Node) -> Iterable[tuple[Node, float]]:
        if isinstance(node, Head):
            return ()
        if isinstance(node, str):
            return self._genres.parents(node).items()
        if node not in self._steps:
            steps: dict[Node, float] = {}
            for upper, step in self._tag_steps(node):
                steps[upper] = max(step, steps.get(upper, 0.0))
            self._steps[node] = steps
        return self._steps[node].items()

    def _tag_steps(self, sense: Sense) -> Iterator[tuple[Node, float]]:
        yield from ((parent, _OWN_PARENT) for parent in sense.parents)
        yield from ((concept, 1.0) for concept in sense.under)
        if len(sense.concepts) == 1:
            yield sense.concepts[0], naming(sense)
        elif sense.concepts:
            yield from self._above_all(sense.concepts)
        if sense.members:
            named = [self._named_or_head(words) for words in sense.members]
            yield from self._above_all([concept for each in named for concept in each] if all(named) else [])
        else:
            yield Head(reduced(sense.main.words), whole=True), ALIAS
            yield from self._head_steps(sense)

    def _named_or_head(self, words: Words) -> list[str]:
        return next(filter(None, (self._genres.named(words[start:]) for start in range(len(words)))), [])

    def _above_all(self, concepts: Sequence[str]) -> Iterator[tuple[Node, float]]:
        """A list, or a tag with several meanings, lies only under what all of them lie under."""
        climbs = [self._climb(concept) for concept in concepts]
        for node in climbs[0] if climbs else ():
            if all(node in climb for climb in climbs):
                yield node, min(climb[node].strength for climb in climbs)

    def _head_steps(self, sense: Sense) -> Iterator[tuple[Node, float]]:
        if self._normaliser.bare_form(sense.tag.label) in self._normaliser.phrases:
            return
        placed = bool(sense.concepts or sense.under)
        for name in (name for name in sense.names if name.label.preferred):
            for words in name.heads(self._normaliser):
                yield Head(reduced(words)), _UNKNOWN_HEAD
                if (
                    not placed
                    and not self._genres.is_modifier(words)
                    and not self._genres.is_requalified(name.words, words)
                    and (concepts := self._genres.named(words))
                ):
                    placed = True
                    yield from ((node, step * _HEAD) for node, step in self._above_all(concepts))
        if not placed and not sense.main.keeps_distance:  # the genre is not the last word: jazz guitar
            for words, is_head in sense.main.parts(self._normaliser):
                if is_head and not self._genres.is_modifier(words):
                    concepts = self._genres.named(words)
                    yield from ((node, step * _PART) for node, step in self._above_all(concepts))

    def _proposal(self, source: Sense, relation: Relation, target: Sense, path: Path) -> Proposal:
        lower, upper = (source, target) if relation is Relation.BROAD else (target, source)
        labels = [lower.tag.label, *map(self._label, path.steps), upper.tag.label]
        chain = {"".join(filter(str.isalnum, label.casefold())): label for label in reversed(labels)}
        lexical = len(path.steps) == 1 and isinstance(path.steps[0], Head)
        justification = Justification.LEXICAL if lexical else Justification.CHAINING
        reason = " < ".join(reversed([label for label in chain.values() if label]))
        return Proposal(source, relation, target, 0.95 * path.strength, justification, reason)

    def _label(self, node: Node) -> str:
        if isinstance(node, Head):
            return ""
        return self._genres.label[node] if isinstance(node, str) else node.tag.label


def _is_hearsay(path: Path, target: Sense) -> bool:
    """Whether the path leaves the tag's vocabulary at an ancestor whose own meaning is a guess."""
    ancestor = next((node for node in reversed(path.steps) if isinstance(node, Sense)), None)
    if ancestor is None or ancestor.firm or ancestor.under or ancestor.members:
        return False
    return not ancestor.main.likeness(target.main)
