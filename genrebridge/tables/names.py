"""Column names: how they are compared, and the ones that mean something."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from genrebridge.errors import InputError

# Each in order of preference, as `fold_name` gives them.
OPTIONAL_ID_NAMES = (
    "trackuri",
    "isrc",
    "mbid",
    "uuid",
    "uri",
    "path",
    "filepath",
    "file",
    "filename",
    "location",
)
ITEM_NAMES = ("item", "itemid", "recordingmbid", "trackid", "songid", "recordingid", "id", *OPTIONAL_ID_NAMES)
SYSTEM_NAMES = ("system", "tagsystem")
TAG_NAMES = ("tag", "tags", "genre", "genres", "style", "styles", "subgenre", "subgenres")
GROUP_NAMES = ("group", "artistid", "artistmbid", "artist", "artistname", "albumartist", "releasegroupmbid")
FOLD_NAMES = ("fold",)
WEIGHT_NAMES = ("weight", "count", "tagweight", "tagcount")
PUBLIC_SYSTEMS = (
    *("allmusic", "bandcamp", "beatport", "dbpedia", "deezer", "discogs", "id3v1", "itunes", "lastfm"),
    *("musicbrainz", "rateyourmusic", "spotify", "tagtraum", "wikidata", "wikipedia"),
)
# Columns that describe a piece of music: where one is present, the other columns are not all tag systems.
DESCRIPTIVE_NAMES = (
    *("title", "name", "track", "trackname", "tracktitle", "song", "album", "albumname", "artists"),
    *("year", "date", "duration", "length", "comment", "comments", "notes", "composer", "label", "url"),
)
HEADER_NAMES = frozenset(
    (
        *ITEM_NAMES,
        *SYSTEM_NAMES,
        *TAG_NAMES,
        *GROUP_NAMES,
        *FOLD_NAMES,
        *DESCRIPTIVE_NAMES,
        *("parent", "parentid", "count", "score", "weight"),
    )
)


def fold_name(name: str) -> str:
    """A column name without its case, spaces, underscores and hyphens.

    >>> fold_name(" Track_ID ")
    'trackid'
    """
    return re.sub(r"[\s_\-\ufeff\u200b]", "", name).casefold()


def find_column(columns: Iterable[str], *names: str) -> str | None:
    """The column that has the first of `names` that is present, however the header spells it.

    >>> find_column(["Title", "Track ID"], "item", "track_id")
    'Track ID'
    """
    folded = {fold_name(column): column for column in columns}
    return next((folded[key] for key in map(fold_name, names) if key in folded), None)


def need_column(columns: Sequence[str], name: str, table: str) -> str:
    """Like `find_column`, but a missing column is refused."""
    found = find_column(columns, name)
    if found is None:
        raise InputError(f"{table} has no column '{name}'. Its columns are {listed(columns)}", [name])
    return found


def clean_names(header: Sequence[str], table: str) -> list[str]:
    """Trimmed names, and a made-up one where there is none. Two columns with one name are refused."""
    names = [cell.strip() or f"column {number}" for number, cell in enumerate(header, 1)]
    counts = Counter(map(fold_name, names))
    if repeated := [name for name in names if counts[fold_name(name)] > 1]:
        raise InputError(
            f"{table} has several columns named '{repeated[0]}': give each its own name, "
            "or add the header row if it is missing",
            repeated,
        )
    return names


def listed(names: Sequence[str], most: int = 12) -> str:
    """Names for a message, quoted and cut short."""
    shown = ", ".join(repr(name[:40]) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
