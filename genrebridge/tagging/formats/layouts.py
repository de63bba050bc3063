"""Finding the tags of an audio file. Its content, not its name, says what it is."""

import os
from typing import BinaryIO

import mutagen
from mutagen.asf import ASF
from mutagen.flac import FLAC, VCFLACDict
from mutagen.mp3 import HeaderNotFoundError, MPEGInfo
from mutagen.mp4 import MP4, Atoms, MP4Tags  # type: ignore[attr-defined]
from mutagen.oggflac import OggFLAC
from mutagen.oggopus import OggOpus
from mutagen.oggspeex import OggSpeex
from mutagen.oggtheora import OggTheora
from mutagen.oggvorbis import OggVorbis

from genrebridge.errors import InputError
from genrebridge.tagging.formats import ape, chunks
from genrebridge.tagging.formats.ape import ApeTag
from genrebridge.tagging.formats.id3 import V1_BYTES, Id3v1Tag, Id3v2Tag
from genrebridge.tagging.formats.id3_frames import HEADER_BYTES, Frames, from_seven_bits
from genrebridge.tagging.formats.native import Mp4Atoms, VorbisComments, WmaAttributes
from genrebridge.tagging.formats.tag import Layout, Place, Tag

SUFFIXES = frozenset(
    (
        *(".mp3", ".mp2", ".mp1", ".mpga", ".aac", ".ac3", ".eac3", ".tta"),
        *(".flac", ".ogg", ".oga", ".opus", ".spx", ".m4a", ".m4b", ".m4p", ".m4r", ".mp4", ".alac"),
        *(".wav", ".wave", ".aif", ".aiff", ".aifc", ".dsf", ".dff", ".wma", ".asf"),
        *(".wv", ".ape", ".mpc", ".mp+", ".mpp", ".ofr", ".ofs", ".tak"),
    )
)
# Audio whose tags, if it has any, cannot be changed here.
OTHER_SUFFIXES = frozenset(
    (
        *(".mka", ".webm", ".weba", ".caf", ".w64", ".rf64", ".au", ".snd", ".voc", ".shn", ".dts", ".thd"),
        *(".mlp", ".amr", ".awb", ".3ga", ".gsm", ".ra", ".rm", ".oma", ".aa3", ".aa", ".aax", ".vqf"),
        *(".mid", ".midi", ".mod", ".xm", ".it", ".s3m", ".sid", ".spc", ".nsf", ".vgm"),
    )
)

_OGG = (OggVorbis, OggOpus, OggFLAC, OggSpeex, OggTheora)
_ASF = bytes.fromhex("3026b2758e66cf11")
_APE_STREAMS = (b"wvpk", b"MAC ", b"MPCK", b"MP+", b"OFR ", b"tBaK")
_ID3_STREAMS = (b"\xff", b"\x0b\x77", b"ADIF", b"TTA")  # MPEG and AAC frames, AC-3, AAC, True Audio
_COMMENT_BLOCK, _LAST_BLOCK = 4, 0x80
_LONGEST_GAP = 1 << 16
_LYRICS_END, _LYRICS_DIGITS = b"LYRICS200", 6


def find_layout(file: BinaryIO) -> Layout:
    leading, start, magic = _leading_id3(file)
    if not leading:
        file.seek(0)
        if magic[:4] in chunks.HEADERS:
            return chunks.chunked_layout(file)
        if magic.startswith(b"DSD "):
            return chunks.dsf_layout(file)
        if magic.startswith(_ASF):
            return Layout([WmaAttributes(ASF(file).tags, ASF)])
        if magic[4:8] in (b"ftyp", b"moov"):
            return Layout([_mp4_atoms(file)])
        if magic.startswith(b"OggS") and (audio := mutagen.File(file, options=_OGG)) is not None:
            return Layout([VorbisComments(audio.tags, type(audio))])
    if magic.startswith(b"fLaC"):
        return Layout([_flac_comments(file, start), *_id3_tags(leading, None)])
    if not magic.startswith(_APE_STREAMS + _ID3_STREAMS):
        try:
            MPEGInfo(file, start)  # which looks past junk
        except HeaderNotFoundError:
            raise InputError("it is damaged, or is not audio of a format that retag knows") from None
    return _stream_layout(file, leading, prefers_ape=magic.startswith(_APE_STREAMS))


def _leading_id3(file: BinaryIO) -> tuple[list[tuple[Frames, Place]], int, bytes]:
    """The ID3v2 tags that open a file, where the rest starts, and its first bytes."""
    tags: list[tuple[Frames, Place]] = []
    start = 0
    while True:
        file.seek(start)
        magic = file.read(8)
        file.seek(start)
        if frames := Frames.read(file):
            tags.append((frames, Place(start, start + frames.size)))
            start += frames.size
        elif tags and magic.startswith(b"\0"):  # padding that the tag does not count
            file.seek(start)
            gap = file.read(_LONGEST_GAP)
            start += len(gap) - len(gap.lstrip(b"\0"))
        else:
            return tags, start, magic


def _id3_tags(leading: list[tuple[Frames, Place]], v1: Id3v1Tag | None) -> list[Tag]:
    return [Id3v2Tag(frames, place, v1, number=number) for number, (frames, place) in enumerate(leading, 1)]


def _stream_layout(file: BinaryIO, leading: list[tuple[Frames, Place]], *, prefers_ape: bool) -> Layout:
    """Bare audio, which ID3v2 tags may precede, and APE, ID3v2, lyrics and ID3v1 may follow."""
    end = file.seek(0, os.SEEK_END)
    tail = _before(file, end, V1_BYTES + 3)
    v1 = None
    if tail[3:6] == b"TAG" and len(tail) > V1_BYTES + 2 and not tail.startswith(ape.MAGIC):
        end -= V1_BYTES
        v1 = Id3v1Tag(tail[3:], end)
    id3 = _id3_tags(leading, v1) or [Id3v2Tag(None, Place(0, 0), v1)]
    apes: list[Tag] = []
    while True:
        footer = _before(file, end, ape.FOOTER.size)
        if footer.startswith(ape.MAGIC) and not apes:
            apes.append(found := ApeTag.ending_at(file, end, footer, v1))
            end = found.place.start
        elif footer.endswith(_LYRICS_END) and (size := footer[-15 : -len(_LYRICS_END)]).isdigit():
            end = max(end - int(size) - _LYRICS_DIGITS - len(_LYRICS_END), 0)
        elif footer[-HEADER_BYTES:].startswith(b"3DI\4"):
            start = file.seek(max(end - from_seven_bits(footer[-4:]) - 2 * HEADER_BYTES, 0))
            if not start or not (frames := Frames.read(file)):
                break
            id3.append(Id3v2Tag(frames, Place(start, end), number=len(id3) + 1, is_appended=True))
            end = start
        else:
            break
    tags = [*(apes or [ApeTag(b"", end, v1)]), *id3] if prefers_ape else [*id3, *apes]
    return Layout([*tags, v1] if v1 else tags)


def _before(file: BinaryIO, end: int, size: int) -> bytes:
    return file.read(end - file.seek(max(end - size, 0)))


def _flac_comments(file: BinaryIO, start: int) -> VorbisComments:
    """Passes over the pictures and the seek table, which take most of the time of reading a file whole."""
    file.seek(start + 4)
    while True:
        header = file.read(4)
        if header[0] & ~_LAST_BLOCK == _COMMENT_BLOCK:
            return VorbisComments(VCFLACDict(file), FLAC)
        if header[0] & _LAST_BLOCK:
            return VorbisComments(None, FLAC)
        file.seek(int.from_bytes(header[1:]), os.SEEK_CUR)


def _mp4_atoms(file: BinaryIO) -> Mp4Atoms:
    atoms = Atoms(file)
    if b"moov" not in atoms:
        raise InputError("it is cut short or damaged")
    return Mp4Atoms(MP4Tags(atoms, file) if b"moov.udta.meta.ilst" in atoms else None, MP4)
