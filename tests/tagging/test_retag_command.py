import json
import os
from pathlib import Path

import pytest
from mediafile import MediaFile
from mutagen.flac import FLAC

from genrebridge import Bridge
from genrebridge.tagging.audio_files import StoredGenres, read_genres, write_genres

TARGET = ["Music|Hip-Hop", "Music|Rock", "Music|Rock|Punk", "Music|Jazz"]


@pytest.fixture(scope="module")
def bridge(tmp_path_factory):
    path = tmp_path_factory.mktemp("bridge") / "shop.bridge"
    Bridge.build(None, TARGET).save(path)
    return path


def test_preview_write_and_undo(run, studio, library, contents):
    junk = studio.record(library / "junk.flac", "track.flac", "seen live")
    tracks, before = sorted(library.glob("*/*")), contents(library)
    preview = run("retag", library, "--to", "id3v1", "--format", "json")
    rows = json.loads(preview.out)
    assert list(rows[0]) == ["file", "old", "new", "confidence", "how"]
    assert [(row["file"], row["old"], row["new"]) for row in rows] == [
        (f"...And More/{track.name}", "hiphop", "Hip-Hop") for track in tracks
    ]
    assert "no match for 'seen live' (1)" in preview.err
    assert "would change 9 files" in preview.err
    assert contents(library) == before

    written = run("retag", library, "--to", "id3v1", "--format", "json", "--write")
    assert (written.code, written.out) == (0, preview.out)
    assert {studio.probe(track).genre for track in tracks} == {"Hip-Hop"}
    assert junk.read_bytes() == before[junk]
    assert "9 already right" in run("retag", library, "--to", "id3v1").err

    assert "restored 9 files" in run("retag", library, "--undo").err
    assert {studio.probe(track).genre for track in tracks} == {"hiphop"}


@pytest.mark.parametrize(
    ("old", "options", "new"),
    [
        ("skate punk", [], ["Punk"]),
        ("skate punk", ["--paths"], ["Music|Rock|Punk"]),
        ("skate punk", ["--depth", "1"], ["Rock"]),
        ("skate punk", ["--ancestors"], ["Punk", "Rock"]),
        ("seen live; hiphop; Audiobook", [], ["Hip-Hop", "seen live", "Audiobook"]),
        ("AC/DC; hiphop", [], ["Hip-Hop", "AC/DC"]),
        ("bebop; rap; skate punk", [], ["Jazz", "Hip-Hop", "Punk"]),
        ("hiphop, seen live", [], ["Hip-Hop", "seen live"]),
        ("hiphop; seen live", ["--drop-unmatched"], ["Hip-Hop"]),
        ("hiphop; seen live", ["--max-tags", "1"], ["Hip-Hop"]),
        ("seen live", ["--fallback", "Rock"], ["Rock"]),
        ("seen live; bebop", ["--add"], ["seen live", "bebop", "Jazz"]),
        ("Jazz; rock; rap", ["--add"], ["Jazz", "Rock", "rap", "Hip-Hop"]),
        ("hiphop; seen live", ["--separator", " + "], ["Hip-Hop + seen live"]),
    ],
)
def test_options(run, studio, tmp_path, bridge, old, options, new):
    path = studio.record(tmp_path / os.fsdecode(b"caf\xe9.flac"), "track.flac", old)
    result = run("retag", tmp_path, "--bridge", bridge, "--write", *options)
    assert FLAC(path)["genre"] == new
    assert ("'seen live' (1)" in result.err) == ("seen live" in old)
    assert ("removed the unmatched 'seen live'" in result.err) == (
        "seen live" in old and "seen live" not in str(new)
    )
    assert "would change 0 files" in run("retag", tmp_path, "--bridge", bridge, *options).err


@pytest.mark.parametrize("options", [[], ["--drop-unmatched"]])
def test_a_file_with_nothing_to_translate_is_not_touched(run, studio, tmp_path, bridge, options):
    studio.record(tmp_path / "a.flac", "track.flac", "seen live; Audiobook")
    studio.record(tmp_path / "b.flac", "track.flac", "Rock; Jazz")
    assert "1 already right, 1 with no match" in run("retag", tmp_path, "--bridge", bridge, *options).err


def test_a_separator_joins_values_and_undo_parts_them(run, studio, tmp_path, bridge, kind):
    path = studio.record(tmp_path / kind, kind, "x")
    write_genres(path, StoredGenres(("Rock", "Jazz")))
    before = read_genres(path).values
    run("retag", tmp_path, "--bridge", bridge, "--separator", "/", "--write")
    assert studio.probe(path).genre == "Rock/Jazz"
    run("retag", tmp_path, "--undo")
    assert read_genres(path).values == before


ALBUMS = {  # each file's album, album artist, genre, and the genres that it should get
    "Mix/CD 1/1.mp3": ("Mix", None, "skate punk", ["Hip-Hop", "Punk", "seen live"]),
    "Mix/CD 1/2.wma": ("Mix", None, "hiphop; seen live", ["Hip-Hop", "Punk", "seen live"]),
    "Mix/CD 2/1.m4a": ("mix", None, "rap", ["Hip-Hop", "Punk", "seen live"]),
    "Mix/CD 2/2.wv": ("Mix", None, None, ["Hip-Hop", "Punk", "seen live"]),
    "Other/1.flac": ("Mix", None, "bebop", ["Jazz"]),
    "Other/hit.flac": ("Hits", "A", "rock", ["Rock"]),
    "Other/rival.flac": ("Hits", "B", "rap", ["Hip-Hop"]),
    "stray hit.mp3": ("Hits", "A", None, ["Rock"]),
    "single 1.flac": (None, None, "bebop", ["Jazz"]),
    "single 2.flac": (None, None, None, None),
}
KIND_OF = {
    ".mp3": "v24.mp3",
    ".wma": "track.wma",
    ".m4a": "aac.m4a",
    ".wv": "track.wv",
    ".flac": "track.flac",
}


@pytest.mark.parametrize("most", [None, 1])
def test_per_album(run, studio, tmp_path, bridge, most):
    for name, (album, artist, genre, _) in ALBUMS.items():
        media = MediaFile(studio.record(tmp_path / name, KIND_OF[Path(name).suffix], genre))
        media.update({"album": album, "albumartist": artist})
        media.save()
    command = ("retag", tmp_path, "--bridge", bridge, "--per-album", *(["--max-tags", most] if most else []))
    assert run(*command, "--write").code == 0
    for name, (*_, genres) in ALBUMS.items():
        assert read_genres(tmp_path / name).values == tuple(genres or ())[:most], name
    assert "would change 0 files" in run(*command).err


def test_doubtful_answers_are_named_and_can_be_held_back(run, studio, tmp_path, bridge):
    for number, genre in enumerate(["hip hop", "hip hop", "zorblax metal"]):
        studio.record(tmp_path / f"{number}.flac", "track.flac", genre)
    (doubtful,) = Bridge.load(bridge).assign(["zorblax metal"])
    assert doubtful.confidence < 0.9
    command = ("retag", tmp_path, "--bridge", bridge, "--format", "json")
    result = run(*command)
    row = json.loads(result.out)[-1]
    assert (row["confidence"], row["how"]) == (pytest.approx(doubtful.confidence, abs=1e-3), doubtful.how)
    assert f"2 of 3 answers are sure\ncheck first: 'zorblax metal' -> {doubtful.tag} (" in result.err
    strict = run(*command, "--min-confidence", 0.9)
    assert (len(json.loads(strict.out)), "no match for 'zorblax metal'" in strict.err) == (2, True)


def test_decisions_apply_in_order(run, studio, tmp_path, bridge):
    path = studio.record(tmp_path / "a.flac", "track.flac", "zorblax; bebop")
    (first := tmp_path / "first.csv").write_text("tag,target\nzorblax,Punk\n")
    (second := tmp_path / "second.csv").write_text("tag,target\nbebop,\n")
    result = run(
        "retag", tmp_path, "--bridge", bridge, "--decisions", first, "--decisions", second, "--write"
    )
    assert (result.code, FLAC(path)["genre"]) == (0, ["Punk", "bebop"])


def test_a_file_that_cannot_be_changed_fails_the_run_but_not_the_rest(run, library, bridge):
    (library / "...And More" / "v23.mp3").chmod(0o444)
    result = run("retag", library, "--bridge", bridge, "--write")
    assert result.code == 1
    assert "v23.mp3: it is read-only\nchanged 8 files" in result.err


def test_mistakes(run, library, bridge):
    assert run("retag", library).code == run("retag", library, "--write", "--undo").code == 2
    for arguments, message in (
        ([library / "typo", "--bridge", bridge], "does not exist"),
        ([library, "--bridge", bridge, "--fallback", "Zorblax"], "Zorblax"),
        ([library, "--undo"], "nothing to undo"),
        ([library, "--bridge", bridge, "--separator", " "], "visible mark"),
        ([library, "--bridge", bridge, "--add", "--drop-unmatched"], "keeps every old genre"),
    ):
        result = run("retag", *arguments)
        assert (result.code, message in result.err) == (1, True)
