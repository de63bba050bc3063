"""Only the genre changes, in each format and tag version."""

import io
import os
import struct
from dataclasses import replace

import mutagen
import pytest
from mediafile import MediaFile
from mutagen.apev2 import APEv2
from mutagen.flac import FLAC, Picture
from mutagen.id3 import ID3, TCON
from mutagen.mp4 import MP4, MP4Cover

from genrebridge import Bridge
from genrebridge.tagging import apply_plan, plan_retag, undo
from genrebridge.tagging.audio_files import read_genres
from genrebridge.tagging.formats.layouts import find_layout
from tests.tagging.plans import plan_folder

ART = bytes(range(256)) * 3 + b"\xff\x00\xff\xe0"


def retag(path, *genres):
    outcome = apply_plan(plan_folder(path.parent, lambda _: genres))
    assert (len(outcome.done), outcome.skipped) == (1, ())


@pytest.mark.parametrize("new", ["Hip-Hop", "Русский рок", "(Not a number)", "long " * 300 + "name"], ids=len)
def test_only_the_genre_changes_and_undo_restores_it(studio, tmp_path, kind, new):
    path = studio.record(tmp_path / kind, kind, "Rap")
    before, start = studio.probe(path), path.read_bytes()[:4]
    assert before.genre == "Rap"
    assert before.other_tags["title"] == "Águas de Março"
    retag(path, new)
    after = studio.probe(path)
    assert (after.other_tags, after.audio, path.read_bytes()[:4]) == (before.other_tags, before.audio, start)
    assert read_genres(path).values == (new,)
    assert after.genre.removeprefix("(") in (new, new.removeprefix("("))  # FFmpeg keeps ID3's escape
    undo(tmp_path)
    assert studio.probe(path) == before


def test_several_genres_are_written_once(studio, tmp_path, kind):
    path = studio.record(tmp_path / kind, kind, "Rap")
    retag(path, "Pop/Funk", "Jazz")
    is_one_text = kind in ("v23.mp3", "both.mp3", "info.wav")
    assert read_genres(path).values == (("Pop/Funk; Jazz",) if is_one_text else ("Pop/Funk", "Jazz"))
    assert plan_folder(tmp_path, lambda _: ["Pop/Funk", "Jazz"]).already_right == 1


def test_a_file_with_no_genre_gains_one_and_loses_it_again(studio, tmp_path, kind):
    path = studio.record(tmp_path / kind, kind, None)
    before = studio.probe(path)
    retag(path, "Jazz")
    assert studio.probe(path) == replace(before, genre="Jazz")
    undo(tmp_path)
    assert studio.probe(path) == before


def seven_bits(number):
    return bytes(number >> shift & 127 for shift in (21, 14, 7, 0))


def frame(name, body, size=lambda n: n.to_bytes(4)):
    return name + (len(body).to_bytes(3) if len(name) == 3 else size(len(body)) + b"\0\0") + body


def id3(version, body, flags=0):
    return b"ID3" + bytes([version, 0, flags]) + seven_bits(len(body)) + body


def id3v1(number):
    return (
        b"TAG"
        + b"".join(t.ljust(30, b"\0") for t in (b"Title", b"Band", b"Album"))
        + b"1999"
        + bytes(30)
        + bytes([number])
    )


PICTURE = b"\0image/png\0\3\0" + ART
ODD_FRAMES = frame(b"XYZW", b"unknown") + frame(b"TPE1", b"\x09bad encoding") + frame(b"APIC", PICTURE)
RAP = frame(b"TCON", b"\0(15)")
PLAIN_TAGS = {
    "2.2": (id3(2, frame(b"TT2", b"\0Title") + frame(b"TCO", b"\0(15)")), frame(b"TT2", b"\0Title")),
    "unknown and broken frames": (id3(3, RAP + ODD_FRAMES + bytes(40)), ODD_FRAMES),
    "junk in the padding": (id3(3, RAP + ODD_FRAMES + bytes(12) + b"junk"), ODD_FRAMES + bytes(12) + b"junk"),
}


@pytest.fixture
def mp3(studio, tmp_path):
    """Makes an MP3 file between the given bytes."""

    def make(head=b"", tail=b""):
        path = studio.record(tmp_path / "track.mp3", "bare.mp3", None)
        path.write_bytes(head + path.read_bytes() + tail)
        return path

    return make


@pytest.mark.parametrize(("tag", "kept"), PLAIN_TAGS.values(), ids=PLAIN_TAGS)
def test_id3_frames_keep_their_bytes_and_undo_is_exact(mp3, tag, kept):
    path = mp3(tag, id3v1(15))
    original = path.read_bytes()
    assert read_genres(path).values == ("Rap",)
    retag(path, "Hip-Hop")
    written = path.read_bytes()
    assert (written[:4], written[-128:]) == (tag[:4], id3v1(7))
    assert kept in written
    assert ID3(path)["TCON"].text == ["Hip-Hop"]
    undo(path.parent)
    assert path.read_bytes() == original


V24_FRAMES = RAP + frame(b"APIC", PICTURE, seven_bits)
RARE_TAGS = {
    "unsynchronised": id3(3, (RAP + frame(b"APIC", PICTURE)).replace(b"\xff", b"\xff\0"), 0x80),
    "extended 2.3": id3(3, (6).to_bytes(4) + bytes(6) + RAP + frame(b"APIC", PICTURE), 0x40),
    "extended 2.4": id3(4, seven_bits(6) + b"\1\0" + V24_FRAMES, 0x40),
    "footer": id3(4, V24_FRAMES, 0x10) + b"3DI" + id3(4, V24_FRAMES, 0x10)[3:10],
    "iTunes sizes": id3(4, frame(b"APIC", PICTURE) + RAP + bytes(20)),
}


@pytest.mark.parametrize("tag", RARE_TAGS.values(), ids=RARE_TAGS)
def test_rare_id3_layouts(mp3, studio, tag):
    audio = studio.probe(mp3()).audio
    path = mp3(tag)
    for act, genre in ((lambda: retag(path, "Hip-Hop"), "Hip-Hop"), (lambda: undo(path.parent), "Rap")):
        act()
        tags = ID3(path)
        assert (tags.version[1], tags["TCON"].text, tags["APIC:"].data) == (tag[3], [genre], ART)
        assert studio.probe(path).audio == audio


def test_an_id3v1_file_stays_id3v1_where_it_can(mp3):
    path = mp3(tail=id3v1(15))
    original = path.read_bytes()
    retag(path, "Hip-Hop")
    assert path.read_bytes() == original[:-1] + b"\7"
    undo(path.parent)
    assert path.read_bytes() == original


def test_an_id3v1_file_gains_a_whole_id3v2_tag_where_it_must(mp3, studio):
    path = mp3(tail=id3v1(15))
    original = path.read_bytes()
    retag(path, "Boom Bap")
    tags = ID3(path, load_v1=False)
    assert [str(tags[name]) for name in ("TCON", "TIT2", "TPE1", "TDRC")] == [
        "Boom Bap",
        "Title",
        "Band",
        "1999",
    ]
    undo(path.parent)
    assert path.read_bytes() == original


def test_undo_keeps_later_edits_to_other_tags(mp3):
    path = mp3(PLAIN_TAGS["2.2"][0])
    retag(path, "Hip-Hop")
    tags = ID3(path)
    tags["TIT2"].text = ["Better title"]
    tags.save()  # as version 2.4
    undo(path.parent)
    assert (str(ID3(path)["TIT2"]), str(ID3(path)["TCON"])) == ("Better title", "Rap")


def test_flac_keeps_its_pictures_and_the_order_of_its_comments(studio, tmp_path):
    path = studio.record(tmp_path / "a.flac", "track.flac", None)
    flac, picture = FLAC(path), Picture()
    picture.data = ART
    flac.add_picture(picture)
    flac.tags[:] = [("Artist", "A"), ("Genre", "rap"), ("Genre", "soul"), ("Artist", "B")]
    flac.save()
    original = path.read_bytes()
    retag(path, "Hip-Hop")
    assert list(FLAC(path).tags) == [("Artist", "A"), ("Genre", "Hip-Hop"), ("Artist", "B")]
    assert FLAC(path).pictures[0].data == ART
    undo(tmp_path)
    assert path.read_bytes() == original


def test_m4a_keeps_its_cover_and_custom_atoms(studio, tmp_path):
    path = studio.record(tmp_path / "a.m4a", "faststart.m4a", "rap")
    m4a = MP4(path)
    m4a.update({"covr": [MP4Cover(ART)], "----:com.apple.iTunes:MOOD": [b"calm"], "cpil": True})
    m4a.save()
    retag(path, "Hip-Hop")
    assert dict(MP4(path)) == dict(m4a) | {"©gen": ["Hip-Hop"]}


def test_a_numbered_m4a_genre(studio, tmp_path):
    path = studio.record(tmp_path / "a.m4a", "aac.m4a", "XX")
    data = b"\0\0\0\x12data\0\0\0"
    path.write_bytes(
        path.read_bytes().replace(b"\xa9gen" + data + b"\1\0\0\0\0XX", b"gnre" + data + bytes(6) + b"\x10")
    )
    assert studio.probe(path).genre == "Rap"
    retag(path, "Hip-Hop")
    assert studio.probe(path).genre == "Hip-Hop"
    undo(tmp_path)
    assert studio.probe(path).genre == "Rap"


def test_a_file_that_saving_would_alter_is_skipped(studio, tmp_path, mp3):
    path = studio.record(tmp_path / "a.flac", "track.flac", "rap")
    path.write_bytes(path.read_bytes().replace("Março".encode(), b"Mar\xe7o!"))
    mp3(id3(3, RAP + b"TIT2\0\0\1\0\0\0cut short"))
    plan = plan_folder(tmp_path, lambda _: ["Hip-Hop"])
    assert not plan.changes
    assert ["UTF-8" in plan.skipped[0].reason, "damaged" in plan.skipped[1].reason] == [True, True]


def test_permissions_stay_and_the_time_is_new(studio, tmp_path):
    path = studio.record(tmp_path / "a.flac", "track.flac", "rap")
    path.chmod(0o640)
    os.utime(path, (1e9, 1e9))
    retag(path, "Hip-Hop")
    assert path.stat().st_mode & 0o777 == 0o640
    assert path.stat().st_mtime > 1e9


def retag_and_undo(path, old="Rap"):
    """The bytes of the file while it is Hip-Hop."""
    original = path.read_bytes()
    assert read_genres(path).values == (old,)
    retag(path, "Hip-Hop")
    written = path.read_bytes()
    undo(path.parent)
    assert path.read_bytes() == original
    return written


def ape(**items):
    tag, buffer = APEv2(), io.BytesIO()
    tag.update(items)
    tag.save(buffer)
    return buffer.getvalue()


TEXT_RAP = frame(b"TCON", b"\0Rap")
FOOTED = id3(4, TEXT_RAP, 0x10) + b"3DI" + id3(4, TEXT_RAP, 0x10)[3:10]
LYRICS = b"LYRICSBEGININD0000200" + b"000021LYRICS200"
FURTHER_TAGS = {
    "second ID3v2": (id3(4, TEXT_RAP), b""),
    "second ID3v2 after a gap": (bytes(50) + id3(3, TEXT_RAP), b""),
    "appended ID3v2": (b"", FOOTED + id3v1(15)),
    "APE": (b"", ape(Genre="Rap", Title="Title")),
    "APE, lyrics and ID3v1": (b"", ape(GENRE="Rap") + LYRICS + id3v1(15)),
}


@pytest.mark.parametrize(("head", "tail"), FURTHER_TAGS.values(), ids=FURTHER_TAGS)
def test_every_tag_that_holds_the_genre_is_changed(mp3, head, tail):
    written = retag_and_undo(mp3(id3(3, TEXT_RAP) + head, tail))
    assert (written.count(b"Hip-Hop"), b"Rap" in written, LYRICS in written) == (2, False, LYRICS in tail)


def test_a_tag_with_another_genre_keeps_it_and_is_named(run, mp3):
    path = mp3(id3(3, frame(b"TCON", b"\0hiphop")) + id3(4, frame(b"TCON", b"\0Polka")))
    result = run("retag", path.parent, "--to", "id3v1", "--write")
    assert "track.mp3, its ID3v2 no. 2 tag has another genre, 'Polka', which stays" in result.err
    assert (ID3(path)["TCON"].text, b"Polka" in path.read_bytes()) == (["Hip-Hop"], True)


def test_flac_behind_an_id3_tag(studio, tmp_path):
    path = studio.record(tmp_path / "a.flac", "track.flac", "Rap")
    path.write_bytes(id3(3, TEXT_RAP) + path.read_bytes())
    retag(path, "Hip-Hop")
    assert FLAC(path)["genre"] == ID3(path)["TCON"].text == ["Hip-Hop"]


def test_wav_with_both_an_id3_chunk_and_an_info_list(studio, tmp_path):
    path = studio.record(tmp_path / "a.wav", "info.wav", "Rap")
    media = MediaFile(path)
    media.update({"genres": ["Rap"], "title": "Title"})
    media.save()
    written = retag_and_undo(path)
    assert (written.count(b"Hip-Hop"), struct.unpack("<I", written[4:8])) == (2, (len(written) - 8,))
    assert MediaFile(io.BytesIO(written)).genres == ["Hip-Hop"]


def test_an_info_list_in_a_windows_code_page(studio, tmp_path):
    path = studio.record(tmp_path / "a.wav", "info.wav", "Forro")
    path.write_bytes(path.read_bytes().replace(b"Forro", "Forró".encode("cp1252")))
    assert b"Hip-Hop" in retag_and_undo(path, "Forró")


def chunk(name, body):
    return name + len(body).to_bytes(8) + body + bytes(len(body) % 2)


DSD_PROPERTIES = (
    chunk(b"FS  ", (2822400).to_bytes(4)) + chunk(b"CHNL", b"\0\2SLFTSRGT") + chunk(b"CMPR", b"DSD \0")
)
DSDIFF = (
    b"DSD "
    + chunk(b"FVER", b"\1\5\0\0")
    + chunk(b"PROP", b"SND " + DSD_PROPERTIES)
    + chunk(b"DSD ", bytes(64))
)
MONKEY = b"MAC " + (3990).to_bytes(2, "little") + bytes(50) + struct.pack("<3I2HI", 1, 1, 1, 16, 2, 44100)
# Formats that FFmpeg cannot write: the headers that mutagen needs, and a tag.
HEADERS_ONLY = {
    "a.dff": (chunk(b"FRM8", DSDIFF + chunk(b"ID3 ", id3(3, TEXT_RAP))), "TCON"),
    "a.ape": (MONKEY + bytes(200) + ape(Genre="Rap", Title="Title") + id3v1(15), "Genre"),
    "a.mpc": (b"MP+\7" + bytes(200) + ape(Genre="Rap"), "Genre"),
}


@pytest.mark.parametrize("name", HEADERS_ONLY)
def test_rarer_formats(tmp_path, name):
    data, key = HEADERS_ONLY[name]
    (tmp_path / name).write_bytes(data)
    written = io.BytesIO(retag_and_undo(tmp_path / name))
    assert str(mutagen.File(written)[key]) == "Hip-Hop"


def test_wavpack_with_only_id3v1_gains_an_ape_tag_that_repeats_it(studio, tmp_path):
    path = studio.record(tmp_path / "a.wv", "track.wv", None)
    APEv2(path).delete()
    path.write_bytes(original := path.read_bytes() + id3v1(15))
    retag(path, "Boom Bap")
    assert [str(APEv2(path)[key]) for key in ("genre", "title", "year")] == ["Boom Bap", "Title", "1999"]
    undo(tmp_path)
    assert path.read_bytes() == original


def test_all_id3v1_genres_are_right_as_they_are(mp3, tmp_path):
    audio = mp3().read_bytes()[:1000]
    for number, name in enumerate(TCON.GENRES):
        tags = {"v1": b"", "number": b"(%d)" % number, "name": name.encode()}
        for form, text in tags.items():
            head = text and id3(3, frame(b"TCON", b"\0" + text))
            (tmp_path / f"{number}-{form}.mp3").write_bytes(head + audio + id3v1(number))
    plan = plan_retag(tmp_path, Bridge.build(None, "id3v1"))
    assert (plan.changes, plan.already_right) == ((), 3 * 192)


def test_each_id3v1_genre_is_written_with_its_number(mp3):
    path = mp3(id3(3, TEXT_RAP), id3v1(15))
    tags = Bridge.build(None, "id3v1").target_tags
    assert len(tags) == 192
    with path.open("rb") as file:
        v1 = find_layout(file).tags[-1]
    assert [str(v1.with_genres((tag.label,))[-1]) for tag in tags] == [tag.ids[0] for tag in tags]
    retag(path, "Bebob")
    assert path.read_bytes()[-1] == 85
