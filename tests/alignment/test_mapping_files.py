"""Decisions as other tools and people write them: what they mean, and that nothing of them is lost."""

import openpyxl
import pandas as pd
import polars as pl
import pytest
import rdflib
from pyoxigraph import parse

from genrebridge import Bridge
from genrebridge.alignment.decisions import read_review
from genrebridge.alignment.formats.pairs import NoMatch, Pair, Relation
from genrebridge.alignment.stored import ledger_of, stored_decisions
from genrebridge.errors import InputError
from genrebridge.model.decisions import NO_MATCH
from tests.checkers import MAPPINGS, assert_keeps, hermit, sssom_content

SHOP, RADIO = "https://example.org/shop/", "https://w3id.org/genrebridge/vocabulary/radio/"
GENRE = "https://w3id.org/genrebridge/genre/"
CORRECTED = {
    RADIO + "indie": {SHOP + "rock": 0.9, NO_MATCH: 0},
    RADIO + "chillout": {SHOP + "ambient": 0.9, NO_MATCH: 0},
    RADIO + "fado": {NO_MATCH: 0},
}


def assigned(bridge, tag):
    return [result.tag for result in bridge.assign([tag])]


def sssom(path, *rows):
    lines = ["subject_id\tpredicate_id\tobject_id\tpredicate_modifier", *map("\t".join, rows)]
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def rich(shop):
    return shop.with_decisions(MAPPINGS / "rich.sssom.tsv")


@pytest.mark.parametrize(
    ("name", "scores", "said"),
    [
        ("reviewer-disagrees.sssom.tsv", {}, "1 denying one relation"),
        ("confidence-zero.sssom.tsv", {}, "(radio:bebop): kept, but it decides nothing"),
        ("no-exact-match.sssom.tsv", {}, "denies only skos:exactMatch"),
        ("not-exact.sssom.tsv", {}, "denies only skos:exactMatch"),
        ("no-exact-but-broad.sssom.tsv", {"bebop": {"jazz": 0.9}}, "1 accepted"),
        ("subject-notermfound.sssom.tsv", {}, "1 kept but deciding nothing"),
        ("xref.sssom.tsv", {"dub": {"reggae": 0.9}}, "hasDbXref"),
        ("trailer.sssom.tsv", {"chillout": {"jazz": 0.9}}, "1 accepted"),
        ("json.sssom.json", {"chillout": {"jazz": 0.9}}, "1 accepted"),
        ("jskos-mappings.ndjson", {"chillout": {"jazz": 0.9}}, "1 accepted"),
        ("aml-style.rdf", {"punk": {"punk": 1}}, "1 accepted"),
        ("cell-cid.rdf", {"punk": {"punk": 1}}, "1 accepted"),
        ("measure-over-1.rdf", {"punk": {"punk": 1}}, "1 accepted"),
    ],
)
def test_files_of_other_tools(shop, name, scores, said):
    expected = {RADIO + tag: {SHOP + t: score for t, score in each.items()} for tag, each in scores.items()}
    assert shop.with_decisions(MAPPINGS / name).model.decisions == expected
    assert said in str(read_review(shop.model, MAPPINGS / name))


def test_a_denied_relation_is_not_proposed_and_a_later_acceptance_lifts_the_denial(shop, tmp_path):
    def relations(bridge):
        return [pair.relation for pair in bridge.alignment().pairs if pair.triple[::2] == ends]

    ends = RADIO + "punk", SHOP + "punk"
    denied = shop.with_decisions(sssom(tmp_path / "a.tsv", (ends[0], "skos:exactMatch", "sssom:NoTermFound")))
    assert (relations(shop), relations(denied)) == (["exact"], ["close"])
    assert denied.translate(["punk"]) == shop.translate(["punk"])
    accepted = denied.with_decisions([Pair(ends[0], Relation.EXACT, ends[1])])
    assert [row.denies for row in stored_decisions(accepted.model)] == [None]
    again = accepted.with_decisions(sssom(tmp_path / "a.tsv", (ends[0], "skos:exactMatch", ends[1], "Not")))
    assert again.model.decisions == {}


@pytest.mark.parametrize("name", ["version-1.sssom.tsv", "version-1.owl.ttl", "version-1.nq"])
def test_what_the_first_release_wrote_keeps_its_meaning(shop, name):
    if name.endswith(".nq"):
        model = shop.model.with_decisions(quad.triple for quad in parse(path=MAPPINGS / name))
    else:
        model = shop.with_decisions(MAPPINGS / name).model
    assert model.decisions == {
        RADIO + "dub": {SHOP + "reggae": 0},
        RADIO + "bebop": {NO_MATCH: 0},
        RADIO + "fado": {SHOP + "pop": 0.9},
    }
    assert [row.denies for row in stored_decisions(model)] == [None] * 3


@pytest.mark.parametrize("between", [None, "a.sssom.tsv", "a.sssom.json", "a.owl"])
def test_every_slot_survives(shop, rich, tmp_path, between):
    rich.save(tmp_path / "a.bridge")
    bridge = Bridge.load(tmp_path / "a.bridge")
    if between:
        bridge.export(tmp_path / between, reviewed_only=between.endswith("owl"))
        bridge = shop.with_decisions(tmp_path / between)
    assert bridge.model.decisions == {
        RADIO + "dub": {SHOP + "reggae": 0.9},
        RADIO + "punk": {SHOP + "punk": 1},
        RADIO + "doom": {SHOP + "metal": 0},
    }
    bridge.export(tmp_path / "out.tsv", reviewed_only=True)
    facts, rows = sssom_content(MAPPINGS / "rich.sssom.tsv")
    if between == "a.owl":  # RDF has no place for the prefixes of text in extension slots
        facts.pop("extension_definitions")
        rows[0]["batch"] = "ex:b1"
    if between and between != "a.owl":  # among our proposals, these were stated row by row
        assert "mapping_tool: genrebridge" in (tmp_path / "out.tsv").read_text()
    assert_keeps(sssom_content(tmp_path / "out.tsv"), (facts, rows))


def test_provenance_can_be_queried_and_reasoned_over(rich, tmp_path):
    rows = rich.query("SELECT ?day { [] a gb:Decision ; dct:created ?day } ORDER BY ?day")
    assert [row.day.toPython().isoformat() for row in rows] == ["2024-05-01", "2024-05-02"]
    assert {str(row.verdict) for row in rich.query("decisions")} == {"accepted", "rejected", "denied"}
    rich.export(tmp_path / "a.owl")
    assert hermit(tmp_path / "a.owl", tmp_path)


def test_rows_of_an_earlier_set_keep_its_name_and_licence(rich, tmp_path):
    rich.with_decisions(MAPPINGS / "trailer.sssom.tsv").export(tmp_path / "a.tsv", reviewed_only=True)
    facts, rows = sssom_content(tmp_path / "a.tsv")
    assert (facts["mapping_set_id"], facts["license"]) == ("https://example.org/set", "https://example.org/l")
    origins = {
        row["subject_id"]: (row["mapping_source"], row["license"], row["mapping_tool"]) for row in rows
    }
    assert origins[RADIO + "chillout"] == ("", "", "")
    licence = "https://creativecommons.org/licenses/by/4.0/"
    assert origins[RADIO + "dub"] == ("https://example.org/sets/1", licence, "another")


def test_a_table_of_tag_and_target(shop, tmp_path):
    decided = shop.with_decisions(MAPPINGS / "two-columns.csv")
    assert [assigned(decided, tag) for tag in ("indie", "chillout", "fado")] == [["Rock"], ["Ambient"], []]
    decided.export(tmp_path / "a.tsv")
    assert shop.with_decisions(tmp_path / "a.tsv").model.decisions == CORRECTED
    assert assigned(decided.with_decisions({"indie": "Pop"}), "indie") == ["Pop"]


@pytest.mark.parametrize(
    "text",
    [
        "indie,Rock\nchillout,Ambient\nfado,\n",
        "fado\nindie\trock\nchillout\tAmbient\n",
        "Meine Liste\n\nStil;Regal\nfado;\nindie;Rock\nchillout;Ambient\n",
        "mine,shelf,Remarks\nindie,Rock,sure\nchillout,Ambient,\nfado,,\n",
        "count,target,tag,notes\n3,Rock,indie,sure\n2,Ambient,chillout,\n1,,fado,\n",
    ],
)
def test_a_table_under_any_header_or_none(shop, tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    rows = read_review(shop.model, tmp_path / "a.csv").decided
    assert {pair.triple[::2] for pair in rows.pairs} == {
        (RADIO + "indie", SHOP + "rock"),
        (RADIO + "chillout", SHOP + "ambient"),
    }
    assert [row.subject for row in rows.unmatched] == [RADIO + "fado"]


@pytest.mark.parametrize("header", ["target,label", "shelf,source", "target,note,label"])
def test_one_named_column_says_which_way_a_table_runs(shop, tmp_path, header):
    (tmp_path / "a.csv").write_text(f"{header}\nRock,{'x,' * ('note' in header)}indie")
    (pair,) = read_review(shop.model, tmp_path / "a.csv").decided.pairs
    assert pair.triple[::2] == (RADIO + "indie", SHOP + "rock")


def test_an_error_in_a_json_list_names_its_file(shop, tmp_path):
    (tmp_path / "a.json").write_text('[{"subject_id": "x:1", "predicate_id": "=", "object_id": "y:1"}]')
    with pytest.raises(InputError, match=r"a\.json, row 1.*prefix 'x'"):
        read_review(shop.model, tmp_path / "a.json")


def test_an_export_counts_what_its_format_holds_apart_from_the_rest(run, shop, tmp_path):
    shop.with_decisions({"fado": None}).save(tmp_path / "a.bridge")
    pairs, lost = run("export", tmp_path / "a.bridge", "-o", tmp_path / "a.ndjson").err.splitlines()
    assert pairs.endswith("related; no match: 1") and lost.endswith("can): no match: 1")  # `seen live`
    assert (tmp_path / "a.ndjson").read_text().count('"memberSet": []') == 1


def test_a_workbook_with_no_header(shop, tmp_path):
    book = openpyxl.Workbook()
    for row in (["fado"], ["punk", "Punk"], ["dub", "Pop; Jazz"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    pairs = read_review(shop.model, tmp_path / "a.xlsx").decided.pairs
    assert [(p.relation, p.object_label) for p in pairs] == [
        ("exact", "Punk"),
        ("broad", "Pop"),
        ("broad", "Jazz"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dub,Regae x\nfado,Pop", r"row 1 \(dub\).* no tag 'Regae x'"),
        ("dub\nfado", "one column"),
        ("a,b,c\ndub,Pop,1", "name them 'tag' and 'target'"),
        ("dub,Pop\ndub,", "says that nothing matches"),
        ("dub,Pop\n,Jazz", "for no tag"),
    ],
)
def test_a_bad_table_is_refused(shop, tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        shop.with_decisions(tmp_path / "a.csv")


def test_decisions_in_memory(shop):
    table = {"mine": ["dub", "fado"], "shelf": ["Pop", None]}
    as_dict = dict(zip(*table.values(), strict=True))
    expected = {RADIO + "dub": {SHOP + "pop": 0.9, NO_MATCH: 0}, RADIO + "fado": {NO_MATCH: 0}}
    for source in (as_dict, as_dict.items(), pd.Series(as_dict), pd.DataFrame(table), pl.DataFrame(table)):
        assert shop.with_decisions(source).model.decisions == expected
    graph = rdflib.Graph().add(
        (rdflib.URIRef(RADIO + "dub"), rdflib.SKOS.closeMatch, rdflib.URIRef(SHOP + "pop"))
    )
    frame = pd.DataFrame(
        [{"subject_id": "radio:dub", "predicate_id": "skos:closeMatch", "object_id": "shop:pop"}]
    )
    for source in (graph, frame):
        assert shop.with_decisions(source).model.decisions == {RADIO + "dub": {SHOP + "pop": 0.95}}


@pytest.mark.parametrize("has_source", [False, True])
def test_tags_that_no_source_lists(examples, tmp_path, has_source):
    bridge = Bridge.build(examples / "shop.ttl" if has_source else None, ["Calm", "Loud", "Jazz"])
    decided = bridge.with_decisions({"Sunday tunes": "Calm", "thrash; bebop": ["Loud"], "swing": ""})
    decided.export(tmp_path / "a.tsv", reviewed_only=True)
    for each in (decided, bridge.with_decisions(tmp_path / "a.tsv")):
        assert [assigned(each, tag) for tag in ("sunday Tunes", "thrash; bebop", "swing")] == [
            ["Calm"],
            ["Loud"],
            [],
        ]


def test_what_a_target_tag_means(shop, tmp_path):
    rows = (
        (SHOP + "ambient", "skos:closeMatch", GENRE + "bebop"),
        (SHOP + "pop", "skos:mappingRelation", NO_MATCH),
    )
    decided = shop.with_decisions(sssom(tmp_path / "a.tsv", *rows))
    assert decided.model.decisions == {} and stored_decisions(decided.model) == []
    assert [(str(row.verdict), str(row.source), str(row.target)) for row in decided.query("decisions")] == [
        ("means", SHOP + "ambient", GENRE + "bebop"),
        ("no genre", SHOP + "pop", NO_MATCH),
    ]
    for name in ("b.tsv", "b.owl"):
        decided.export(tmp_path / name, reviewed_only=True)
        meanings = ledger_of(shop.with_decisions(tmp_path / name).model).meanings
        assert {(type(row), row.subject) for row in meanings} == {
            (Pair, SHOP + "ambient"),
            (NoMatch, SHOP + "pop"),
        }


def test_a_no_match_in_a_file_written_from_the_target_leaves_the_tag_a_genre(shop, tmp_path):
    rows = (
        (SHOP + "jazz", "skos:narrowMatch", RADIO + "bebop"),
        (SHOP + "pop", "skos:mappingRelation", NO_MATCH),
    )
    review = read_review(shop.model, sssom(tmp_path / "a.tsv", *rows))
    assert (len(review.decisions), len(review.remarks)) == (1, 1)


def test_exports_keep_language_tags_and_take_a_language(run, tmp_path):
    text = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
        <urn:t:1> skos:prefLabel "Folk music"@en, "Volksmusik"@de . <urn:t:2> skos:prefLabel "Jazz"@fr ."""
    bridge = Bridge.build({"a": ["folk", "jazz"]}, rdflib.Graph().parse(data=text, format="turtle"))

    def labels(format, **options):
        graph = bridge.export_graph(format, **options)
        return {(str(label), label.language) for label in graph.objects(None, rdflib.RDFS.label)}

    untagged = {("folk", None), ("jazz", None)}
    assert labels("skos") == {("Folk music", "en"), ("Jazz", "fr"), *untagged}
    assert labels("owl", lang="de-AT") == {("Volksmusik", "de"), ("Jazz", "fr"), *untagged}
    assert '{"de": "Volksmusik"}' in bridge.export_text("jskos", lang="de")
    bridge.save(tmp_path / "a.bridge")
    run("export", tmp_path / "a.bridge", "--lang", "de", "-o", tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text() == bridge.export_text("sssom", lang="de")
    assert "\tVolksmusik\t" in (tmp_path / "a.tsv").read_text()
    assert read_review(bridge.model, tmp_path / "a.tsv").decisions == ()


@pytest.mark.parametrize(("name", "mark"), [("logmap2_mappings.txt", "|"), ("logmap2_mappings.tsv", "\t")])
def test_logmaps_flat_files(shop, tmp_path, name, mark):
    rows = [
        (RADIO + "dub", SHOP + "pop", "=", "1.2", "CLS"),
        (SHOP + "punk", RADIO + "doom", ">", "0.7", "INST"),
    ]
    (file := tmp_path / name).write_text("".join(mark.join(row) + "\n" for row in rows))
    assert {(*row.triple, row.confidence) for row in stored_decisions(shop.with_decisions(file).model)} == {
        (RADIO + "dub", Relation.EXACT, SHOP + "pop", 1),
        (RADIO + "doom", Relation.BROAD, SHOP + "punk", 0.7),
    }
    file.write_text(file.read_text() + RADIO + "punk")
    with pytest.raises(InputError, match="row 3"):
        shop.with_decisions(file)


@pytest.mark.parametrize("format", ["parquet", "ndjson"])
def test_one_row_of_sssom_as_a_typed_table(shop, tmp_path, format):
    table = pl.DataFrame({"subject_label": ["dub"], "predicate_id": ["broad"], "object_label": ["Pop"]})
    getattr(table, f"write_{format}")(file := tmp_path / f"one.{format}")
    assert assigned(shop.with_decisions(file), "dub") == ["Pop"]


def test_an_export_brings_back_a_new_tag_under_its_parent_whatever_its_comment(shop, tmp_path):
    pair = Pair("", Relation.BROAD, SHOP + "jazz", subject_label="Shelves > Top", comment="a\0b")
    shop.with_decisions([pair]).export(file := tmp_path / "a.tsv", reviewed_only=True)
    assert list(shop.with_decisions(file).model.decisions) == [RADIO + "Shelves/Top"]
