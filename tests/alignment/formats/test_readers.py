import csv
import io
import json

import openpyxl
import pytest

from genrebridge.alignment.formats.pairs import NoMatch, Relation
from genrebridge.alignment.formats.reading import read_alignment
from genrebridge.alignment.formats.writing import alignment_bytes
from genrebridge.errors import InputError

HEAD = "# curie_map:\n#   a: 'urn:a:'\n#   no: \"urn:b:\"\n"
HEAD += "subject_id\tpredicate_id\tobject_id\tpredicate_modifier\tconfidence\n"
CELLS = """<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment{hash}"
  xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:st="http://semanticturkey.uniroma2.it#">
<Alignment><onto1><Ontology rdf:about="c"/></onto1><map><Cell>
  <entity1 rdf:resource="urn:a:1"/><entity2 rdf:resource="urn:b:1"/>
  <relation>{relation}</relation><measure rdf:datatype="xsd:float">0.8</measure>{more}
</Cell></map></Alignment></rdf:RDF>"""


def read(tmp_path, text, name="a.tsv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return read_alignment(tmp_path / name)


def sheet(alignment):
    """The cells that a spreadsheet shows for our SSSOM file."""
    text = alignment_bytes(alignment, "sssom").decode()
    rows = list(csv.reader(io.StringIO(text), delimiter="\t"))
    width = max(map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows]


def saved(rows, path, delimiter="\t", encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows(rows)
    return read_alignment(path)


@pytest.mark.parametrize(("delimiter", "encoding"), [("\t", "utf-16"), (",", "utf-8-sig"), (";", "utf-8")])
def test_sssom_saved_again_by_a_spreadsheet(alignment, tmp_path, delimiter, encoding):
    assert saved(sheet(alignment), tmp_path / "a.csv", delimiter, encoding) == alignment


def test_sssom_saved_as_a_workbook(alignment, tmp_path):
    book = openpyxl.Workbook()
    for row in sheet(alignment):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    read = read_alignment(tmp_path / "a.xlsx")
    assert [pair.triple for pair in read.pairs] == [pair.triple for pair in alignment.pairs]
    assert read.metadata == alignment.metadata


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("predicate_id", "skos:closeMatch"),
        ("predicate_modifier", "not"),
        ("object_id", "dbr:Samba"),
        ("subject_id", "shop:other"),
        ("mapping_justification", "semapv:ManualMappingCuration"),
        ("reviewer_id", "orcid:2"),
    ],
)
def test_only_the_edited_row_counts_as_reviewed(alignment, tmp_path, column, value):
    rows = sheet(alignment)
    header = next(index for index, row in enumerate(rows) if row[0] == "subject_id")
    rows[header + 1][rows[header].index(column)] = value
    assert [row.reviewed for row in saved(rows, tmp_path / "a.tsv")][:3] == [True, False, False]


def test_sssom_of_other_tools(tmp_path):
    text = HEAD + "a:1\towl:equivalentClass\tno:1\t\t0,5\na:2\tbroad\thttps://x.org/2\tNot\t\n"
    first, second, third = read(tmp_path, text + "a:3\tskos:exactMatch\tsssom:NoTermFound\t\t\n")
    assert (first.triple, first.confidence) == (("urn:a:1", Relation.EXACT, "urn:b:1"), 0.5)
    assert (second.triple, second.negated) == (("urn:a:2", Relation.BROAD, "https://x.org/2"), True)
    assert third == NoMatch("urn:a:3", denies=Relation.EXACT)


def test_metadata_in_a_file_beside_the_table(tmp_path):
    (tmp_path / "a.sssom.yml").write_text("curie_map:\n  a: 'urn:a:'\n")
    (row,) = read(tmp_path, "subject_id\tpredicate_id\tobject_id\na:1\tskos:exactMatch\ta:2\n", "a.sssom.tsv")
    assert row.object == "urn:a:2"


def test_labels_can_stand_for_ids(tmp_path):
    (row,) = read(tmp_path, "subject_label,predicate_id,object_label\ndeep house,broad,House\n", "a.csv")
    assert (row.subject, row.subject_label, row.object, row.object_label) == ("", "deep house", "", "House")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a:2\tskos:exactMatch\tnope:1\t\t", "prefix 'nope' of nope:1"),
        ("a:2\tskos:exactMach\tno:1\t\t", "exactMach' is not known"),
        ("a:2\t\tno:1\t\t", "relation '' is not known"),
        ("a:2\tskos:exactMatch\t\t\t", "neither object_id nor object_label"),
        ("a:2\tskos:exactMatch\tno:1\tmaybe\t", "can only be Not"),
        ("a:2\tskos:exactMatch\tno:1\t\thigh", "not a number"),
        ("a:2\tskos:exactMatch\tno:1\t\t85", "not a number from 0 to 1"),
    ],
)
def test_a_bad_row_is_named(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"row 2 .*{cause}"):
        read(tmp_path, f"{HEAD}a:1\tskos:exactMatch\tno:1\t\t\n{line}\n")


@pytest.mark.parametrize("hash", ["#", ""])
@pytest.mark.parametrize(
    ("relation", "expected", "negated"),
    [
        ("=", Relation.EXACT, False),
        ("&lt;", Relation.BROAD, False),
        (">", Relation.NARROW, False),
        ("http://www.w3.org/2004/02/skos/core#closeMatch", Relation.CLOSE, False),
        ("notvalid", Relation.EXACT, True),
    ],
)
def test_alignment_cells(tmp_path, hash, relation, expected, negated):
    (pair,) = read(tmp_path, CELLS.format(hash=hash, relation=relation, more=""), "a.rdf")
    assert (pair.triple, pair.negated, pair.confidence) == (("urn:a:1", expected, "urn:b:1"), negated, 0.8)


def test_a_cell_rejected_in_vocbench(tmp_path):
    text = CELLS.format(hash="#", relation="=", more="<st:status>rejected</st:status>")
    assert read(tmp_path, text, "a.rdf").rows[0].negated


@pytest.mark.parametrize("relation", ["InstanceOf", "?"])
def test_an_unknown_relation_is_never_taken_as_equivalence(tmp_path, relation):
    found = read(tmp_path, CELLS.format(hash="#", relation=relation, more=""), "a.rdf")
    assert not found.rows and [remark.subject for remark in found.remarks] == ["urn:a:1"]


def test_an_alignment_written_as_plain_xml(tmp_path):
    text = CELLS.format(hash="", relation="<", more="").replace("rdf:resource", "resource")
    (pair,) = read(tmp_path, text.replace("<Cell>", "<Cell cid='7'>").replace("0.8", "1.3"), "a.rdf")
    assert (pair.triple, pair.confidence) == (("urn:a:1", Relation.BROAD, "urn:b:1"), 1)


@pytest.mark.parametrize(
    ("bundle", "relation", "expected"),
    [
        ("memberSet", "exactMatch", Relation.BROAD),
        ("memberChoice", "exactMatch", Relation.NARROW),
        ("memberChoice", "broadMatch", Relation.RELATED),
    ],
)
def test_jskos_bundles_in_a_concordance(tmp_path, bundle, relation, expected):
    mapping = {
        "from": {"memberSet": [{"uri": "urn:a:1"}]},
        "to": {bundle: [{"uri": "urn:b:1"}, {"uri": "urn:b:2"}]},
        "type": [f"http://www.w3.org/2004/02/skos/core#{relation}"],
        "creator": [{"uri": "urn:person:1"}],
        "created": "2024-05-01T10:00:00Z",
    }
    nothing = {"from": {"memberSet": [{"uri": "urn:a:2"}]}, "to": {"memberSet": []}}
    concordance = {"uri": "urn:set:1", "license": [{"uri": "urn:licence:1"}], "mappings": [mapping, nothing]}
    found = read(tmp_path, json.dumps(concordance), "a.json")
    assert [pair.triple for pair in found.pairs] == [("urn:a:1", expected, f"urn:b:{n}") for n in (1, 2)]
    assert {("author_id", "urn:person:1"), ("mapping_date", "2024-05-01")} < set(found.pairs[0].slots)
    assert [row.subject for row in found.unmatched] == ["urn:a:2"]
    assert (found.metadata.id, found.metadata.license) == ("urn:set:1", "urn:licence:1")


@pytest.mark.parametrize(
    "text", ['{"from": {"memberSet": [{}]}, "to": {}}', '{"from": {}}', '{"mappings": [1]}', "{"]
)
def test_broken_json_is_refused(tmp_path, text):
    with pytest.raises(InputError, match=r"a\.json"):
        read(tmp_path, text, "a.json")


def test_the_json_that_sssom_py_writes(alignment, tmp_path):
    from sssom.parsers import parse_sssom_table
    from sssom.writers import to_json

    (tmp_path / "a.tsv").write_bytes(alignment_bytes(alignment, "sssom"))
    found = read(tmp_path, json.dumps(to_json(parse_sssom_table(tmp_path / "a.tsv"))), "a.json")
    assert {pair.triple for pair in found.pairs} == {pair.triple for pair in alignment.pairs}
    assert (len(found.rejected), found.metadata.id) == (1, alignment.metadata.id)


def test_class_axioms_count_only_without_skos_mappings(tmp_path):
    axiom = "<urn:a> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <urn:b> .\n"
    assert [p.triple for p in read(tmp_path, axiom, "a.nt")] == [("urn:a", Relation.BROAD, "urn:b")]
    mapping = "<urn:a> <http://www.w3.org/2004/02/skos/core#closeMatch> <urn:c> .\n"
    assert [p.triple for p in read(tmp_path, axiom + mapping, "a.nt")] == [("urn:a", Relation.CLOSE, "urn:c")]


def test_rdf_with_no_mappings_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no SKOS mappings"):
        read(tmp_path, "<urn:a> <urn:b> <urn:c> .", "a.ttl")


def test_the_doremus_references(data):
    read = [read_alignment(path) for path in sorted((data / "doremus").glob("*.rdf"))]
    assert sum(len(alignment.pairs) for alignment in read) == 169
    assert sum(len(alignment.rejected) for alignment in read) == 279
