"""A vocabulary, however it came, as the statements of one SKOS concept scheme."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from pyoxigraph import Literal, NamedNode, Triple

from genrebridge.errors import InputError
from genrebridge.files import is_path
from genrebridge.ontology.dialects import with_skos
from genrebridge.ontology.id3 import id3_triples
from genrebridge.ontology.identity import entry_iris
from genrebridge.ontology.jskos import jskos_triples, read_jskos
from genrebridge.ontology.namespaces import vocabulary_iri
from genrebridge.ontology.rdf_files import (
    RDF_SUFFIXES,
    is_rdf,
    is_rdflib_graph,
    name_blank_nodes,
    read_triples,
    triples_of,
)
from genrebridge.ontology.remote.taxonomies import TAXONOMIES, taxonomy_path
from genrebridge.ontology.repairs import valid_iri, valid_literal
from genrebridge.ontology.scheme import Scheme
from genrebridge.ontology.shipped import core_triples
from genrebridge.ontology.store import Statement
from genrebridge.ontology.terms import dbo, dct, gb, owl, rdf, rdfs, skos
from genrebridge.tables.entry import Entry, Fact
from genrebridge.tables.names import listed
from genrebridge.tables.outlines import OUTLINE_SUFFIXES, read_outline
from genrebridge.tables.outlines.rows import as_iri, whole
from genrebridge.tables.streams import plain_name

# A built-in name, a path, an endpoint's URL, an rdflib graph, a list or tree of tags, or a data frame.
VocabularySource: TypeAlias = Any

BUILT_IN = ("id3v1", "core", "families", *TAXONOMIES)

# Parenthood stands once, as skos:broader, so that deleting that triple deletes the fact.
_RESTATED = {skos.narrower, dbo.musicSubgenre, rdfs.subClassOf}


def default_name(source: VocabularySource, otherwise: str) -> str:
    """A file's stem or a built-in's name; `otherwise` for what has neither."""
    return plain_name(source).stem if is_path(source) and not _is_url(source) else otherwise


def given_target(target: VocabularySource, name: str | None) -> tuple[str | None, VocabularySource]:
    """A target's name, if it has one, and the target. Any dict but `{name: file}` is a tree of tags.

    >>> given_target({"shop": "shop.ttl"}, None), given_target({"Country": "alt.country"}, None)
    (('shop', 'shop.ttl'), (None, {'Country': 'alt.country'}))
    """
    if not (isinstance(target, Mapping) and target and all(map(_stands_for_a_vocabulary, target.values()))):
        return name, target
    if len(target) > 1:
        raise InputError(f"a bridge has one target, not {listed(list(map(str, target)))}", target)
    ((key, vocabulary),) = target.items()
    return name or key, vocabulary


def _stands_for_a_vocabulary(value: object) -> bool:
    if not isinstance(value, str):
        return is_path(value) or is_rdflib_graph(value) or hasattr(value, "columns")
    suffix = plain_name(value).suffix.lower().partition("#")[0]
    return value in BUILT_IN or _is_url(value) or suffix in (*RDF_SUFFIXES, *OUTLINE_SUFFIXES)


def read_vocabulary(name: str, source: VocabularySource, tag_column: str | None = None) -> list[Statement]:
    """The content of the named graph for the vocabulary `name`."""
    if isinstance(source, str) and source in TAXONOMIES:
        source = taxonomy_path(source)
    if isinstance(source, str) and source == "core":  # it is plain SKOS already
        core = core_triples()
        concepts = (each.subject for each in core if each.object == skos.Concept)
        return [*core, *_membership(name, concepts)]
    triples = _triples(source)
    if triples is None:
        return list(outline_statements(name, read_outline(source, name, tag_column=tag_column)))
    origin = str(source) if is_path(source) else f"the vocabulary '{name}'"
    return list(scheme_statements(name, with_skos(name_blank_nodes(triples, name)), origin))


def scheme_statements(name: str, triples: list[Triple], origin: str) -> Iterator[Statement]:
    """The user's triples, and beside them what makes them one scheme in plain SKOS."""
    scheme, own = Scheme.read(triples, origin), NamedNode(vocabulary_iri(name))
    for triple in triples:
        if triple.predicate not in _RESTATED and (triple.predicate != skos.inScheme or triple.object != own):
            yield triple
    yield from scheme.statements()
    yield from _membership(name, scheme.preferred)


def _membership(name: str, concepts: Iterable[object]) -> Iterator[Statement]:
    own = NamedNode(vocabulary_iri(name))
    yield own, rdf.type, skos.ConceptScheme
    for concept in concepts:
        yield concept, skos.inScheme, own


def outline_statements(name: str, entries: Iterable[Entry]) -> Iterator[Statement]:
    """Tags that came as a list, a tree or a table."""
    own, entries = NamedNode(vocabulary_iri(name)), list(entries)
    tags = {key: valid_iri(iri) for key, iri in entry_iris(name, entries).items()}
    cited = {text: tags[entry.key] for entry in entries for text in (entry.label, *map(whole, entry.ids))}
    yield own, rdf.type, skos.ConceptScheme
    for entry in entries:
        tag = tags[entry.key]
        yield tag, rdf.type, skos.Concept
        yield tag, skos.inScheme, own
        if not any(fact[:2] == ("prefLabel", entry.label) for fact in entry.facts):
            yield tag, skos.prefLabel, Literal(entry.label)
        yield from ((tag, skos.altLabel, Literal(alias)) for alias in entry.aliases if alias != entry.label)
        yield from ((tag, skos.broader, tags[parent]) for parent in entry.parents)
        yield from ((tag, skos.notation, Literal(code)) for code in entry.ids)
        yield from ((tag, *_stated(fact, cited)) for fact in entry.facts)
        if entry.written_path is not None:
            yield tag, gb.path, Literal(entry.written_path)
        if entry.count is not None:
            yield tag, gb.itemCount, Literal(entry.count)


def _stated(fact: Fact, cited: Mapping[str, NamedNode]) -> tuple[NamedNode, NamedNode | Literal]:
    if fact.property == "deprecated":
        return owl.deprecated, Literal(True)
    text = valid_literal(fact.value, fact.language, None)
    link = valid_iri(iri) if (iri := as_iri(fact.value)) else None
    if fact.property != "isReplacedBy":
        return getattr(skos, fact.property), link if link and fact.property.endswith("Match") else text
    if not (successor := link or cited.get(whole(fact.value))):
        raise InputError(f"a tag is replaced by {fact.value!r}, but no row has that id or name", [fact.value])
    return dct.isReplacedBy, successor


def _triples(source: VocabularySource) -> list[Triple] | None:
    """The triples of a source that is RDF, and None for any other."""
    if not is_path(source):
        return triples_of(source) if is_rdflib_graph(source) else jskos_triples(source)
    if source == "id3v1":
        return id3_triples()
    if source == "families":
        return _families()
    if _is_url(source):
        from genrebridge.ontology.remote.vocabulary import read_endpoint_vocabulary

        return read_endpoint_vocabulary(source)
    path = Path(source)
    if not path.suffix and len(path.parts) == 1 and source != "-" and not path.exists():
        raise InputError(
            f"unknown vocabulary '{source}': it is neither a file nor a built-in name ({', '.join(BUILT_IN)})",
            [source],
        )
    return read_jskos(path) or (read_triples(path) if is_rdf(path) else None)


def _families() -> list[Triple]:
    """The genres with no parent, but for one that only stands for other families: `popular music`."""
    triples = core_triples()
    below = {triple.subject for triple in triples if triple.predicate == skos.broader}
    stood_for = Counter(t.subject for t in triples if t.predicate == gb.standsFor and t.object not in below)
    below |= {genre for genre, families in stood_for.items() if families > 1}
    return [triple for triple in triples if triple.subject not in below and triple.object not in below]


def _is_url(source: VocabularySource) -> bool:
    return isinstance(source, str) and source.startswith(("http://", "https://"))
