from dataclasses import replace

import pytest
import rdflib
from pyoxigraph import Triple
from rdflib import OWL, RDFS, SKOS, URIRef

from genrebridge.alignment.formats.pairs import Alignment, Pair, Relation
from genrebridge.alignment.formats.reading import read_alignment
from genrebridge.alignment.formats.statements import describe, reified, reified_entries, row_triple
from genrebridge.alignment.formats.writing import FORMATS, alignment_bytes
from tests.checkers import hermit, sssom_py_triples

SUFFIXES = {"turtle": "ttl", "json-ld": "jsonld", "rdf-xml": "rdf", "n-triples": "nt"}


def written(alignment, path, format, **options):
    path.write_bytes(alignment_bytes(alignment, format, **options))
    return path


def test_sssom_reads_back_whole_and_in_order(alignment, tmp_path):
    assert read_alignment(written(alignment, tmp_path / "a.sssom.tsv", "sssom")) == alignment


@pytest.mark.parametrize("syntax", SUFFIXES)
@pytest.mark.parametrize("class_axioms", [False, True])
def test_owl_reads_back_whole(alignment, tmp_path, syntax, class_axioms):
    path = tmp_path / f"a.{SUFFIXES[syntax]}"
    read = read_alignment(written(alignment, path, "owl", syntax=syntax, class_axioms=class_axioms))
    assert set(read) == set(alignment) and len(read) == len(alignment)
    assert read.metadata == alignment.metadata


@pytest.mark.parametrize("syntax", SUFFIXES)
def test_skos_reads_back_the_pairs_and_rdflib_agrees(alignment, tmp_path, syntax):
    path = written(alignment, tmp_path / f"a.{SUFFIXES[syntax]}", "skos", syntax=syntax)
    read = read_alignment(path)
    assert {(p.triple, p.subject_label, p.object_label) for p in read} == {
        (p.triple, p.subject_label, p.object_label) for p in alignment.pairs
    }
    assert read.metadata == alignment.metadata
    mappings = {tuple(map(str, triple)) for triple in rdflib.Graph().parse(path) if triple[1] in SKOS}
    assert mappings == {(pair.subject, pair.relation.iri, pair.object) for pair in alignment.pairs}


def test_alignment_format_reads_back_the_pairs(alignment, tmp_path):
    path = written(alignment, tmp_path / "a.rdf", "alignment")
    read = read_alignment(path)
    assert set(read) == set(alignment.pairs)
    assert read.metadata == alignment.metadata
    align = rdflib.Namespace("http://knowledgeweb.semanticweb.org/heterogeneity/alignment#")
    graph = rdflib.Graph().parse(path)
    cell = graph.value(None, align.entity1, URIRef("https://example.org/shop/deep"))
    assert str(graph.value(cell, align.relation)) == "<"
    assert str(graph.value(URIRef(alignment.metadata.id), align.type)) == "**"


def test_sssom_json_reads_back_whole(alignment, tmp_path):
    assert read_alignment(written(alignment, tmp_path / "a.json", "sssom", syntax="json")) == alignment


@pytest.mark.parametrize("syntax", ["ndjson", "json"])
def test_jskos_reads_back_the_pairs(alignment, tmp_path, syntax):
    read = read_alignment(written(alignment, tmp_path / f"a.{syntax}", "jskos", syntax=syntax))
    assert (read.rows, read.metadata.id) == (alignment.pairs, alignment.metadata.id)


def test_the_graph_form_reads_back_whole(alignment):
    assert list(reified_entries(describe(Triple(*terms) for terms in reified(alignment, "Pair")))) == list(
        alignment
    )


@pytest.mark.parametrize("format", ["skos", "owl", "alignment"])
def test_output_does_not_depend_on_the_order_of_rows(alignment, format):
    backwards = replace(alignment, rows=alignment.rows[::-1])
    assert alignment_bytes(backwards, format) == alignment_bytes(alignment, format)


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_alignment_reads_back(alignment, tmp_path, format):
    path = tmp_path / {"sssom": "a.tsv", "alignment": "a.rdf", "jskos": "a.json"}.get(format, "a.ttl")
    syntax = "json" if format == "jskos" else "turtle"
    assert read_alignment(written(replace(alignment, rows=()), path, format, syntax=syntax)).rows == ()


@pytest.mark.parametrize("format", ["skos", "owl", "alignment"])
def test_control_characters_leave_xml_well_formed(tmp_path, format):
    rows = (Pair("urn:x:a", Relation.EXACT, "urn:x:b", subject_label="a\x0bb\rc"),)
    path = written(Alignment(rows), tmp_path / "a.rdf", format, syntax="rdf-xml")
    assert read_alignment(path).rows[0].subject_label == "a\ufffdb\rc"


def test_sssom_py_keeps_every_row_with_its_iris(alignment, tmp_path):
    path = written(alignment, tmp_path / "a.sssom.tsv", "sssom")
    expected = [tuple(term.value for term in row_triple(row)) for row in alignment]
    assert sorted(sssom_py_triples(path)) == sorted(expected)


def test_a_formula_is_not_written_as_one(alignment):
    assert "\t'=1+1\t" in alignment_bytes(alignment, "sssom").decode()


def test_class_axioms_are_written_only_on_request(alignment):
    plain = rdflib.Graph().parse(data=alignment_bytes(alignment, "owl"))
    assert not {OWL.equivalentClass, OWL.sameAs, RDFS.subClassOf} & set(plain.predicates())
    logical = rdflib.Graph().parse(data=alignment_bytes(alignment, "owl", class_axioms=True))
    exact, broad, narrow = alignment.pairs[:3]
    assert set(logical.subject_objects(OWL.equivalentClass)) == {
        (URIRef(exact.subject), URIRef(exact.object))
    }
    assert set(logical.subject_objects(RDFS.subClassOf)) == {
        (URIRef(broad.subject), URIRef(broad.object)),
        (URIRef(narrow.object), URIRef(narrow.subject)),
    }


def test_the_reasoner_accepts_the_owl_and_would_notice_a_clash(alignment, tmp_path):
    assert hermit(written(alignment, tmp_path / "a.owl", "owl", syntax="rdf-xml"), tmp_path)
    clash = replace(alignment.pairs[0], relation=Relation.NARROW)
    clashing = replace(alignment, rows=(*alignment.rows, clash))
    assert hermit(written(clashing, tmp_path / "b.owl", "owl", syntax="rdf-xml"), tmp_path) is None
