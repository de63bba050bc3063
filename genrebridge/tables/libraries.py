"""The libraries that iTunes, Apple Music and Rekordbox export, as a table of tracks."""

import io
import plistlib
from collections.abc import Iterator, Mapping
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError

import polars as pl

from genrebridge.errors import InputError
from genrebridge.tables.records import Record, records_frame
from genrebridge.tables.streams import Stream, damaged
from genrebridge.tables.text import decode, without_xml_declaration

OPENINGS = (b"<?xml", b"<!DOCTYPEplist", b"<plist", b"<DJ_PLAYLISTS")  # without their spaces


def read_library(stream: Stream) -> pl.DataFrame:
    """A row for each track, and a column for each of its fields. Playlists are left out."""
    text = decode(stream.read_all(), stream.name)
    xml = without_xml_declaration(text).encode()
    try:
        _, root = next(ElementTree.iterparse(io.BytesIO(xml), ["start"]))
        if root.tag not in _READERS:
            raise InputError(f"{stream.name} is XML, but not a library from iTunes, Apple Music or Rekordbox")
        tracks = list(_READERS[root.tag](xml))
    except InputError:
        raise
    except (ElementTree.ParseError, ExpatError, ValueError, AttributeError, IndexError, TypeError) as error:
        raise damaged(stream.name, error) from error
    if not tracks:
        raise InputError(f"{stream.name} has no tracks", [stream.name])
    table = records_frame(tracks, stream.name)
    return table if "Genre" in table.columns else table.with_columns(Genre=pl.lit(None, pl.String))


def _apple_tracks(xml: bytes) -> Iterator[Record]:
    library = plistlib.loads(xml, fmt=plistlib.FMT_XML)
    tracks = library.get("Tracks") if isinstance(library, Mapping) else None
    for key, track in tracks.items() if isinstance(tracks, Mapping) else ():
        yield {"Track ID": key, **track}


def _rekordbox_tracks(xml: bytes) -> Iterator[Record]:
    """A playlist has `TRACK` elements too, which only point at those of the collection."""
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag == "TRACK":
            del element[:]  # beat grids and cue points, which are most of the file
        elif element.tag == "COLLECTION":
            yield from (track.attrib for track in element.iterfind("TRACK"))


_READERS = {"plist": _apple_tracks, "DJ_PLAYLISTS": _rekordbox_tracks}
