"""Planning, writing and undoing a whole folder, with all that can go wrong on the way."""

import errno
import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from genrebridge import Bridge
from genrebridge.errors import InputError
from genrebridge.tagging import apply_plan, plan_retag, scan_folder, undo
from genrebridge.tagging.audio_files import StoredGenres, read_genres, write_genres
from genrebridge.tagging.journal import JOURNAL_FOLDER
from tests.tagging.plans import plan_folder

ROOT = Path(__file__).parents[2]
TABLE = {"hiphop": "Hip-Hop", "Hip-Hop": "Hip-Hop"}


def assign(genres):
    return [TABLE[genre] for genre in genres if genre in TABLE]


def tracks(library):
    return sorted((library / "...And More").iterdir())


def genres(studio, library):
    return [studio.probe(path).genre for path in tracks(library)]


def test_a_plan_counts_every_file_and_changes_none(studio, library, contents):
    for name, genre in {"right.FLAC": "Hip-Hop", "junk.flac": "seen live", "bare.flac": None}.items():
        studio.record(library / name, "track.flac", genre)
    for name in ("broken.mp3", "._track.mp3", "cover.jpg", "live.mka"):
        (library / name).write_bytes(b"not audio")
    (library / "link.flac").symlink_to(library / "junk.flac")
    before = contents(library)
    plan = plan_retag(library, Bridge.build(None, ["Hip-Hop"]))
    assert (len(plan.changes), plan.already_right, plan.no_match, plan.no_genre) == (9, 1, 1, 1)
    assert plan.unmatched == (("seen live", 1),)
    assert [str(one.path) for one in plan.skipped] == ["broken.mp3", "link.flac", "live.mka"]
    assert contents(library) == before
    apply_plan(plan)
    assert all(path.read_bytes() == before[path] for path in library.glob("*.*") if path.is_file())


def test_each_undo_takes_back_one_run(studio, library):
    apply_plan(plan_folder(library, assign))
    apply_plan(plan_folder(library, assign))  # changes nothing, so it is no run
    apply_plan(plan_folder(library, lambda _: ["Jazz"]))
    moved = library.rename(library.with_name("moved"))
    for expected in ("Hip-Hop", "hiphop"):
        assert len(undo(moved).done) == 9
        assert set(genres(studio, moved)) == {expected}
    assert not (moved / JOURNAL_FOLDER).exists()
    with pytest.raises(InputError, match="nothing to undo"):
        undo(moved)


def fail_at(monkeypatch, call, error):
    """Raise `error` when the nth audio file has been copied and edited, and is about to be renamed."""
    calls, utime = iter(range(100)), os.utime

    def failing(*arguments, **options):
        if not options and next(calls) == call:
            monkeypatch.setattr(os, "fsync", lambda _: (monkeypatch.undo(), _raise(error)))
        utime(*arguments, **options)

    monkeypatch.setattr(os, "utime", failing)


def _raise(error):
    raise error


@pytest.mark.parametrize(
    ("error", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), InputError)],
)
@pytest.mark.parametrize("resumed", [False, True])
def test_undo_after_a_run_that_stopped(studio, library, contents, monkeypatch, error, raised, resumed):
    before, probes = contents(library), [studio.probe(path) for path in tracks(library)]
    fail_at(monkeypatch, 4, error)
    with pytest.raises(raised):
        apply_plan(plan_folder(library, assign))
    assert [path.read_bytes() == before[path] for path in tracks(library)] == [False] * 4 + [True] * 5
    if resumed:
        assert len(apply_plan(plan_folder(library, assign)).done) == 5
    assert len(undo(library).done) == (9 if resumed else 4)
    assert [studio.probe(path) for path in tracks(library)] == probes
    assert contents(library).keys() == before.keys()


def test_an_interrupted_undo_can_be_run_again(studio, library, monkeypatch):
    apply_plan(plan_folder(library, assign))
    fail_at(monkeypatch, 2, KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        undo(library)
    assert (len(undo(library).done), set(genres(studio, library))) == (7, {"hiphop"})


def test_undo_after_the_process_died(studio, library):
    code = (
        "import os, sys; from genrebridge.tagging import *; from tests.tagging.plans import *;"
        "apply_plan(plan_folder(sys.argv[1], lambda _: ['Jazz']), lambda done, _: done == 3 and os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", code, library], cwd=ROOT).returncode == 9
    assert genres(studio, library).count("Jazz") == 3
    undo(library)
    assert set(genres(studio, library)) == {"hiphop"}


def test_a_write_that_the_system_cuts_short_damages_nothing(studio, tmp_path, kind, contents, full_disk):
    path = studio.record(tmp_path / kind, kind, "hiphop")
    before = contents(tmp_path)
    with full_disk(path.stat().st_size + 10), pytest.raises(OSError, match="too large"):
        write_genres(path, StoredGenres(("x" * 20_000,)))
    assert contents(tmp_path) == before


def test_nothing_changes_if_the_journal_cannot_be_written(library, contents, monkeypatch):
    before = contents(library)
    monkeypatch.setattr(os, "fsync", lambda _: _raise(OSError(errno.ENOSPC, "No space")))
    with pytest.raises(OSError, match="No space"):
        apply_plan(plan_folder(library, assign))
    assert contents(library) == before


def test_a_later_edit_is_never_overwritten(studio, library):
    plan = plan_folder(library, assign)
    first, second, third, *_ = tracks(library)
    write_genres(first, StoredGenres(("Jazz",)))
    assert [one.path.name for one in apply_plan(plan).skipped] == [first.name]
    write_genres(second, StoredGenres(("Soul",)))
    third.unlink()
    outcome = undo(library)
    assert genres(studio, library) == ["Jazz", "Soul", *["hiphop"] * 6]
    assert len(outcome.skipped) == 3
    assert third.name in outcome.journals[0].read_text()


def test_a_read_only_file_is_left_and_undo_tries_it_again(studio, library):
    apply_plan(plan_folder(library, assign))
    locked = tracks(library)[0]
    locked.chmod(0o444)
    assert [one.reason for one in undo(library).skipped] == ["it is read-only"]
    locked.chmod(0o644)
    assert (len(undo(library).done), studio.probe(locked).genre) == (1, "hiphop")


def test_a_journal_cannot_reach_outside_its_folder(studio, library):
    outside = studio.record(library.parent / "outside.flac", "track.flac", "Hip-Hop")
    journal = apply_plan(plan_folder(library, assign)).journals[0]
    journal.write_text(journal.read_text().replace("...And More/track.flac", "../outside.flac"))
    assert [one.reason for one in undo(library).skipped] == ["it is outside the folder"]
    assert read_genres(outside).values == ("Hip-Hop",)


def test_a_damaged_journal_is_named(library):
    journal = apply_plan(plan_folder(library, assign)).journals[0]
    journal.write_text(journal.read_text()[:-20])
    with pytest.raises(InputError, match="damaged on line 9"):
        undo(library)


@pytest.mark.parametrize(
    "name", [os.fsdecode(b"caf\xe9.flac"), "long" * 62 + ".flac"], ids=["latin-1", "long"]
)
def test_odd_file_names(studio, tmp_path, name):
    studio.record(tmp_path / name, "track.flac", "hiphop")
    assert len(apply_plan(plan_folder(tmp_path, assign)).done) == len(undo(tmp_path).done) == 1


def test_corrupt_files_are_changed_or_skipped_and_never_stop_a_run(studio, tmp_path, kind):
    rng = random.Random(kind)
    clean = studio.record(tmp_path / kind, kind, "hiphop").read_bytes()
    for number in range(30):
        data = bytearray(clean[: rng.choice([rng.randrange(400), len(clean), len(clean)])])
        for _ in range(3 if data else 0):
            data[rng.randrange(-min(len(data), 600), min(len(data), 300))] = rng.randrange(256)
        (tmp_path / f"{number}{kind}").write_bytes(data)
    plan = plan_folder(tmp_path, lambda _: ["Jazz"])
    assert len(plan.changes) + len(plan.skipped) + plan.no_genre == 31
    done = apply_plan(plan).done
    assert undo(tmp_path).done == done
    assert all(read_genres(tmp_path / change.path).values == change.old.values for change in plan.changes)


def test_hard_links_stay_joined_and_are_named(library):
    first, second, *_ = tracks(library)
    seeded = library.with_name("seeded.m4a")
    os.link(first, seeded)
    plan = plan_folder(library, assign)
    assert [(one.path.name, "hard link" in one.reason) for one in plan.skipped] == [(first.name, True)]
    assert (len(apply_plan(plan).done), first.samefile(seeded)) == (8, True)
    os.link(second, linked_since := library.with_name("backup.mp3"))
    assert [one.path.name for one in undo(library).skipped] == [second.name]
    linked_since.unlink()
    assert len(undo(library).done) == 1


@pytest.mark.parametrize("next_run", [lambda folder: apply_plan(plan_folder(folder, lambda _: ())), undo])
def test_the_next_run_clears_the_copy_that_a_killed_one_left(library, next_run):
    code = (
        "import os, sys; from genrebridge.tagging import *; from tests.tagging.plans import *;"
        "os.utime = lambda *_, **__: os._exit(9); apply_plan(plan_folder(sys.argv[1], lambda _: ['Jazz']))"
    )
    subprocess.run([sys.executable, "-c", code, library], cwd=ROOT)
    others = {library / "download.mp3.part", library / ".notes.txt.0123abcd.part"}
    for path in others:
        path.touch()
    assert len(plan_folder(library, assign).leftovers) == 1
    assert len(set(library.rglob("*.part")) - others) == 1
    next_run(library)
    assert set(library.rglob("*.part")) == others


@pytest.fixture
def eager_workers(monkeypatch):
    monkeypatch.setattr("genrebridge.tagging.workers._FILES_FOR_A_WORKER", 4)
    for module in ("scanning", "applying"):
        monkeypatch.setattr(f"genrebridge.tagging.{module}._BATCH_FILES", 3)
    monkeypatch.setattr(os, "cpu_count", lambda: 3)


def test_other_processes_write_and_undo(studio, library, eager_workers):
    plan, (edited, *_) = plan_folder(library, assign), tracks(library)
    write_genres(edited, StoredGenres(("Jazz",)))
    outcome = apply_plan(plan, in_parallel=True)
    assert outcome.done == plan.changes[1:]
    assert [one.reason for one in outcome.skipped] == ["its genre was edited after it was read"]
    assert genres(studio, library) == ["Jazz", *["Hip-Hop"] * 8]
    assert undo(library, in_parallel=True).done == outcome.done
    assert genres(studio, library) == ["Jazz", *["hiphop"] * 8]


def test_ctrl_c_lets_other_processes_finish_their_files(studio, library, contents, eager_workers):
    before = contents(library)
    with pytest.raises(KeyboardInterrupt):
        apply_plan(
            plan_folder(library, assign), lambda done, _: done and _raise(KeyboardInterrupt), in_parallel=True
        )
    assert not list(library.rglob("*.part"))
    assert genres(studio, library).count("Hip-Hop") == len(undo(library).done) >= 3
    assert (set(genres(studio, library)), contents(library).keys()) == ({"hiphop"}, before.keys())


def test_other_processes_read_a_folder_as_this_one_does(library, eager_workers, monkeypatch):
    monkeypatch.setattr("genrebridge.tagging.scanning._BATCH_FILES", 1)  # so that this one takes the last
    (library / "broken.mp3").write_bytes(b"not audio")
    with scan_folder(library, with_albums=True) as here:
        expected = list(here.tracks)
    with scan_folder(library, with_albums=True, in_background=True) as there:
        assert list(there.tracks) == expected
    assert (len(expected), expected[0].album.title) == (10, "演歌")


def test_a_journal_of_version_1(tmp_path):
    """The archive has a folder as it was, and as version 0.1.0 left it after `--to id3v1 --write`."""
    zipfile.ZipFile(ROOT / "tests" / "saved" / "version-1-retag.zip").extractall(tmp_path)
    outcome = undo(tmp_path / "after")
    assert (len(outcome.done), outcome.skipped) == (7, ())
    for original in (tmp_path / "before").iterdir():
        restored = tmp_path / "after" / original.name
        assert read_genres(restored).values == read_genres(original).values
        assert original.suffix != ".mp3" or restored.read_bytes() == original.read_bytes()
