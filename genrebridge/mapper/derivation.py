"""Everything that follows from a bridge's editable graphs: the tags, their readings and their anchors."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from genrebridge.errors import InputError
from genrebridge.mapper.anchored import AnchoredTag, Rule
from genrebridge.mapper.anchoring import Anchorer
from genrebridge.mapper.knowledge import Knowledge
from genrebridge.mapper.meanings import TermMeanings
from genrebridge.mapper.names import Linked, Names
from genrebridge.mapper.paper_anchoring import PaperAnchorer
from genrebridge.mapper.paths import Paths
from genrebridge.mapper.pivot_graph import PivotGraph
from genrebridge.mapper.reading.reader import Reader
from genrebridge.ontology.editions import read_tags
from genrebridge.ontology.namespaces import VOCABULARY
from genrebridge.ontology.parameters import Parameters
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.store import Graph
from genrebridge.ontology.tags import Tag, ancestors, parents_first, unlisted_lineage

_MOST_SIBLINGS = 200  # that are asked what an ambiguous tag means


@dataclass(frozen=True, eq=False)
class Derivation:
    """`sources` runs through the source vocabularies in order of name. A tag is anchored on first use."""

    settings: Settings
    parameters: Parameters
    knowledge: Knowledge
    sources: tuple[Tag, ...]
    targets: tuple[Tag, ...]
    _anchored: dict[str, dict[str, AnchoredTag]] = field(
        default_factory=dict, init=False
    )  # by system and IRI
    _asked_siblings: set[str] = field(default_factory=set, init=False)
    _lock: threading.RLock = field(default_factory=threading.RLock, init=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Derivation, tuple(getattr(self, each.name) for each in fields(self) if each.init)

    @classmethod
    def read(cls, graph: Graph, knowledge: Knowledge) -> "Derivation":
        settings = Settings.read(graph)
        vocabularies = read_tags(graph, settings)
        sources = tuple(tag for name in settings.sources for tag in vocabularies[name])
        parameters = Parameters.read(graph)
        _rules(parameters, settings.mapping)  # a wrong name is refused now, and not on first use
        return cls(settings, parameters, knowledge, sources, vocabularies[settings.target])

    @property
    def pivot(self) -> PivotGraph:
        return self.knowledge.pivot

    @property
    def reader(self) -> Reader:
        return self.knowledge.reader

    @cached_property
    def paths(self) -> Paths:
        return Paths(self.pivot, self.knowledge.places, self.parameters.numbers("step"))

    @cached_property
    def names(self) -> Names:
        return Names(self.knowledge)

    @cached_property
    def genre_of_any_place(self) -> str | None:
        return next(iter(self.genres_in("anchor-genre-of-any-place")), None)

    def genres_in(self, parameter: str) -> list[str]:
        """The genres that a parameter lists, as far as the pivot has them."""
        forms = [term.head_form for term in self.reader.read(self.parameters[parameter]).terms]
        self.names.ask_forms(forms)
        return [genre for form in forms for genre in self.names.of_form[form].genres[:1]]

    @cached_property
    def tags(self) -> dict[str, Tag]:
        """Source and target tags by IRI."""
        return {tag.iri: tag for tag in (*self.sources, *self.targets)}

    @cached_property
    def target_index(self) -> dict[str, int]:
        """Each target tag's position, by IRI."""
        return {tag.iri: position for position, tag in enumerate(self.targets)}

    @cached_property
    def anchored_targets(self) -> list[AnchoredTag]:
        return self.anchored(self.targets)

    def anchored(self, tags: Iterable[Tag]) -> list[AnchoredTag]:
        """Tags with their readings and anchors. Those that are new are matched together."""
        tags = list(tags)
        unlisted: dict[str, AnchoredTag] = {}
        new: dict[str, list[Tag]] = defaultdict(list)
        with self._lock:
            for tag in tags:
                if not tag.is_unlisted and tag.iri not in self._anchored.get(tag.system, ()):
                    new[tag.system].append(tag)
            for system, each in new.items():
                self._anchor_listed(system, each)
            lineages = {each.iri: each for tag in tags if tag.is_unlisted for each in unlisted_lineage(tag)}
            self._anchorer.anchor(list(lineages.values()), unlisted, {}, lambda tag: ())
        return [unlisted.get(tag.iri) or self._anchored[tag.system][tag.iri] for tag in tags]

    def with_top_level(self, tags: Collection[Tag]) -> "Derivation":
        """With more tags at the top of the sources. Only the tags that went by their siblings are read again."""
        systems, names = {tag.system for tag in tags}, self.settings.sources
        sources = sorted((*self.sources, *tags), key=lambda tag: (names.index(tag.system), tag.name))
        derivation = replace(self, sources=tuple(sources))
        kept = ("_lock", "_asked_siblings", "_anchorer", "paths", "names", "target_index", "anchored_targets")
        with self._lock:
            vars(derivation).update({name: vars(self)[name] for name in kept if name in vars(self)})
            for system, done in self._anchored.items():
                asked, vocabulary = (
                    self._asked_siblings if system in systems else set(),
                    self._vocabularies[system],
                )
                derivation._anchored[system] = {
                    iri: each
                    for iri, each in done.items()
                    if iri not in asked and (not each.parents or asked.isdisjoint(ancestors(iri, vocabulary)))
                }
        return derivation

    def normal_form(self, anchored: AnchoredTag, text: str | None = None, language: str = "") -> str:
        """The form of a tag's main label, or of another of its labels."""
        if isinstance(self._anchorer, PaperAnchorer):
            return self._anchorer.form(text or anchored.tag.label)
        return (anchored.reading if text is None else self.reader.read(text, language)).form

    def _anchor_listed(self, system: str, tags: Sequence[Tag]) -> None:
        done, vocabulary = self._anchored.setdefault(system, {}), self._vocabularies[system]
        if isinstance(self._anchorer, PaperAnchorer):  # its last rule reads a tag's children
            tags = list(vocabulary.values())
        pending = [tag for tag in parents_first(tags, vocabulary) if tag.iri not in done]
        self._anchorer.anchor(pending, done, self._linked(pending), self._siblings)

    def _linked(self, tags: Sequence[Tag]) -> Linked:
        own = (tag.iri for tag in tags if not tag.iri.startswith(VOCABULARY))
        return self.names.linked([*own, *(iri for tag in tags for _, iri in tag.links)])

    def _siblings(self, tag: Tag) -> Sequence[Tag]:
        self._asked_siblings.add(tag.iri)
        family = self._families[tag.system, tag.parents]
        return [other for other in family[:: len(family) // _MOST_SIBLINGS + 1] if other is not tag]

    @cached_property
    def _families(self) -> dict[tuple[str, tuple[str, ...]], list[Tag]]:
        families = defaultdict(list)
        for tag in (*self.sources, *self.targets):
            families[tag.system, tag.parents].append(tag)
        return families

    @cached_property
    def _vocabularies(self) -> dict[str, dict[str, Tag]]:
        vocabularies: dict[str, dict[str, Tag]] = defaultdict(dict)
        for tag in (*self.sources, *self.targets):
            vocabularies[tag.system][tag.iri] = tag
        return vocabularies

    @cached_property
    def _anchorer(self) -> Anchorer | PaperAnchorer:
        rules = _rules(self.parameters, self.settings.mapping)
        if self.settings.mapping == "paper":
            return PaperAnchorer(self.knowledge, self.names, self.paths, rules)
        traditional = self.genres_in("anchor-traditional-genres")
        terms = TermMeanings(self.knowledge, self.names, self.paths, self.genre_of_any_place, traditional)
        return Anchorer(self.reader, terms, self.paths, self.parameters, rules)


def _rules(parameters: Parameters, mapping: str) -> list[Rule]:
    names, known = parameters[f"{mapping}-rules"].split(), {rule.value: rule for rule in Rule}
    if unknown := [name for name in names if name not in known]:
        raise InputError(f"there is no rule '{unknown[0]}': the rules are {', '.join(known)}", unknown)
    return [known[name] for name in names]
