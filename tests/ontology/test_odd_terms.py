"""Whatever builds opens again."""

import json
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

from genrebridge import Bridge
from genrebridge.ontology.rdf_files import read_triples
from genrebridge.ontology.rdf_output import rdflib_safe
from genrebridge.ontology.repairs import repaired_nquads
from genrebridge.ontology.store import Graph

RDF, SKOS = str(rdflib.RDF), str(rdflib.SKOS)
NOTES = "SELECT ?tag ?text { VALUES ?p { skos:note skos:definition skos:example } ?tag ?p ?text }"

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


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.sampled_from([(rdf_xml, "v.rdf"), (json_ld, "v.jsonld")]), iris, texts, marks)
def test_what_is_read_is_saved_in_a_form_that_both_parsers_take(tmp_path_factory, form, iri, text, mark):
    write, name = form
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(write(iri, text, mark), "utf-8")
    graph = Graph()
    graph.add("urn:x:graph", read_triples(path))
    saved = graph.nquads()
    assert Graph(saved).quads("urn:x:graph") and repaired_nquads(saved) == saved
    theirs = rdflib.Dataset(default_union=True)
    theirs.parse(data=rdflib_safe(saved), format="nquads")
    assert [str(note) for note in theirs.objects(None, rdflib.SKOS.note)] == [text]


def notes(bridge):
    return sorted(str(row.text) for row in bridge.query(NOTES) if str(row.tag).startswith("http://ex.org/"))


def test_odd_terms_in_a_file_and_in_an_update(tmp_path, small_pivot):
    tag, odd = "<http://ex.org/j\xa0z>", '"x"^^rdf:langString, "y"@ar--rtl, <<( <a:a> <a:b> <a:c> )>>'
    turtle = f'PREFIX rdf: <{RDF}> PREFIX skos: <{SKOS}> {tag} skos:prefLabel "Jazz"; skos:note {odd} .'
    (tmp_path / "v.ttl").write_text(turtle, "utf-8")
    built = Bridge.build(target=tmp_path / "v.ttl", pivot=small_pivot)
    built.update(f"INSERT DATA {{ {tag} skos:example {odd} }}").save(tmp_path / "x.bridge")
    bridge = Bridge.load(tmp_path / "x.bridge")
    bridge.export(tmp_path / "graph.nq", "graph")
    assert notes(bridge) == sorted(["x", "y", "<a:a> <a:b> <a:c>"] * 2)
    assert len(list(bridge.graph.objects(rdflib.URIRef(tag[1:-1]), rdflib.SKOS.note))) == 3


def test_a_bridge_that_was_saved_with_odd_literals(tmp_path):
    bridge = Bridge.load(Path(__file__).with_name("version-1-odd-literals.bridge"))
    bridge.export(tmp_path / "graph.nq", "graph")
    assert notes(bridge.update('INSERT DATA { <urn:x:a> skos:altLabel "glorp" }')) == [
        'a "@ b',
        "example",
        "note",
    ]
