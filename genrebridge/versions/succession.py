"""Which tag of a new version is which of the old."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from genrebridge.alignment.formats.pairs import Row
from genrebridge.mapper.knowledge import Knowledge
from genrebridge.ontology.editions import Edition, read_editions
from genrebridge.ontology.namespaces import BASE, VOCABULARY
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.store import Graph
from genrebridge.ontology.tags import Tag, label_path
from genrebridge.tables.outlines.rows import whole

_BLANK = BASE + ".well-known/"
_RETIRED = BASE + "removed/"
_EMPTY = Edition({}, {})


@dataclass(frozen=True)
class Succession:
    """Two versions of one vocabulary."""

    old: Edition
    new: Edition

    @cached_property
    def same(self) -> dict[str, str]:
        """For each old concept that is still there, its IRI now.

        An IRI of the vocabulary's own decides. One that we made up gives way to an id, and where either version
        has no id, to the path and then to a label that no other concept has.
        """
        old, new = self.old.concepts, self.new.concepts
        same = {iri: iri for iri in old.keys() & new.keys() if not _is_made_up(iri)}

        def by_id(tag: Tag, _: Mapping[str, Tag]) -> Iterable[Hashable]:
            return [*map(whole, tag.ids), *([] if _is_made_up(tag.iri) else [tag.iri])]

        keys: list[Callable[[Tag, Mapping[str, Tag]], Iterable[Hashable]]] = [
            by_id,
            lambda tag, _: [] if tag.iri.startswith(_BLANK) else [tag.iri],
            lambda tag, tags: [label_path(tag, tags)],
            lambda tag, _: [tag.label.casefold()],
        ]
        for key in keys:
            taken = set(same.values())
            before = _unique((each, iri) for iri in old.keys() - same.keys() for each in key(old[iri], old))
            after = _unique((each, iri) for iri in new.keys() - taken for each in key(new[iri], new))
            for was, now in sorted((iri, after[each]) for each, iri in before.items() if each in after):
                if (
                    was not in same
                    and now not in taken
                    and _may_be_same(old[was], new[now], share_id=key is by_id)
                ):
                    same[was] = now
                    taken.add(now)
        return same

    def now(self, iri: str) -> str:
        """The IRI as the new version has it. That of a removed concept must not pass to another."""
        if iri in self.same:
            return self.same[iri]
        is_taken = iri in self.old.concepts and iri in self.new.concepts
        return _RETIRED + iri.removeprefix(BASE) if is_taken else iri

    def heirs(self, iri: str) -> tuple[str, ...]:
        """The concept itself, or those that replace it."""
        return self.new.successors.get(self.now(iri)) or (self.now(iri),)

    def has_moved(self, iri: str) -> bool:
        """Whether a concept of both versions has other parents now than its own or their heirs."""
        before, after = self.old.concepts[iri].parents, set(self.new.concepts[self.same[iri]].parents)
        return after not in (
            set(map(self.now, before)),
            {heir for each in before for heir in self.heirs(each)},
        )


@dataclass(frozen=True)
class Successions:
    """The vocabularies of two bridges, side by side. One that a bridge lacks is empty there."""

    sources: dict[str, Succession]
    target: Succession

    @classmethod
    def between(cls, old: Graph, new: Graph) -> "Successions":
        was, now = Settings.read(old), Settings.read(new)
        before, after = read_editions(old, was), read_editions(new, now)
        target = Succession(before.pop(was.target), after.pop(now.target))
        if len(before) == len(after) == 1:  # whatever their names
            before = dict(zip(after, before.values(), strict=True))
        names = sorted(before.keys() | after.keys())
        return cls(
            {name: Succession(before.get(name, _EMPTY), after.get(name, _EMPTY)) for name in names}, target
        )

    def __iter__(self) -> Iterator[Succession]:
        return iter([*self.sources.values(), self.target])

    def of_subject(self, row: Row) -> Succession:
        return self.target if row.of_target else self.of_source(row.subject)

    def of_source(self, iri: str) -> Succession:
        """The vocabulary that had this source tag, or else one that knows its successor."""
        having = (each for each in self.sources.values() if iri in each.old.concepts)
        knowing = (each for each in self.sources.values() if iri in each.new.successors)
        return next(having, None) or next(knowing, Succession(_EMPTY, _EMPTY))


def moved_genres(old: Knowledge, new: Knowledge) -> dict[str, str]:
    """For each genre whose IRI the new pivot lacks, the one genre there that is linked to it, or else has its name."""
    gone = [iri for iri in old.pivot.iris if iri not in new.pivot.index]
    if not gone:
        return {}
    name_key = new.words.name_key

    def links(knowledge: Knowledge) -> Iterator[tuple[str, str]]:
        yield from ((iri, iri) for iri in knowledge.pivot.iris)
        yield from (
            (other.value, genre.value) for genre, other in knowledge.graph.rows("graph/pivot-identities")
        )

    def names(knowledge: Knowledge) -> Iterator[tuple[str, str]]:
        return zip(map(name_key, knowledge.pivot.labels), knowledge.pivot.iris, strict=True)

    moved: dict[str, str] = {}
    for keys in (names, links):
        after = _unique(keys(new))
        moved |= {iri: after[key] for key, iri in _unique(keys(old)).items() if key in after}
    return {iri: moved[iri] for iri in gone if iri in moved}


def _is_made_up(iri: str) -> bool:
    return iri.startswith((VOCABULARY, _BLANK))


def _may_be_same(old: Tag, new: Tag, *, share_id: bool) -> bool:
    return (_is_made_up(old.iri) or _is_made_up(new.iri)) and (
        share_id or not (old.ids and new.ids) or old.ids == new.ids
    )


def _unique(keyed: Iterable[tuple[Hashable, str]]) -> dict[Hashable, str]:
    """The keys that only one IRI has."""
    iris: dict[Hashable, set[str]] = defaultdict(set)
    for key, iri in keyed:
        iris[key].add(iri)
    return {key: min(each) for key, each in iris.items() if len(each) == 1}
