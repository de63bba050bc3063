"""The target tags that have a given tag's name, or share a link with it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from genrebridge.mapper.anchored import AnchoredTag, Rule
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.reading.terms import Role
from genrebridge.ontology.tags import Tag
from genrebridge.text.labels import Key, LabelIndex, folded, squeezed
from genrebridge.text.words import basic_words, singular

# The score of each likeness. The gaps leave room for the graph to break ties.
SAME_LINK = 0.99
SAME_TEXT = 0.98
SAME_SPELLING = 0.96
SAME_FORM = 0.93
SAME_ALIAS_AND_CONCEPT = 0.91
SAME_CONCEPT = 0.90

_BY_TIER = (SAME_TEXT, SAME_SPELLING, SAME_FORM)


class Counterpart(NamedTuple):
    level: float
    by_alias: bool  # an alternative label, which may name something narrower, is all that they share


class Counterparts:
    def __init__(self, derivation: Derivation) -> None:
        self._paths, self._reader = derivation.paths, derivation.reader
        self._targets = targets = derivation.anchored_targets
        self._by_label = LabelIndex(range(len(targets)), self._labels, (folded, squeezed))
        self._by_form: dict[str, list[int]] = defaultdict(list)
        self._by_link: dict[str, list[int]] = defaultdict(list)
        for position, target in enumerate(targets):
            for form in self._forms(target) if target.is_music else ():
                self._by_form[form].append(position)
            for iri in identities(target.tag, "exact", "close"):
                self._by_link[iri].append(position)

    def of(self, source: AnchoredTag) -> dict[int, Counterpart]:
        """The tag's counterparts, by their positions in the target."""
        found: dict[int, Counterpart] = {}
        for position, level, by_alias in self._matches(source):
            if level == SAME_LINK or not self._are_namesakes(source, self._targets[position]):
                counterpart = Counterpart(SAME_CONCEPT if by_alias else level, by_alias)
                if position not in found or counterpart.level > found[position].level:
                    found[position] = counterpart
        return found

    def _matches(self, source: AnchoredTag) -> Iterator[tuple[int, float, bool]]:
        for iri in () if source.tag.is_unlisted else sorted(identities(source.tag, "exact", "close")):
            yield from ((position, SAME_LINK, False) for position in self._by_link.get(iri, ()))
        for text, _, preferred in source.tag.labels:
            for positions, tier, rank in self._by_label.matches(text):
                yield from ((position, _BY_TIER[tier], bool(rank) or not preferred) for position in positions)
        for form in self._by_form.keys() & self._forms(source) if source.is_music else ():
            yield from ((position, SAME_FORM, False) for position in self._by_form[form])

    def _labels(self, position: int, _: Key) -> Iterator[tuple[str, int]]:
        tag = self._targets[position].tag
        yield from ((text, not preferred) for text, _, preferred in tag.labels)
        yield from ((text, 1) for text in tag.former if not text.isdecimal())

    def _forms(self, anchored: AnchoredTag) -> set[str]:
        """The forms of its preferred labels. A tag that the pivot names needs only the main one's."""
        forms, is_named = {anchored.reading.form}, anchored.named
        if len(anchored.tag.labels) > 1 and not is_named:
            forms.update(
                self._reader.read(text, code).form
                for text, code, preferred in anchored.tag.labels
                if preferred
            )
        if not is_named:
            term, *others = anchored.reading.terms
            if not (term.head or others) and all(
                part.genre or part.roles & Role.FILLER for part in term.asides
            ):
                forms.add(term._replace(asides=()).form)  # its brackets only say what it is: `boston (dance)`
            forms |= {" ".join(map(singular, form.split())) for form in forms}
        # A plural in a language, or of a word, that the lexicon does not inflect.
        for text, code, preferred in anchored.tag.labels:
            if preferred and not (is_named and code in ("", "en")) and (words := basic_words(text)):
                forms.add(f"{' '.join(map(singular, words))}@{code}")
        forms.discard("")
        return forms

    def _are_namesakes(self, source: AnchoredTag, target: AnchoredTag) -> bool:
        """Whether their parents made two things of one name: `hardcore` under `rock` and under `electronic`.

        If one genre is merely the other's parent, the name still means the same.
        """
        if source.is_music != target.is_music:
            return bool(source.anchors or target.anchors)
        if not (source.parents and source.anchors and target.anchors):
            return False
        ours, theirs = source.anchors[0], target.anchors[0]
        is_settled = target.parents or target.tag.is_redefined or ours.rule is Rule.PARENT
        if not is_settled or not (source.named or target.named):
            return False
        if Rule.RELATIVES in (ours.rule, theirs.rule) and not target.parents:
            return False
        above = self._paths.above
        paths = (
            above(lower.concept).get(upper.concept)
            for one, other in ((source, target), (target, source))
            for lower in one.anchors
            for upper in other.anchors
        )
        return not any(path and path.steps <= (ours.rule is not Rule.PARENT) for path in paths)


def identities(tag: Tag, *kinds: str) -> set[str]:
    """The tag's own IRI, and those that it has links of these kinds to."""
    return {tag.iri, *(iri for kind, iri in tag.links if kind in kinds)}
