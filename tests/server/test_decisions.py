import random
from datetime import date, timedelta

import pytest

from genrebridge import Bridge
from genrebridge.alignment import decisions as interchange
from genrebridge.alignment.formats.pairs import Pair, Relation
from genrebridge.alignment.formats.reading import read_alignment
from genrebridge.errors import InputError
from genrebridge.export.exporting import export
from genrebridge.server import create_app
from tests.checkers import MAPPINGS, assert_keeps, sssom_content
from tests.server.vocabularies import MARKUP, RADIO, SHOP, decide, translated


def in_force(client):
    return client.get("/api/decisions").json()["decisions"]


def test_decisions_score_as_in_the_library_and_outlast_the_server(connect, bridge, decisions):
    client = connect()
    assert "Metal" in translated(client, "doom")
    for source, verdict, target, relation in [
        ("doom", "reject", "Metal", "broad"),
        ("dub", "accept", "Pop", "exact"),
        ("dub", "accept", "G06", "related"),
        ("punk", "no-match", None, "exact"),
        ("=1+1 ska", "accept", SHOP + "punk", "broad"),
        (MARKUP, "accept", "polka", "close"),
    ]:
        assert (
            decide(client, source, verdict, target, relation=relation, comment='a "note"').status_code == 200
        )
    assert "Metal" not in translated(client, "doom")
    assert translated(client, "dub")["Pop"] == pytest.approx(0.4)
    assert translated(client, "punk") == {}

    library, restarted = Bridge(interchange.decide(bridge.model, decisions)), connect()
    for tag in RADIO:
        expected = {result.tag: result.score for result in library.translate([tag])}
        assert translated(client, tag) == translated(restarted, tag) == pytest.approx(expected, abs=1e-6)
    assert in_force(restarted) == in_force(client)
    decide(restarted, "bebop", "no-match")
    assert not list(decisions.parent.glob("*.bak"))  # its own file loses nothing


def test_undo_restores_each_earlier_state(client, decisions):
    decide(client, "bebop", "no-match")
    steps = [
        ("doom", "accept", "Metal", {"comment": "sure", "reviewers": ["https://example.org/someone"]}),
        ("doom", "reject", "Rock", {}),
        ("doom", "no-match", None, {}),
        ("doom", "accept", "Punk", {"relation": "narrow"}),
        ("doom", "clear", "Rock", {}),
    ]
    history = []
    for source, verdict, target, more in steps:
        state = sorted(decisions.read_text().splitlines()), translated(client, "doom")
        history.append((state, decide(client, source, verdict, target, **more).json()["undo"]))
    assert len({tuple(lines) for (lines, _), _ in history}) == len(steps)
    for state, undo in reversed(history):
        client.post("/api/decisions", json={"decisions": undo})
        assert (sorted(decisions.read_text().splitlines()), translated(client, "doom")) == state


def test_a_bridge_with_no_sources_can_be_reviewed(connect, decisions):
    plain = Bridge.build(None, ["Jazz", "Pop"])
    assert decide(connect(plain), "bebop", "reject", "Jazz").status_code == 200
    client = connect(plain)
    assert "Jazz" not in translated(client, "bebop")
    assert decide(client, "bebop", "clear", "Jazz").json()["in_force"] == []
    assert "Jazz" in translated(connect(plain), "bebop")
    assert not list(decisions.parent.glob("*.bak"))


def test_a_tag_that_no_source_lists_can_be_decided(connect):
    client = connect()
    assert decide(client, "shelf 9", "accept", "Jazz").status_code == 200
    assert translated(client, "Shelf 9") == translated(connect(), "shelf 9") == {"Jazz": 1}


@pytest.mark.parametrize(
    ("source", "comment"), [("Shelves > Top", ""), ("Shelves > dub", ""), ("dub", "a\0b")]
)
def test_a_decision_is_the_same_after_a_restart(connect, source, comment):
    client = connect()
    assert decide(client, source, "accept", "Jazz", comment=comment).status_code == 200
    assert in_force(connect()) == in_force(client) != []


@pytest.mark.parametrize(
    ("decision", "cause"),
    [
        ({"source": "dub", "verdict": "accept", "target": "Nothing"}, "no tag 'Nothing'"),
        ({"source": "dub", "verdict": "accept"}, "needs a target"),
        ({"source": "dub", "verdict": "no-match", "system": "tv"}, "'tv'"),
        ({"source": "dub; punk", "verdict": "no-match"}, "not one tag"),
        ({"source": " ", "verdict": "no-match"}, "not one tag"),
        ({"source": "https://example.org/unknown", "verdict": "no-match"}, "no source vocabulary"),
        ({"source": SHOP + "pop", "verdict": "no-match"}, "is a target tag"),
        ({"source": "dub", "verdict": "no-match", "reviewers": ["some one"]}, "not valid"),
    ],
)
def test_one_bad_decision_saves_none(client, decisions, decision, cause):
    reply = client.post(
        "/api/decisions", json={"decisions": [{"source": "doom", "verdict": "no-match"}, decision]}
    )
    assert reply.status_code == 400
    assert cause in reply.json()["error"]
    assert not decisions.exists()
    assert in_force(client) == []


def test_the_file_overrules_the_bridges_own_decisions(connect, bridge):
    own = Pair("", Relation.BROAD, SHOP + "metal", subject_label="doom", negated=True)
    client = connect(Bridge(interchange.decide(bridge.model, [own])))
    (row,) = (row for row in client.get("/api/review").json()["rows"] if row["status"] == "rejected")
    assert row["in_bridge"]
    decide(client, "doom", "accept", "Metal")
    assert translated(client, "doom")["Metal"] == 1
    decide(client, "doom", "revert", "Metal")
    assert "Metal" not in translated(client, "doom")


@pytest.mark.parametrize("target", ["Pop", None])
def test_clearing_a_decision_of_the_bridge_lasts_and_can_be_undone(connect, bridge, decisions, target):
    holding = bridge.with_decisions({"bebop": target})
    client, proposed = connect(holding), translated(connect(), "bebop")
    held = translated(client, "bebop")
    undo = decide(client, "bebop", "clear", target).json()["undo"]
    assert translated(client, "bebop") == translated(connect(holding), "bebop") == proposed != held
    assert holding.with_decisions(decisions).translate(["bebop"]) == bridge.translate(["bebop"])
    assert not any(row.reviewed for row in holding.with_decisions(decisions).alignment())
    redo = client.post("/api/decisions", json={"decisions": undo}).json()["undo"]
    assert translated(client, "bebop") == held
    client.post("/api/decisions", json={"decisions": redo})
    assert translated(client, "bebop") == proposed
    assert not list(decisions.parent.glob("*.bak"))


def test_a_write_or_undo_on_a_tag_that_changed_elsewhere_is_refused(connect):
    first, second = connect(), connect()
    saved = decide(first, "doom", "accept", "Metal", seen="").json()
    assert decide(second, "doom", "reject", "Metal", seen="").status_code == 412
    (stamp,) = saved["stamps"].values()
    assert decide(second, "doom", "reject", "Metal", seen=stamp).status_code == 200
    assert first.post("/api/decisions", json={"decisions": saved["undo"]}).status_code == 412
    assert [each["verdict"] for each in in_force(first)] == ["reject"]


def test_the_changes_to_the_sheet_add_up_to_the_librarys_alignment(connect, decisions, examples):
    names = ["leeds indie", "dutch indie", "hardcore", "garage", "doom", "funeral doom", "metal", "seen live"]
    bridge, chance = Bridge.build({"mine": names}, examples / "shop.ttl"), random.Random(0)
    client, rows, revision, undo = connect(bridge), {}, "", []
    for _ in range(25):
        if undo and chance.random() < 0.25:
            assert client.post("/api/decisions", json={"decisions": undo.pop()}).status_code == 200
        else:
            verdict = chance.choice(["accept", "accept", "reject", "no-match"])
            target = None if verdict == "no-match" else chance.choice(["Metal", "Rock", "Pop"])
            source, relation = chance.choice([*names, "indie", "Shelf 9"]), chance.choice(list(Relation))
            undo.append(decide(client, source, verdict, target, relation=relation).json()["undo"])
        sheet = client.get("/api/review", params={"since": revision}).json()
        assert sheet["whole"] == (not revision)
        revision = sheet["revision"]
        rows |= {source: set() for source in (*sheet["gone"], *(row["source"] for row in sheet["rows"]))}
        for row in sheet["rows"]:
            if not (row["clash"] or sheet["tags"][row["source"]]["is_head"] or row["status"] == "unmatched"):
                rows[row["source"]].add(
                    (row["source"], row["target"], row["relation"], row["status"] != "proposed")
                )
        decided = bridge.with_decisions(decisions).model
        library = Bridge(decided.with_graph(decided.graph))  # derived anew, with nothing kept
        assert set().union(*rows.values()) == {
            (row.subject, getattr(row, "object", None), getattr(row, "relation", None), row.reviewed)
            for row in library.alignment()
            if row.reviewed or isinstance(row, Pair)
        }


def test_two_servers_share_a_file(connect):
    first, second = connect(), connect()
    decide(first, "doom", "reject", "Metal")
    decide(second, "dub", "no-match")
    assert len(in_force(first)) == len(in_force(second)) == 2
    assert "Metal" not in translated(second, "doom")
    assert translated(first, "dub") == {}


def test_a_damaged_file_is_left_alone(client, bridge, decisions):
    decide(client, "doom", "reject", "Metal")
    sound = decisions.read_text()
    decisions.write_text(damaged := sound.replace("shop:metal", "shop:metl"))
    assert "Metal" not in translated(client, "doom")
    reply = decide(client, "dub", "no-match")
    assert (reply.status_code, decisions.read_text()) == (409, damaged)
    assert "metl" in reply.json()["error"]
    with pytest.raises(InputError, match="metl"):
        create_app(bridge, decisions)
    decisions.write_text(sound)
    assert decide(client, "dub", "no-match").status_code == 200


def test_a_decision_that_cannot_be_saved_is_not_in_force(bridge, client, decisions, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    reply = decide(client, "doom", "reject", "Metal")
    assert reply.status_code == 500
    assert "No space" in reply.json()["error"]
    assert "Metal" in translated(client, "doom")


def test_a_review_sheet_keeps_its_rows_and_columns_and_a_copy_keeps_its_layout(connect, bridge, decisions):
    lines = export(bridge.model, "sssom").content.decode().splitlines()
    original = "".join(f"{line}\n" if line[0] == "#" else f"{line}\tmine\n" for line in lines) + "# checked\n"
    decisions.write_text(original, "utf-8")
    before, client = read_alignment(decisions), connect()
    assert in_force(client) == []
    decide(client, "doom", "reject", "Metal")
    decide(client, "punk", "accept", "Punk")
    after = read_alignment(decisions)
    assert (len(after), len(after.rejected)) == (len(before), 1)
    assert {row.slots for row in after if not row.reviewed} == {(("mine", "mine"),)}
    assert [copy.read_text("utf-8") for copy in decisions.parent.glob("*.bak")] == [original]
    assert len(in_force(connect())) == 2


def test_a_file_from_elsewhere_keeps_every_slot_through_decisions_and_their_undoing(connect, decisions):
    decisions.write_bytes((MAPPINGS / "rich.sssom.tsv").read_bytes())
    before, client = sssom_content(decisions), connect()
    assert "Jazz" in translated(client, "bebop")
    undo = decide(client, "dub", "no-match").json()["undo"]
    (new,) = (row for row in read_alignment(decisions).unmatched)
    assert date.today() - date.fromisoformat(dict(new.slots)["mapping_date"]) <= timedelta(1)
    assert translated(connect(), "dub") == {}
    assert client.post("/api/decisions", json={"decisions": undo}).status_code == 200
    assert_keeps(sssom_content(decisions), before)
    (decisions.parent / "out.tsv").write_bytes(
        client.get("/api/export?format=sssom&reviewed_only=true").content
    )
    assert_keeps(sssom_content(decisions.parent / "out.tsv"), before)


@pytest.mark.parametrize(("name", "cause"), [("review.xlsx", "must end in .tsv"), ("none/a.tsv", "folder")])
def test_a_file_that_cannot_take_decisions_stops_the_start(bridge, tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        create_app(bridge, tmp_path / name)
