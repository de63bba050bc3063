"""Wikidata's music genres, as a pivot in SKOS."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import partial
from typing import Any
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode, Triple

from genrebridge.ontology.namespaces import DBR
from genrebridge.ontology.remote.endpoint import Endpoint, RemoteError
from genrebridge.ontology.remote.paging import Pager, batches, language_ranges, remote_query, subjects
from genrebridge.ontology.repairs import valid_iri
from genrebridge.ontology.shipped import lexicon_triples
from genrebridge.ontology.terms import Terms, dbo, gb, rdf, rdfs, skos
from genrebridge.progress import Progress
from genrebridge.reach import reachable

wdt = Terms("http://www.wikidata.org/prop/direct/")

_SUBCLASS_OF, _INFLUENCED_BY, _COUNTRY_OF_ORIGIN = wdt.P279, wdt.P737, wdt.P495
_ARTICLE = NamedNode("http://schema.org/about")
_ANY_LANGUAGE = "mul"  # a label that holds for every language without one of its own
# For each property that holds an authority's id, what comes before the id in the authority's IRIs.
_AUTHORITIES = {
    wdt.P227: "https://d-nb.info/gnd/",
    wdt.P244: "http://id.loc.gov/authorities/subjects/",
    wdt.P1014: "http://vocab.getty.edu/aat/",
    wdt.P4953: "http://id.loc.gov/authorities/genreForms/",
    wdt.P8052: "https://musicbrainz.org/genre/",
    wdt.P9219: "https://www.discogs.com/style/",
}

Facts = Mapping[NamedNode, set[Any]]  # one genre's values, by property


def read_wikidata_genres(
    endpoint: Endpoint, languages: Iterable[str] = ("en",), progress: Progress | None = None
) -> list[Triple]:
    """Genres, with their parents, influences, countries, authority ids, and names in `languages` or `all`.

    A genre with no label in those languages is left out, and its parents become those of its children.
    """
    ranges = language_ranges(languages)
    if Literal("*") not in ranges:
        ranges.append(Literal(_ANY_LANGUAGE))
    pager = Pager(endpoint)
    typed = pager.statements(
        remote_query("wikidata_genres"), partial(progress, "genres") if progress else None
    )
    if not typed:
        raise RemoteError(f"{endpoint.address} holds no instance of Wikidata's music genre (Q188451)")
    facts: dict[Any, dict[NamedNode, set[Any]]] = {genre: defaultdict(set) for genre in subjects(typed)}
    properties, done = [_SUBCLASS_OF, _INFLUENCED_BY, *_AUTHORITIES], 0
    for batch in batches(list(facts)):  # each query stays far below the service's minute
        for query in (
            remote_query("wikidata_facts", s=batch, property=properties),
            remote_query("wikidata_labels", s=batch, language=ranges),
        ):
            for genre, predicate, value in pager.statements(query):
                facts[genre][predicate].add(value)
        done += len(batch)
        if progress:
            progress("descriptions", done, len(facts))
    named = {genre for genre, about in facts.items() if about[rdfs.label]}
    if not named:
        raise RemoteError(f"{endpoint.address} has no genre with a label in {', '.join(languages)}")
    places = _places_by_code()
    triples = {
        Triple(genre, predicate, value)
        for genre in named
        for predicate, value in (*_described(facts[genre], places), *_relations(genre, facts, named))
    }
    return sorted(triples, key=str)


def _described(about: Facts, places: Mapping[str, Any]) -> Iterator[tuple[NamedNode, Any]]:
    yield rdf.type, skos.Concept
    for stated, predicate in ((rdfs.label, skos.prefLabel), (skos.altLabel, skos.altLabel)):
        for label in about[stated]:
            yield predicate, Literal(label.value) if label.language == _ANY_LANGUAGE else label
    yield from ((gb.place, places[code.value]) for code in about[_COUNTRY_OF_ORIGIN] if code.value in places)
    for stated, namespace in _AUTHORITIES.items():
        ids = (id.value for id in about[stated] if isinstance(id, Literal))  # an unknown value is an IRI
        yield from ((skos.exactMatch, valid_iri(namespace + id)) for id in ids)
    for article in about[_ARTICLE]:
        yield (
            skos.exactMatch,
            valid_iri(DBR + unquote(article.value.partition("/wiki/")[2]).replace("?", "%3F")),
        )


def _relations(genre: Any, facts: Mapping[Any, Facts], named: Set[Any]) -> Iterator[tuple[NamedNode, Any]]:
    def parents(each: Any) -> Iterable[Any]:
        return facts[each][_SUBCLASS_OF] if each == genre or (each in facts and each not in named) else ()

    yield from ((skos.broader, parent) for parent in reachable(genre, parents) if parent in named)
    yield from ((dbo.stylisticOrigin, other) for other in facts[genre][_INFLUENCED_BY] if other in named)


def _places_by_code() -> dict[str, Any]:
    return {
        code.value: place for place, predicate, code in lexicon_triples() if predicate == gb.territoryCode
    }
