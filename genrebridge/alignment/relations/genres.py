"""The pivot, as the alignment needs it: its concepts by name, and which of its edges are parenthood."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from genrebridge.alignment.relations.names import Name, content_words, reduced
from genrebridge.mapper.normaliser import Normaliser, form_of, without_qualifier
from genrebridge.mapper.pivot_graph import EDGE_KINDS, PivotGraph
from genrebridge.ontology.tags import Label
from genrebridge.text.words import Words

# How sure one step up is. An origin is influence, and no step up, unless the names agree with it.
_CONFIRMED, _SUBGENRE, _HEAD, _FUSION = 0.96, 0.92, 0.88, 0.75
_FEWEST_USES_OF_A_MODIFIER = 4


class Genres:
    """`names` holds each pivot concept's labels."""

    def __init__(
        self, pivot: PivotGraph, names: Mapping[str, Iterable[Label]], normaliser: Normaliser
    ) -> None:
        self._normaliser = normaliser
        self._preferred: dict[str, list[Label]] = defaultdict(list)
        self._by_form: dict[str, dict[str, bool]] = defaultdict(dict)  # form, concept, is it a preferred name
        self._leading: Counter[str] = Counter()
        for concept, labels in names.items():
            for label in labels:
                text = without_qualifier(label.text)
                words = content_words(text, label.language, normaliser)
                named = self._by_form[form_of(words)]
                named[concept] = named.get(concept, False) or label.preferred
                if label.preferred:
                    self._preferred[concept].append(label._replace(text=text))
                    self._leading.update(words[:-1][:1])
        self.label = dict(zip(pivot.iris, pivot.labels, strict=True))
        self._edges: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._neighbours: dict[str, set[str]] = defaultdict(set)
        for child, parent, kind in pivot.edges.tolist():
            if EDGE_KINDS[kind] == "head":  # `_head` is stricter: post-punk is no kind of punk
                continue
            self._edges[pivot.iris[child]][pivot.iris[parent]].add(EDGE_KINDS[kind])
            self._neighbours[pivot.iris[child]].add(pivot.iris[parent])
            if EDGE_KINDS[kind] == "related":
                self._neighbours[pivot.iris[parent]].add(pivot.iris[child])
        self._offspring = Counter(parent for parents in self._edges.values() for parent in parents)
        self._head = cache(self._find_head)
        self.names = cache(self._find_names)
        self.parents = cache(self._find_parents)

    def named(self, words: Words) -> list[str]:
        """The concepts that have these words as a preferred name or, failing that, as an alias."""
        found = self._by_form.get(form_of(words), {}) if words else {}
        return sorted([concept for concept, preferred in found.items() if preferred] or found)

    def is_own_name(self, words: Words) -> bool:
        """Whether the words are a concept's preferred name, and no mere alias."""
        return any(self._by_form.get(form_of(words), {}).values())

    def is_modifier(self, words: Words) -> bool:
        """Whether the label is one word that only qualifies genres, as `modern` and `traditional` do."""
        return (
            len(words) == 1
            and self._leading[words[0]] >= _FEWEST_USES_OF_A_MODIFIER
            and not self.is_own_name(words)
        )

    def is_requalified(self, label: Words, head: Words) -> bool:
        """Whether the head is a clipped name, and the label puts another genre in the clipped word's place.

        `fusion` alone is jazz fusion, but `rock fusion` is not a kind of it.
        """
        rest = tuple(word for word in label if word not in head)
        if self.is_own_name(head) or not self.named(rest) or self.is_modifier(rest):
            return False
        names = (name.words for concept in self.named(head) for name in self.names(concept))
        return any(reduced(words[1:]) == reduced(head) and words[0] not in label for words in names if words)

    def lineage(self, concept: str) -> list[str]:
        """The concept and all above it, the nearest first."""
        line = [concept]
        for member in line:
            line += sorted(self.parents(member).keys() - set(line))
        return line

    def neighbours(self, concept: str) -> list[str]:
        """The concepts that this one came from, or is said to be related to."""
        return sorted(self._neighbours.get(concept, ()))

    def _find_names(self, concept: str) -> list[Name]:
        """The concept's preferred names, in every language."""
        return [Name.read(label, self._normaliser) for label in self._preferred[concept]]

    def _find_parents(self, concept: str) -> dict[str, float]:
        """The concepts one step above, each with how sure that is."""
        edges = {
            parent: kinds
            for parent, kinds in self._edges.get(concept, {}).items()
            if not self._is_reversed(concept, parent)
        }
        steps = {parent: _SUBGENRE for parent, kinds in edges.items() if "subgenre" in kinds}
        # A genre with many offspring is no subgenre of an obscure one, when it has a likelier parent.
        likely = [parent for parent in steps if 2 * self._offspring[parent] >= self._offspring[concept]]
        steps = dict.fromkeys(likely or steps, _SUBGENRE)
        if head := self._head(concept):
            if head in steps:
                steps[head] = _CONFIRMED
            elif not steps or not edges.get(head, set()).isdisjoint(("origin", "fusion")):
                steps[head] = _HEAD
        fused = (parent for parent, kinds in edges.items() if "fusion" in kinds)
        return {parent: _FUSION for parent in fused if not steps or self.holds(concept, parent)} | steps

    def _is_reversed(self, child: str, parent: str) -> bool:
        """Whether the names, or an opposite edge to the concept with more offspring, contradict an edge."""
        opposite = self._edges.get(parent, {}).get(child, set()) - {"related"}
        return child == self._head(parent) or (
            bool(opposite) and self._offspring[child] >= self._offspring[parent]
        )

    def holds(self, concept: str, other: str) -> bool:
        """Whether a name of the concept has all the words of a name of the other, and more."""
        theirs = [set(name.words) for name in self.names(other) if name.words]
        return any(words < set(name.words) for name in self.names(concept) for words in theirs)

    def _find_head(self, concept: str) -> str | None:
        """The concept that the head of this one's name names: `doom metal`, for `funeral doom metal`."""
        main = without_qualifier(self.label[concept])
        if self._normaliser.bare_form(main) in self._normaliser.phrases:  # drum and bass is no kind of bass
            return None
        for name in self.names(concept):
            if name.label.text == main:
                for words in name.heads(self._normaliser):
                    if len(found := self.named(words)) == 1 and found[0] != concept:
                        return found[0]
        return None
