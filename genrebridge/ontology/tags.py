"""The tags of a bridge's vocabularies, as plain values."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pyoxigraph import NamedNode

from genrebridge.errors import InputError
from genrebridge.ontology.languages import language_tag
from genrebridge.ontology.namespaces import DECISIONS_GRAPH, UNLISTED, slug, tag_iri, vocabulary_iri
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.store import Graph
from genrebridge.ontology.successors import Successors, successors_of
from genrebridge.ontology.terms import gb, owl, rdf, skos
from genrebridge.reach import reachable
from genrebridge.text.lists import PATH_JOINT, split_path

_LINKS = {
    skos.exactMatch: "exact",
    owl.sameAs: "exact",
    owl.equivalentClass: "exact",
    skos.closeMatch: "close",
    skos.broadMatch: "broad",
}
# The kinds of link that a person's decision gives a target tag. The first three replace all that it says itself.
MEANS, KIND_OF, NO_GENRE, IS_NOT = "means", "kind of", "no genre", "is not"


class Label(NamedTuple):
    text: str
    language: str  # empty where the label has none
    preferred: bool


@dataclass(frozen=True, slots=True)
class Tag:
    """A concept of one vocabulary.

    `name` is unique in the vocabulary: the label, or the path where the label repeats or the
    vocabulary writes paths. `parents` holds IRIs.
    """

    system: str
    iri: str
    name: str
    label: str
    labels: tuple[Label, ...]
    ids: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    count: int | None = None
    links: tuple[tuple[str, str], ...] = ()  # `exact`, `close`, `broad` or a decided kind, and an IRI
    former: tuple[str, ...] = ()  # the labels, ids and IRIs of the deprecated concepts that it replaces

    @property
    def is_unlisted(self) -> bool:
        return self.iri.startswith(UNLISTED)

    @property
    def is_redefined(self) -> bool:
        """Whether a person has said what it means, or that it is no genre."""
        return bool(self.links) and any(kind in (MEANS, KIND_OF, NO_GENRE) for kind, _ in self.links)

    @property
    def language(self) -> str:
        """That of its main label. English, or none, if the label has several."""
        if len(self.labels) == 1:
            return self.labels[0].language
        languages = [label.language for label in self.labels if label.text.strip() == self.label]
        return "" if any(map(is_english, languages)) else min(languages, default="")

    def label_in(self, language: str | None) -> str:
        """The preferred label in a language (`pt` finds `pt-br`, and the reverse), or else the main one."""
        if language:
            code = language_tag(language)
            near = [
                label
                for label in self.labels
                if label.preferred and label.language.split("-")[0] == code.split("-")[0]
            ]
            if near:
                return min(near, key=lambda label: (label.language != code, label)).text
        return self.label

    def to_json(self) -> list[Any]:
        return [getattr(self, name) for name in self.__slots__]

    @classmethod
    def from_json(cls, row: list[Any]) -> "Tag":
        system, iri, name, label, labels, ids, parents, count, links, former = row
        return cls(
            system,
            iri,
            name,
            label,
            tuple(map(Label._make, labels)),
            tuple(ids),
            tuple(parents),
            count,
            tuple(map(tuple, links)),
            tuple(former),
        )


def unlisted_tag(system: str, path: Sequence[str]) -> Tag:
    """A tag that no source vocabulary lists. Spellings that differ only in case and spaces have one IRI."""
    iri = UNLISTED + (system and slug(system))
    for label in path:
        iri += "/" + slug(" ".join(label.lower().split()))
    parents = (iri.rpartition("/")[0],) if len(path) > 1 else ()
    return Tag(system, iri, PATH_JOINT.join(path), path[-1], (Label(path[-1], "", True),), (), parents)


def unlisted_path(tag: Tag) -> list[str]:
    """The labels from an unlisted tag's root down to its own."""
    return list(split_path(tag.name, (PATH_JOINT,))) if tag.parents else [tag.label]


def listed_iri(tag: Tag) -> str:
    """The IRI that an unlisted tag gets when its system lists it."""
    return tag_iri(tag.system, unlisted_path(tag))


def unlisted_lineage(tag: Tag) -> list[Tag]:
    """An unlisted tag's ancestors from the root down, and then the tag."""
    if not tag.parents:
        return [tag]
    path = unlisted_path(tag)
    return [*(unlisted_tag(tag.system, path[:end]) for end in range(1, len(path))), tag]


def is_english(language: str) -> bool:
    """Whether a label with this language tag is read as English, as one with none is."""
    return language.partition("-")[0] in ("", "en")


def main_label(labels: Sequence[Label], usual_language: str = "") -> str:
    """The label to show: a preferred one, in English, with no language, or in the vocabulary's usual one."""

    if len(labels) == 1:
        return labels[0].text

    def rank(label: Label) -> tuple[object, ...]:
        language = label.language
        return (
            not label.preferred,
            language.split("-")[0] != "en",
            language != "",
            language != usual_language,
            language,
            label.text,
        )

    return min(labels, key=rank).text


def ancestors(iri: str, tags: Mapping[str, Tag]) -> Iterator[str]:
    """The IRIs above a tag, nearest first, each once even in a cycle."""
    return reachable(iri, lambda each: tags[each].parents)


def parents_first(tags: Iterable[Tag], vocabulary: Mapping[str, Tag]) -> list[Tag]:
    """The tags and their ancestors, each after its parents unless they form a cycle."""
    ordered, seen = [], set()
    stack = [(tag, False) for tag in tags]
    while stack:
        tag, is_ready = stack.pop()
        if is_ready:
            ordered.append(tag)
        elif tag.iri not in seen:
            seen.add(tag.iri)
            stack += [(tag, True), *((vocabulary[parent], False) for parent in tag.parents)]
    return ordered


class Edition(NamedTuple):
    """One version of a vocabulary: all of its concepts by IRI, and what replaces the deprecated ones."""

    concepts: Mapping[str, Tag]
    successors: Successors


def label_path(tag: Tag, tags: Mapping[str, Tag]) -> tuple[str, ...]:
    """The labels from a root down to the tag, through each first parent."""
    return tuple(tags[iri].label for iri in _line(tag.iri, lambda iri: tags[iri].parents))


def read_editions(graph: Graph, settings: Settings) -> dict[str, Edition]:
    facts = _facts(graph, settings)
    return {
        name: Edition({tag.iri: tag for tag in _vocabulary(name, facts[name])}, successors)
        for name, successors in _successors(graph, facts).items()
    }


def read_tags(graph: Graph, settings: Settings) -> dict[str, tuple[Tag, ...]]:
    """The tags of each vocabulary, by its name and sorted by theirs.

    A deprecated concept gives its names to its successors. It is no tag, except in a source where it has no
    successor or has decisions of its own, for old items still carry it.
    """
    facts, tags = _facts(graph, settings), {}
    for name, successors in _successors(graph, facts).items():
        retired = successors.keys() & facts[name].keys()
        if retired and name != settings.target:
            decided = {quad.object for quad in graph.quads(DECISIONS_GRAPH) if quad.predicate == rdf.subject}
            retired = {iri for iri in retired if successors[iri] and NamedNode(iri) not in decided}
        current = _vocabulary(name, {iri: about for iri, about in facts[name].items() if iri not in retired})
        former = _vocabulary(name, {iri: facts[name][iri] for iri in retired})
        tags[name] = _with_former_names(current, former, successors) if former else current
    if not tags[settings.target]:
        raise InputError(f"every concept of the target '{settings.target}' is deprecated", [settings.target])
    return tags | {settings.target: tuple(_with_meanings(tags[settings.target], graph))}


def _with_meanings(targets: Iterable[Tag], graph: Graph) -> Iterator[Tag]:
    decided = defaultdict(list)
    for iri, kind, genre in graph.rows("graph/target-meanings"):
        decided[iri.value].append((kind.value, genre.value))
    for tag in targets:
        yield replace(tag, links=(*tag.links, *decided[tag.iri])) if tag.iri in decided else tag


def _facts(graph: Graph, settings: Settings) -> dict[str, dict[str, dict[Any, list[Any]]]]:
    facts: dict[str, dict[str, dict[Any, list[Any]]]] = {
        vocabulary_iri(name): defaultdict(lambda: defaultdict(list)) for name in settings.systems
    }
    for vocabulary, tag, predicate, value in graph.rows("graph/tags"):
        if vocabulary.value in facts:
            facts[vocabulary.value][tag.value][predicate].append(value)
    return {name: facts[vocabulary_iri(name)] for name in settings.systems}


def _successors(graph: Graph, concepts: Mapping[str, Collection[str]]) -> dict[str, Successors]:
    stated = defaultdict(list)
    for vocabulary, concept, successor in graph.rows("graph/deprecated"):
        stated[vocabulary.value].append((concept, successor))
    return {name: successors_of(stated[vocabulary_iri(name)], iris) for name, iris in concepts.items()}


def _with_former_names(
    current: Sequence[Tag], retired: Sequence[Tag], successors: Successors
) -> tuple[Tag, ...]:
    in_use = {label.text.casefold() for tag in current for label in tag.labels if label.preferred}
    former: dict[str, set[str]] = defaultdict(set)
    for tag in retired:
        names = (tag.iri, *tag.ids, *(label.text for label in tag.labels))
        for heir in successors[tag.iri]:
            former[heir].update(name for name in names if name.casefold() not in in_use)
    return tuple(replace(tag, former=tuple(sorted(former[tag.iri]))) for tag in current)


def _vocabulary(system: str, facts: Mapping[str, Mapping[Any, list[Any]]]) -> tuple[Tag, ...]:
    labels = {
        iri: tuple(
            sorted(
                Label(value.value, value.language or "", predicate == skos.prefLabel)
                for predicate in (skos.prefLabel, skos.altLabel, skos.hiddenLabel)
                for value in about.get(predicate, ())
                if hasattr(value, "language") and value.value.strip()
            )
        )
        for iri, about in facts.items()
    }
    languages = Counter(label.language for each in labels.values() for label in each if label.preferred)
    usual = max(sorted(languages), key=languages.__getitem__, default="")
    main = {iri: main_label(each, usual).strip() for iri, each in labels.items()}

    def values(iri: str, predicate: object) -> tuple[str, ...]:
        stated = facts[iri].get(predicate)
        return tuple(sorted((value.value for value in stated), key=lambda v: (len(v), v))) if stated else ()

    parents = {iri: tuple(p for p in values(iri, skos.broader) if p in facts and p != iri) for iri in facts}
    names = _unique_names(main, parents, {iri: paths[0] for iri in facts if (paths := values(iri, gb.path))})
    tags = (
        Tag(
            system,
            iri,
            names[iri],
            main[iri],
            labels[iri],
            values(iri, skos.notation),
            parents[iri],
            max((int(count) for count in values(iri, gb.itemCount) if count.isdecimal()), default=None),
            tuple((kind, other) for name, kind in _LINKS.items() for other in values(iri, name)),
        )
        for iri in facts
    )
    return tuple(sorted(tags, key=lambda tag: tag.name))


def _line(iri: str, parents: Callable[[str], Sequence[str]]) -> list[str]:
    line = [iri]
    while above := [parent for parent in parents(line[-1]) if parent not in line]:
        line.append(above[0])
    return line[::-1]


def _unique_names(
    labels: Mapping[str, str], parents: Mapping[str, tuple[str, ...]], written: Mapping[str, str]
) -> dict[str, str]:
    def path(iri: str) -> str:
        return PATH_JOINT.join(labels[member] for member in _line(iri, parents.__getitem__))

    repeats = Counter(labels.values())
    names = {
        iri: written.get(iri) or (path(iri) if repeats[label] > 1 else label) for iri, label in labels.items()
    }
    repeats = Counter(names.values())
    return {iri: f"{name} <{iri}>" if repeats[name] > 1 else name for iri, name in names.items()}
