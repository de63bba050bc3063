"""Whatever builds opens again."""

import json
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from genrebridge import Bridge

RDF, SKOS = str(rdflib.RDF), str(rdflib.SKOS)
NOTES = "SELECT ?text { VALUES ?p { skos:note skos:definition skos:example } ?tag ?p ?text }"

texts = st.text("a \"'@\\<>&\n\té演\u2028\x85", max_size=6).map("x{}x".format)
languages = st.sampled_from(
    ["", " ", "en", "en_GB", "en GB", "de_DE.UTF-8", "a", "en-", "toolonglanguage", "é"]
)
iris = st.text('a <>"{}|\\^`[]%é演/\xa0\u3000', max_size=4).map("http://ex.org/x{}x".format)
datatypes = iris | st.sampled_from(
    [
        RDF + "langString",
        RDF + "dirLangString",
        *(str(rdflib.XSD[name]) for name in ("string", "integer", "date")),
    ]
)
marks = st.tuples(st.just("language"), languages) | st.tuples(st.just("type"), datatypes)


def rdf_xml(iri, text, mark):
    attribute = f"{'xml:lang' if mark[0] == 'language' else 'rdf:datatype'}={quoteattr(mark[1])}"
    return (
        f'<rdf:RDF xmlns:rdf="{RDF}" xmlns:s="{SKOS}"><s:Concept rdf:about={quoteattr(iri)}>'
        f"<s:prefLabel {attribute}>Jazz</s:prefLabel><s:note {attribute}>{escape(text)}</s:note></s:Concept></rdf:RDF>"
    )


def json_ld(iri, text, mark):
    label, note = ({"@value": value, f"@{mark[0]}": mark[1]} for value in ("Jazz", text))
    return json.dumps({"@id": iri, SKOS + "prefLabel": label, SKOS + "note": note})


def notes_after_every_use(path):
    bridge = Bridge.load(path).update('INSERT DATA { <urn:x:a> skos:altLabel "glorp" }')
    bridge.export(path.with_name("graph.nq"), "graph")
    bridge = Bridge.from_graph(bridge.graph)
    assert bridge.translate("jazz")[0].tag == "Jazz"
    return sorted(str(row.text) for row in Bridge.load(path).query(NOTES))


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.sampled_from([(rdf_xml, "v.rdf"), (json_ld, "v.jsonld")]), iris, texts, marks)
def test_odd_literals_and_iris(tmp_path_factory, small_pivot, form, iri, text, mark):
    folder, (write, name) = tmp_path_factory.mktemp("odd"), form
    (folder / name).write_text(write(iri, text, mark), "utf-8")
    Bridge.build({"mine": ["jazz"]}, folder / name, pivot=small_pivot).save(folder / "x.bridge")
    assert notes_after_every_use(folder / "x.bridge") == [text]


@pytest.mark.parametrize(
    ("value", "text"),
    [('"x"^^rdf:langString', "x"), ('"x"@ar--rtl', "x"), ("<<( <a:a> <a:b> <a:c> )>>", "<a:a> <a:b> <a:c>")],
)
def test_odd_turtle_in_a_file_and_in_an_update(tmp_path, small_pivot, value, text):
    start = f'PREFIX rdf: <{RDF}> PREFIX skos: <{SKOS}> <http://ex.org/j> skos:prefLabel "Jazz"'
    (tmp_path / "v.ttl").write_text(f"{start}; skos:note {value} .")
    bridge = Bridge.build(target=tmp_path / "v.ttl", pivot=small_pivot)
    bridge.update(f"INSERT DATA {{ <http://ex.org/j> skos:example {value} }}").save(tmp_path / "x.bridge")
    assert notes_after_every_use(tmp_path / "x.bridge") == [text, text]


def test_a_bridge_that_was_saved_with_odd_literals(tmp_path):
    saved = Path(__file__).with_name("version-1-odd-literals.bridge")
    (tmp_path / "x.bridge").write_bytes(saved.read_bytes())
    assert notes_after_every_use(tmp_path / "x.bridge") == ['a "@ b', "example", "note"]
