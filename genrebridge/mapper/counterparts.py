"""The target tags that are the same genre as a given tag, by name or by pivot concept."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.derivation import Derivation
from genrebridge.text.words import fold, name_key

# How sure each likeness is. The gaps leave room for the graph to break ties.
SAME_TEXT = 0.98
SAME_SPELLING = 0.96
SAME_FORM = 0.93
SAME_CONCEPT = 0.90


class Counterparts:
    """An index of the target's tags by everything that can make one a counterpart."""

    def __init__(self, derivation: Derivation, targets: Sequence[AnchoredTag]) -> None:
        self._normaliser = derivation.normaliser
        self._pivot = derivation.pivot
        self._index: dict[Hashable, list[tuple[AnchoredTag, float]]] = defaultdict(list)
        for target in targets:
            for key, level in self._keys(target):
                self._index[key].append((target, level))

    def of(self, source: AnchoredTag) -> dict[str, float]:
        """The IRIs of the tag's counterparts, and how sure each is."""
        found: dict[str, float] = {}
        for key, own_level in self._keys(source):
            for target, level in self._index.get(key, ()):
                if not self._are_namesakes(source, target):
                    found[target.tag.iri] = max(found.get(target.tag.iri, 0.0), min(own_level, level))
        return found

    def _keys(self, anchored: AnchoredTag) -> Iterator[tuple[Hashable, float]]:
        yield anchored.tag.iri, SAME_TEXT + 0.01
        if anchored.named:
            yield frozenset(anchor.concept for anchor in anchored.anchors), SAME_CONCEPT
        for text, _, preferred in anchored.tag.labels:
            likenesses = (
                (SAME_TEXT, fold(text).strip()),
                (SAME_SPELLING, name_key(text)),
                (SAME_FORM, self._normaliser.bare_form(text)),
            )
            for level, key in likenesses:
                if key:
                    yield (level, key), level if preferred else SAME_CONCEPT

    def _are_namesakes(self, first: AnchoredTag, second: AnchoredTag) -> bool:
        """Whether their parents made two genres of one name: `hardcore` under `rock` and under `electronic`.

        If one genre is merely the other's parent, the name still means the same.
        """
        if not (first.tag.parents and second.tag.parents and first.named and second.named):
            return False
        ours, theirs = ([self._pivot.index[a.concept] for a in tag.anchors] for tag in (first, second))
        return not any(
            a == b or (a, b) in self._pivot.parenthood or (b, a) in self._pivot.parenthood
            for a in ours
            for b in theirs
        )
