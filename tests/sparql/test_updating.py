"""An update loads only what it names. One that also takes a whole graph loads all, and is the oracle."""

import pytest

from genrebridge import Bridge, InputError


@pytest.fixture(scope="module")
def bridge(examples, small_pivot):
    return Bridge.build(examples / "radio.txt", examples / "shop.ttl", pivot=small_pivot)


@pytest.mark.parametrize(
    "update",
    [
        'INSERT DATA { shop:rock skos:altLabel "guitars" ; a skos:Concept }',
        "DELETE DATA { shop:metal skos:broader shop:rock }",
        "PREFIX x: <https://example.org/shop/> DELETE WHERE { x:metal ?p x:rock }",
        'INSERT { ?tag skos:altLabel "x" } WHERE { ?tag skos:broader+ shop:rock }',
        'INSERT { ?tag skos:note "x" } WHERE { ?tag gb:anchor/gb:pivotConcept [] }',
        'WITH vocabulary:shop DELETE { ?tag skos:notation "G05" } WHERE { ?tag a skos:Concept }',
        'INSERT DATA { GRAPH vocabulary:shop { shop:pop skos:altLabel "hits" } } ;'
        " DELETE WHERE { shop:pop skos:notation ?id }",
    ],
)
def test_what_an_update_does_not_name_changes_nothing(bridge, update):
    quick, whole = (bridge.update(update + more) for more in ("", " ; CLEAR SILENT GRAPH <urn:none>"))
    assert quick.model.graph.nquads() == whole.model.graph.nquads() != bridge.model.graph.nquads()


@pytest.mark.parametrize(
    ("update", "cause"),
    [
        ("INSERT DATA { <urn:a> a gb:Decision ; rdf:subject radio:dub ; rdf:object shop:pop }", "relation"),
        ("CLEAR GRAPH graph:lexicon", "needs its words"),
    ],
)
def test_an_update_that_would_spoil_the_bridge_is_refused(bridge, update, cause):
    with pytest.raises(InputError, match=cause):
        bridge.update(update)
