"""Every term in our own namespace is defined, in genrebridge.ttl or lexicon-terms.ttl."""

import re
from pathlib import Path

import pytest
import rdflib

import genrebridge as gb
from genrebridge.mapper.anchored import Rule
from genrebridge.ontology.namespaces import GB

PACKAGE = Path(gb.__file__).parent


@pytest.fixture(scope="module")
def ontology():
    graph = rdflib.Graph()
    for name in ("genrebridge.ttl", "lexicon-terms.ttl"):
        graph.parse(PACKAGE / "ontology" / name)
    return graph


def undefined(names, ontology):
    return sorted(
        name for name in names if (rdflib.URIRef(GB + name), rdflib.RDFS.comment, None) not in ontology
    )


def test_every_term_that_a_bridge_holds(ontology, examples, small_pivot):
    bridge = gb.Bridge.build(examples / "radio.txt", examples / "shop.ttl", pivot=small_pivot)
    bridge = bridge.fit(examples / "annotations.tsv").with_decisions({"dub": "Jazz"})
    used = set(re.findall(f"<{GB}([^>]+)>", bridge.export_text("graph", syntax="n-quads")))
    assert len(used) > 40
    assert undefined(used, ontology) == []


def test_every_term_that_the_source_names(ontology):
    patterns = {"*.rq": r"\bgb:([\w-]+)", "*.ttl": r"\bgb:([\w-]+)", "*.py": r"\bgb\.(\w+)"}
    used = {
        name
        for files, pattern in patterns.items()
        for file in PACKAGE.rglob(files)
        for name in re.findall(pattern, file.read_text())
    }
    assert len(used) > 80
    assert undefined(used, ontology) == []


def test_the_rules_defined_are_those_that_exist(ontology):
    defined = ontology.subjects(rdflib.RDF.type, rdflib.URIRef(f"{GB}Rule"))
    assert set(map(str, defined)) == {rule.iri for rule in Rule}
