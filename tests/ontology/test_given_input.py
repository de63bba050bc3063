"""Targets, languages and text, however they are handed in."""

import os

import pytest

from genrebridge import Bridge, InputError
from genrebridge.tables.outlines import read_outline


@pytest.mark.parametrize("as_path", [lambda path: path, str])
def test_a_dict_may_name_the_target(examples, shop_bridge, as_path):
    target = {"store": as_path(examples / "shop.ttl")}
    for bridge in (Bridge.build(target=target), shop_bridge.rebuild(target=target)):
        assert {(tag.system, tag.iri) for tag in bridge.target_tags} == {
            ("store", tag.iri) for tag in shop_bridge.target_tags
        }


@pytest.mark.parametrize(
    ("target", "cause"),
    [({"a": "id3v1", "b": "core"}, "one target"), ({"a": "absent.csv"}, "does not exist")],
)
def test_a_dict_of_files_is_never_a_tree_of_tags(target, cause):
    with pytest.raises(InputError, match=cause):
        Bridge.build(target=target)


def test_a_language_is_a_tag_or_a_locale(shop_bridge):
    assert shop_bridge.translate(["metal"], 1, lang="fr_CA.UTF-8")[0].label == "Métal"
    with pytest.raises(InputError, match="not a language code"):
        shop_bridge.translate(["metal"], lang="x y")


@pytest.mark.parametrize(
    ("option", "name", "text"),
    [
        ("--from", "a.json", r'["Rock", "\ud83c"]'),
        ("--from", "a.json", r'[{"uri": "urn:a", "prefLabel": {"en": "\udfb8 Rock"}}]'),
        ("--decisions", "a.json", r'{"\ud83c": "Rock"}'),
        ("--items", "a.csv", 'item,tag\n1,"[""\\ud83c""]"'),
    ],
)
def test_half_a_character_in_json_is_named(run, tmp_path, option, name, text):
    (tmp_path / name).write_text(text)
    result = run("translate", *["rock"] * (option != "--items"), "--to", "id3v1", option, tmp_path / name)
    assert (result.code, "half a character" in result.err) == (1, True)


def test_whole_characters_and_backslashes_in_json_are_read(tmp_path):
    (tmp_path / "a.json").write_text(r'["\ud83c\udfb8", "\\ud83c"]')
    assert {entry.label for entry in read_outline(tmp_path / "a.json")} == {"🎸", r"\ud83c"}


def test_a_tag_typed_in_another_encoding_is_named(shop_bridge):
    with pytest.raises(InputError, match="not valid Unicode"):
        shop_bridge.translate([os.fsdecode(b"forr\xf3")])


def test_a_vast_line_under_no_header_is_refused(tmp_path):
    (tmp_path / "a.tsv").write_text("<urn:a>\tRock\n<urn:b>\t" + "a" * 200_000)
    with pytest.raises(InputError, match="long"):
        read_outline(tmp_path / "a.tsv")


@pytest.fixture
def piped(monkeypatch):
    """Gives `-`, with the text waiting in a pipe."""
    reading, writing = os.pipe()

    def piped(text):
        os.write(writing, text.encode())
        os.close(writing)
        return "-"

    with os.fdopen(reading) as pipe:
        monkeypatch.setattr("sys.stdin", pipe)
        yield piped


def test_a_table_of_tags_may_come_through_a_pipe(piped):
    entries = read_outline(piped("tag,parent\nRock,\nPunk,Rock\n"))
    assert [entry.path for entry in entries] == [("Rock",), ("Rock", "Punk")]


def test_sssom_may_come_through_a_pipe(shop_bridge, piped):
    decided = shop_bridge.with_decisions(piped("subject_label,predicate_id,object_label\ndub,broad,Pop\n"))
    assert [each.tag for each in decided.assign(["dub"])] == ["Pop"]
