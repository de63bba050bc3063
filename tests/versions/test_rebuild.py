"""New versions of vocabularies and pivots."""

import json
from pathlib import Path

import polars as pl
import pytest
import rdflib

import genrebridge as gb
from genrebridge import NoMatch, Pair, Relation

VERSIONS = Path(__file__).parents[1] / "data" / "versions"
V1, V2 = VERSIONS / "v1", VERSIONS / "v2"
S, T, MINTED = "http://ex.org/s/", "http://ex.org/t/", "https://w3id.org/genrebridge/vocabulary/"


def turtle(text):
    prefixes = f"PREFIX s: <{S}> PREFIX t: <{T}> PREFIX skos: <{rdflib.SKOS}> PREFIX dct: <{rdflib.DCTERMS}> "
    return rdflib.Graph().parse(data=prefixes + text)


def decisions(bridge):
    return {
        (row.subject_label, getattr(row, "relation", None), getattr(row, "object_label", None))
        for row in bridge.alignment()
        if row.reviewed
    }


def rechecks(bridge):
    return {row.subject_label: row.recheck for row in bridge.alignment() if row.recheck}


def assigned(bridge, text):
    return [result.tag for result in bridge.assign([text])]


@pytest.fixture
def build(small_pivot):
    return lambda source, target, **options: gb.Bridge.build(
        {"src": source}, target, pivot=small_pivot, **options
    )


@pytest.fixture(scope="module")
def first():
    decided = gb.Bridge.build(V1 / "src.ttl", V1 / "tgt.ttl").with_decisions(
        VERSIONS / "provenance.sssom.tsv"
    )
    return decided.with_decisions([Pair(S + "3", Relation.EXACT, T + "c"), NoMatch(S + "4")])


@pytest.fixture(scope="module")
def second(first):
    return first.rebuild(V2 / "src.ttl", V2 / "tgt.ttl")


def test_decisions_follow_successors_on_both_sides_with_their_provenance(second):
    assert decisions(second) == {
        ("Novelty songs", Relation.BROAD, "Global"),
        ("Early blues recordings", Relation.BROAD, "Blues"),
        ("Jazz music", Relation.EXACT, "Jazz"),
        ("Boogie", None, None),
    }
    (row,) = (row for row in second.alignment() if row.subject == S + "1" and row.reviewed)
    assert (row.confidence, row.comment, dict(row.slots)["mapping_date"]) == (0.6, "unsure", "2024-05-01")
    assert not second.rebuild_report.lost
    assert assigned(second, "Shellac sides") == assigned(second, S + "2") == ["Blues"]


def test_a_mark_asks_for_another_look_until_the_tag_is_decided_again(second, tmp_path):
    second.save(tmp_path / "a.bridge")
    marks = rechecks(gb.Bridge.load(tmp_path / "a.bridge").rebuild())
    assert marks["Boogie"] == "new exact candidate 'Boogie'"
    assert (
        marks["Novelty songs"]
        == "'Novelty tunes' is now called 'Novelty songs'; 'Ethnic' is replaced by 'Global'"
    )
    assert rechecks(second.with_decisions([NoMatch(S + "4")])).keys() == marks.keys() - {"Boogie"}


def test_an_old_decision_file_leads_to_the_successors():
    fresh = gb.Bridge.build(V2 / "src.ttl", V2 / "tgt.ttl").with_decisions(VERSIONS / "provenance.sssom.tsv")
    assert {row[::2] for row in decisions(fresh)} == {
        ("Novelty songs", "Global"),
        ("Early blues recordings", "Blues"),
    }


def test_diff_lists_rechecks_first_and_then_the_terms(first, second):
    changes = first.diff(second)
    assert [change.change for change in changes[:4]] == ["recheck"] * 4
    assert [change[:5] for change in changes[4:]] == [
        ("added", "src", "Early blues recordings", "", ""),
        ("added", "src", "Jazz music", "", ""),
        ("added", "tgt", "Boogie", "", ""),
        ("added", "tgt", "Global", "", ""),
        ("renamed", "src", "Novelty songs", "Novelty tunes", "Novelty songs"),
        ("deprecated", "src", "Jazz", "", "Jazz music"),
        ("deprecated", "src", "Shellac sides", "", "Early blues recordings"),
        ("deprecated", "tgt", "Ethnic", "", "Global"),
    ]
    assert first.diff(first) == []


def test_diff_of_bridges_that_were_built_apart(build):
    old = build(["A > house", "A > punk", "B", "gone"], ["Rock"])
    old = old.with_decisions([NoMatch(MINTED + "src/B")])
    new = build(["B > house", "A > punk"], ["Rock", "House"])
    new = new.with_decisions([Pair(MINTED + "src/A", Relation.RELATED, MINTED + "target/Rock")])
    assert [(change.change, change.tag, change.before, change.after) for change in old.diff(new)] == [
        ("lost", "B", "no match", "the new bridge does not have it"),
        ("decided", "A", "", "related: Rock"),
        ("added", "House", "", ""),
        ("removed", "gone", "", ""),
        ("moved", "B > house", "A", "B"),
        ("proposal", "B > house", "no match", "exact: House"),
    ]


def test_a_rebuild_with_the_same_files_changes_nothing(build, tmp_path):
    decided = build(V1 / "src.ttl", V1 / "tgt.ttl").with_decisions(VERSIONS / "provenance.sssom.tsv")
    edited = decided.update(f'INSERT DATA {{ <{S}4> skos:altLabel "Woogie" }}')
    edited.save(tmp_path / "a")
    edited.rebuild(V1 / "src.ttl", V1 / "tgt.ttl").save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_a_version_1_bridge_moves_to_ids_and_nothing_goes_to_the_new_urban(tmp_path):
    old = gb.Bridge.load(Path(__file__).with_name("version-1-shop.bridge"))
    old.export(tmp_path / "old.sssom.tsv", reviewed_only=True)
    new = old.rebuild(V2 / "shop.csv")
    assert (
        decisions(new)
        == decisions(new.with_decisions(tmp_path / "old.sssom.tsv"))
        == {("Urban Latin", Relation.BROAD, "Hip hop")}
    )
    assert "Any that you made to 'shop' cannot be told from the old files" in str(new.rebuild_report)
    assert not new.rebuild(V2 / "shop.csv").rebuild_report.notes
    upgraded = old.rebuild(V1 / "shop.csv").rebuild([("shop", [{"id": 8, "name": "Urban"}])])
    with pytest.raises(gb.InputError, match=r"id\.5"):
        upgraded.with_decisions(tmp_path / "old.sssom.tsv")


def test_a_decision_on_a_removed_tag_is_reported_and_returns_with_it(build, caplog):
    old = build(V1 / "src.ttl", V1 / "tgt.ttl").with_decisions([Pair(S + "4", Relation.BROAD, T + "b")])
    new = old.rebuild(target=turtle('t:z skos:prefLabel "Blues" .'))
    assert decisions(new) == set()
    assert caplog.messages == ["could not carry 'Boogie' (broad: Blues): 'Blues' is gone"]
    assert decisions(new.rebuild(target=V1 / "tgt.ttl")) == decisions(old)


def test_splits_and_merges(build):
    old = build(
        turtle('s:1 skos:prefLabel "a" . s:2 skos:prefLabel "b" . s:3 skos:prefLabel "c" .'), ["X", "Y"]
    )
    x, y = (tag.iri for tag in old.target_tags)
    old = old.with_decisions(
        [Pair(S + "1", Relation.EXACT, x), NoMatch(S + "2"), Pair(S + "3", Relation.BROAD, y)]
    )
    text = "s:1 dct:isReplacedBy s:4, s:old . s:old dct:isReplacedBy s:5 . s:2 dct:isReplacedBy s:3 . "
    new = old.rebuild(
        turtle(text + 's:3 skos:prefLabel "c" . s:4 skos:prefLabel "d" . s:5 skos:prefLabel "e" .')
    )
    assert decisions(new) == {
        ("c", Relation.BROAD, "Y"),
        ("d", Relation.CLOSE, "X"),
        ("e", Relation.CLOSE, "X"),
    }
    assert [(each.tag, each.after) for each in new.rebuild_report.lost] == [
        ("b", "its successor is decided otherwise")
    ]


def test_concepts_without_iris_are_not_confused_by_their_order(build):
    old = build(turtle('[] skos:prefLabel "a" .'), ["X"])
    old = old.with_decisions([NoMatch(old.source_tags[0].iri)])
    assert decisions(old.rebuild(turtle('[] skos:prefLabel "b" .'))) == set()
    assert decisions(old.rebuild(turtle("".join(f'[] skos:prefLabel "{c}" .' for c in "zyxa")))) == {
        ("a", None, None)
    }


def test_a_listed_tag_with_a_decision_outlasts_its_line(build):
    old = build(["A > glorp", "unused"], ["Jazz"]).with_decisions(
        [Pair(MINTED + "src/A/glorp", Relation.BROAD, MINTED + "target/Jazz")]
    )
    new = old.rebuild({"src": ["other"]}, ["Music > Jazz"], target_name="shelves")
    assert [tag.name for tag in new.source_tags] == ["A", "A > glorp", "other"]
    assert assigned(new, "glorp") == ["Music > Jazz"]


@pytest.mark.parametrize("by_snapshot", [False, True])
def test_edits_are_made_again_on_the_new_version(build, by_snapshot):
    update = f"""PREFIX s: <{S}> PREFIX skos: <{rdflib.SKOS}>
    DELETE WHERE {{ GRAPH <{MINTED}src> {{ s:3 ?p ?o }} }} ;
    DELETE DATA {{ GRAPH <{MINTED}src> {{ s:1 skos:prefLabel "one" }} }} ;
    INSERT DATA {{ GRAPH <{MINTED}src> {{
        s:1 skos:prefLabel "mine" . s:2 skos:altLabel "zwei" . s:9 skos:prefLabel "nine" ; skos:broader s:1
    }} }}"""
    old = build(
        turtle('s:1 skos:prefLabel "one" . s:2 skos:prefLabel "two" . s:3 skos:prefLabel "three" .'), ["X"]
    )
    if by_snapshot:
        (dataset := old.graph).update(update)
    edited = gb.Bridge.from_graph(dataset) if by_snapshot else old.update(update)
    version = turtle('s:1 skos:prefLabel "One!" . s:3 skos:prefLabel "Three!" . s:4 skos:prefLabel "four" .')
    new = edited.rebuild(version)
    assert {tag.name: tag.parents for tag in new.source_tags} == {"mine": (), "nine": (S + "1",), "four": ()}
    lost, overridden = new.rebuild_report.notes
    assert "not carried" in lost and "zwei" in lost and "One!" in overridden
    assert new.rebuild(version).source_tags == new.source_tags


def test_a_new_pivot_keeps_the_edits_to_the_old(build):
    old = build(["glorp"], ["House", "Jazz"])
    edited = old.update('INSERT DATA { dbr:House_music skos:altLabel "glorp" }')
    linked = "skos:exactMatch <http://dbpedia.org/resource/House_music>"
    new = edited.rebuild(pivot=turtle(f't:h skos:prefLabel "Maison" ; skos:altLabel "House" ; {linked} .'))
    assert not new.rebuild_report.notes
    assert (assigned(old, "glorp"), assigned(new, "glorp")) == ([], ["House"])
    assert "pivot" in [change.change for change in old.diff(new)]
    assert (assigned(old, "bebop"), assigned(old.rebuild(pivot="core"), "bebop")) == ([], ["Jazz"])


def test_learned_and_own_weights_follow_their_tags(build):
    old = build(turtle('s:1 skos:prefLabel "glorp" . s:2 skos:prefLabel "blip" .'), ["Jazz", "Rock"])
    items = [
        {"item": f"{tag}{n}", "system": system, "tag": text}
        for n in range(20)
        for tag, genre in (("glorp", "Jazz"), ("blip", "Rock"))
        for system, text in (("src", tag), ("target", genre))
    ]
    source = turtle('s:1 dct:isReplacedBy s:3 . s:3 skos:prefLabel "glarp" . s:2 skos:prefLabel "blip" .')
    target = [{"id": 1, "name": "Rock"}, {"id": 2, "name": "Jazz"}]
    for bridge in (old.fit(items), old.with_weights([{"source": "glorp", "target": "Jazz", "weight": 0.8}])):
        (before,), (after,) = (
            bridge.translate("glorp", 1),
            bridge.rebuild(source, target).translate("glarp", 1),
        )
        assert (after.tag, after.score) == ("Jazz", pytest.approx(before.score, abs=0.01))


def test_a_branch_is_applied_again_until_it_is_lifted(build):
    old = build(["x"], ["Music > Rock", "Books"], branches="Music")
    version = ["Music > Jazz", "Books"]
    assert [tag.label for tag in old.rebuild(target=version).target_tags] == ["Music", "Jazz"]
    assert [tag.label for tag in old.rebuild(target=version, branches="Books").target_tags] == ["Books"]
    assert len(old.rebuild(target=version, branches="target=").target_tags) == 3
    with pytest.raises(gb.InputError, match="another part of 'target', give its file again"):
        old.rebuild(branches="target=Books")


@pytest.mark.parametrize(
    ("text", "successor"),
    [
        ("Urban", "Hip Hop"),
        ("ethnic", "Global Sounds"),
        ("Eurodance", "Club Night"),
        ("Skiffle", "Rock"),
        ("Race Records", "R&B"),
        ("Shelf Nine", "Jazz"),
        ("Beat Music", "Pop"),
    ],
)
def test_a_deprecated_name_leads_to_its_successor(text, successor):
    assert assigned(gb.Bridge.build(target=VERSIONS / "deprecated.ttl"), text) == [successor]


def test_the_commands(run, tmp_path, small_pivot):
    a, b = tmp_path / "a.bridge", tmp_path / "b.bridge"
    run(
        "build",
        "--from",
        V1 / "shop.csv",
        "--from",
        V1 / "src.ttl",
        "--to",
        V1 / "tgt.ttl",
        "--pivot",
        small_pivot,
        "-o",
        a,
    )
    assert "give NAME=FILE" in run("rebuild", a, "--from", V2 / "tgt.ttl", "-o", b).err
    assert "shop: 2 added, 2 renamed" in run("rebuild", a, "--from", V2 / "shop.csv", "-o", b).err
    rows = json.loads(run("diff", a, b, "--format", "json").out)
    assert {row["before"]: row["after"] for row in rows if row["change"] == "renamed"} == {
        "Electronica": "Electronic",
        "Urban": "Urban Latin",
    }


def test_a_decision_is_lost_once_and_returns_with_its_tag(small_pivot):
    whole, part = [{"id": "1", "name": "Rock"}, {"id": "2", "name": "Fado"}], [{"id": "1", "name": "Rock"}]
    old = gb.Bridge.build({"src": pl.DataFrame(whole)}, ["Rock", "Folk"], pivot=small_pivot)
    less = old.with_decisions({"Fado": "Folk"}).rebuild(pl.DataFrame(part))
    assert [change.tag for change in less.rebuild_report.lost] == ["Fado"]
    assert not less.diff(less) and not less.rebuild(pl.DataFrame(part)).rebuild_report.lost
    changes = less.diff(less.rebuild(pl.DataFrame(whole)))
    assert [(each.change, each.after) for each in changes] == [("decided", "broad: Folk"), ("added", "")]
