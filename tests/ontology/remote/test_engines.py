"""Whole fetches from a real Virtuoso with a low row cap, and from Oxigraph behind the mock."""

import pyoxigraph as ox
import pytest

from genrebridge.errors import InputError
from genrebridge.ontology.namespaces import PREFIXES
from genrebridge.ontology.remote.dbpedia import read_genre_graph
from genrebridge.ontology.remote.endpoint import Endpoint, RemoteError
from genrebridge.ontology.remote.vocabulary import read_endpoint_vocabulary
from genrebridge.ontology.remote.wikidata import read_wikidata_genres
from tests.virtuoso import running_virtuoso

CAP = 700

GENRES = r"""
dbr:Forró a dbo:MusicGenre; rdfs:label "Forró"@en, "Forró"@pt-br, "plain"; dbo:stylisticOrigin dbr:Old_name.
dbr:演歌 a dbo:MusicGenre; rdfs:label "\"} DROP ALL\n🎸"@en; dbo:musicSubgenre dbr:Untyped.
dbr:Untyped rdfs:label "Untyped"@en.
dbr:Forro dbo:wikiPageRedirects dbr:Forró; rdfs:label "Forro"@en.
dbr:Old_name dbo:wikiPageRedirects dbr:New_name. dbr:New_name rdfs:label "New name"@en.
"""
JAPANESE = 'dbr:演歌 rdfs:label "演歌"@ja.'
NOT_GENRES = """
dbr:Paris rdfs:label "Paris"@en. dbr:Lutetia dbo:wikiPageRedirects dbr:Paris.
dbr:Forró dbo:abstract "Long"@en.
"""
SCHEME = r"""
:styles skos:prefLabel "Styles"@en; skos:hasTopConcept :top.
:forró skos:inScheme :styles; skos:narrower :演歌; skos:notation 5, "5"; skos:exactMatch dbr:Forró;
    skos:prefLabel "\"} DROP ALL\n🎸"@en, "x"@fr, "x"@de, "x".
:演歌 skos:narrower :forró. :leaf skos:broader :演歌.
"""
AROUND_SCHEME = """
:演歌 skosxl:prefLabel [skosxl:literalForm "enka"@en]; skos:related :mood.
:mood skos:inScheme :moods; skos:broader :top.
"""


WIKIDATA = """
wd:rock wdt:P31 wd:Q188451; rdfs:label "rock music"@en, "ロック"@ja, "Rockmusik"@de; skos:altLabel "rock"@en;
    wdt:P279 wd:music; wdt:P4953 "gf2014027054"; wdt:P227 wd:unknown.
wd:nameless wdt:P31 wd:Q188451; rdfs:label "namenlos"@de; wdt:P279 wd:rock.
wd:fusion wdt:P279 wd:Q188451. wd:music rdfs:label "music"@en. wd:nigeria wdt:P297 "NG".
wd:afro wdt:P31 wd:fusion; rdfs:label "Afro rock"@mul; wdt:P279 wd:nameless; wdt:P737 wd:rock, wd:music;
    wdt:P495 wd:nigeria, wd:atlantis.
<https://en.wikipedia.org/wiki/Afr%C3%B3_rock> schema:about wd:afro; schema:isPartOf <https://en.wikipedia.org/>.
<https://de.wikipedia.org/wiki/Afrorock> schema:about wd:afro; schema:isPartOf <https://de.wikipedia.org/>.
"""
AS_PIVOT = """
wd:rock a skos:Concept; skos:prefLabel "rock music"@en, "ロック"@ja; skos:altLabel "rock"@en;
    skos:exactMatch <http://id.loc.gov/authorities/genreForms/gf2014027054>.
wd:afro a skos:Concept; skos:prefLabel "Afro rock"; skos:broader wd:rock; dbo:stylisticOrigin wd:rock;
    skos:exactMatch dbr:Afró_rock; gb:place place:nigeria.
"""
OTHER_PREFIXES = {
    "": "urn:v:",
    "schema": "http://schema.org/",
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
}


def turtle(text):
    prefixes = "".join(f"PREFIX {name}: <{iri}>\n" for name, iri in (PREFIXES | OTHER_PREFIXES).items())
    return {quad.triple for quad in ox.parse(prefixes + text, ox.RdfFormat.TURTLE)}


@pytest.fixture(scope="module")
def virtuoso(tmp_path_factory):
    with running_virtuoso(tmp_path_factory.mktemp("virtuoso"), max_rows=CAP) as running:
        yield running


@pytest.fixture(params=["virtuoso", "oxigraph"])
def holding(request, server):
    """Gives an endpoint that holds some triples."""

    def endpoint(triples):
        if request.param == "oxigraph":
            server.store.extend(ox.Quad(*triple) for triple in triples)
            return Endpoint(server.url, page_size=CAP, retries=0)
        graph = f"urn:test:{request.node.originalname}"
        virtuoso = request.getfixturevalue("virtuoso")
        virtuoso.load(triples, graph)
        return Endpoint(virtuoso.url, graph, retries=0)

    return endpoint


def test_every_triple_of_the_real_graphs_arrives(virtuoso, data):
    files = [data / "graphs" / name for name in ("wikipedia-2026.nt", "dbpedia-2015.nt")]
    triples = {quad.triple for file in files for quad in ox.parse(path=file)}
    virtuoso.load(triples, "urn:test:real")
    endpoint = Endpoint(virtuoso.url, "urn:test:real")
    assert len(endpoint.select("SELECT * WHERE { ?s ?p ?o }")) == CAP < len(triples) / 30

    fetched = read_genre_graph(endpoint)
    assert len(fetched) == len(triples)
    assert set(fetched) == triples


def test_the_genre_graph_and_nothing_else(holding):
    endpoint = holding(turtle(GENRES + JAPANESE + NOT_GENRES))
    assert set(read_genre_graph(endpoint, ["en", "PT"])) == turtle(GENRES)
    assert set(read_genre_graph(endpoint, ["all"])) == turtle(GENRES + JAPANESE)


def test_wikidata_as_skos(holding):
    endpoint = holding(turtle(WIKIDATA))
    assert set(read_wikidata_genres(endpoint, ["en", "ja"])) == turtle(AS_PIVOT)
    assert turtle("wd:afro skos:broader wd:nameless.") < set(read_wikidata_genres(endpoint, ["all"]))


def test_wikidata_past_the_cap_and_over_several_batches(holding):
    def genres(kind, label, parent):
        aliases = ", ".join(f'"name {n}"@en' for n in range(4))
        return turtle(
            "".join(f'wd:Q{n} {kind}; {label} "{n}"@en; skos:altLabel {aliases}. ' for n in range(250))
            + "".join(f"wd:Q{n} {parent} wd:Q{n // 2}. " for n in range(1, 250))
        )

    endpoint = holding(genres("wdt:P31 wd:Q188451", "rdfs:label", "wdt:P279"))
    assert set(read_wikidata_genres(endpoint)) == genres("a skos:Concept", "skos:prefLabel", "skos:broader")


def test_an_endpoint_with_no_genres_is_an_error(holding):
    endpoint = holding(turtle(NOT_GENRES))
    with pytest.raises(RemoteError, match="no dbo:MusicGenre"):
        read_genre_graph(endpoint)
    with pytest.raises(RemoteError, match="Q188451"):
        read_wikidata_genres(endpoint)
    with pytest.raises(InputError, match="no SKOS concept in the scheme urn:v:styles"):
        read_endpoint_vocabulary(endpoint, "urn:v:styles")


def test_one_scheme_of_an_untidy_vocabulary(holding):
    endpoint = holding(turtle(SCHEME + AROUND_SCHEME))
    types = "".join(f":{name} a skos:Concept. " for name in ("top", "forró", "演歌", "leaf"))
    expected = turtle(SCHEME + types + ':演歌 skos:prefLabel "enka"@en.')
    assert set(read_endpoint_vocabulary(endpoint, "urn:v:styles")) == expected
    assert turtle(":mood a skos:Concept; skos:broader :top.") < set(read_endpoint_vocabulary(endpoint))


def test_a_vocabulary_past_the_cap(holding):
    labels = ", ".join(f'"name {n}"' for n in range(CAP + 50))
    concepts = "".join(f':é{n} a skos:Concept; skos:prefLabel "{n}"@en. ' for n in range(CAP + 50))
    triples = turtle(f"{concepts} :é1 skos:altLabel {labels}.")
    assert set(read_endpoint_vocabulary(holding(triples))) == triples


def test_concepts_without_iris_are_not_lost_in_silence(holding):
    with pytest.raises(InputError, match="no IRI"):
        read_endpoint_vocabulary(
            holding(turtle(":rock a skos:Concept; skos:narrower [skos:prefLabel 'punk']."))
        )


def test_user_text_never_becomes_query_text(server):
    with pytest.raises(InputError, match="full IRI"):
        read_endpoint_vocabulary(server.url, "urn:v:a> } DROP ALL #")
    with pytest.raises(InputError, match="not a language code"):
        read_genre_graph(Endpoint(server.url), ['en" } DROP ALL #'])
    assert not server.requests
