"""Reading the tags of each vocabulary from a bridge's graph."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pyoxigraph import NamedNode

from genrebridge.errors import InputError
from genrebridge.ontology.namespaces import DECISIONS_GRAPH, vocabulary_iri
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.store import Graph
from genrebridge.ontology.successors import Successors, successors_of
from genrebridge.ontology.tags import Label, Tag, first_parents, main_label
from genrebridge.ontology.terms import gb, owl, rdf, skos
from genrebridge.text.lists import PATH_JOINT

_LINKS = {
    skos.exactMatch: "exact",
    owl.sameAs: "exact",
    owl.equivalentClass: "exact",
    skos.closeMatch: "close",
    skos.broadMatch: "broad",
}


class Edition(NamedTuple):
    """One version of a vocabulary: all of its concepts by IRI, and what replaces the deprecated ones."""

    concepts: Mapping[str, Tag]
    successors: Successors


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


def _unique_names(
    labels: Mapping[str, str], parents: Mapping[str, tuple[str, ...]], written: Mapping[str, str]
) -> dict[str, str]:
    def path(iri: str) -> str:
        return PATH_JOINT.join(labels[member] for member in first_parents(iri, parents.__getitem__))

    repeats = Counter(labels.values())
    names = {
        iri: written.get(iri) or (path(iri) if repeats[label] > 1 else label) for iri, label in labels.items()
    }
    repeats = Counter(names.values())
    return {iri: f"{name} <{iri}>" if repeats[name] > 1 else name for iri, name in names.items()}
