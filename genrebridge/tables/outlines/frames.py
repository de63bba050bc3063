"""Tables: a vocabulary has a row for each tag, and an item table serves as its distinct tags."""

import re
from collections.abc import Sequence

import polars as pl

from genrebridge.errors import InputError
from genrebridge.limits import MAX_CONCEPTS
from genrebridge.tables.entry import Entry
from genrebridge.tables.items import GUESS, read_items
from genrebridge.tables.layout import ItemColumns, find_layout
from genrebridge.tables.names import (
    GROUP_NAMES,
    HEADER_NAMES,
    ITEM_NAMES,
    SYSTEM_NAMES,
    TAG_NAMES,
    find_column,
    fold_name,
    listed,
    need_column,
)
from genrebridge.tables.outlines import fields
from genrebridge.tables.outlines.collecting import Row, too_large
from genrebridge.tables.outlines.columns import entries_from_columns, level_columns
from genrebridge.tables.outlines.paths import ITEM_SEPARATORS, entries_from_paths
from genrebridge.tables.reading import TableSource, read_table
from genrebridge.text.lists import list_items

# Columns that only a table of items has. A vocabulary may have an `id`, a `path` or a `uri` too.
_ITEM_SIGNS = (
    *(name for name in ITEM_NAMES if name not in ("id", "path", "uri", "uuid", "mbid", "location")),
    *(name for name in GROUP_NAMES if name != "group"),
    *SYSTEM_NAMES,
    *("track", "trackname", "tracktitle", "song", "album", "albumname", "artists"),
)
_EXPECTED = (*fields.HEADER, *(f"skos:{name}" for name in fields.HEADER))
_DISTINCT_SHARE = 0.8  # a vocabulary repeats few of its labels, and a catalogue most


def entries_from_table(
    source: TableSource, system: str | None, columns: ItemColumns | None, tag_column: str | None
) -> list[Entry]:
    given = columns or GUESS
    table = read_table(source, expected=[*_EXPECTED, *given.names, *filter(None, [system, tag_column])])
    if tag_column:
        table = _with_tag_column(table, need_column(table.columns, tag_column, "it"))
    if given.tags or _holds_items(table, system):
        return _distinct_tags(table, system, given)
    if table.height > MAX_CONCEPTS:
        raise too_large()
    cells = table.fill_null("").to_dict(as_series=False)
    if table.width == 1 and _is_no_header(name := table.columns[0], source):
        cells = {"tag": [name, *cells[name]]}
    return entries_from_columns(cells)


def _with_tag_column(table: pl.DataFrame, name: str) -> pl.DataFrame:
    """The table with that column as `tag`, and with no other that might be taken for the tags."""
    kept = (*fields.ID, *fields.IRI, *fields.PARENT, *fields.COUNT, *fields.ALIASES, *_ITEM_SIGNS)
    kept += (*fields.CHILD_IDS, *(name for names in fields.PROPERTIES.values() for name in names))
    translated = fields.in_languages(table.columns)
    others = [other for other in table.columns if fields.field_name(other) in kept or other in translated]
    return table.select(
        *(pl.nth(table.columns.index(other)) for other in others if other != name), tag=table[name]
    )


def _is_no_header(cell: str, source: TableSource) -> bool:
    """Whether a file of one column starts with a tag."""
    is_name = fold_name(cell) in HEADER_NAMES | fields.HEADER or re.search(r"(?i)genres?$|[ _]tags?$", cell)
    return not (is_name or hasattr(source, "columns"))


def _holds_items(table: pl.DataFrame, system: str | None) -> bool:
    header = table.columns
    if fields.find(header, (*fields.PARENT, *fields.CHILD_IDS)):
        return False
    if table.width == 1:
        return fold_name(header[0]) in TAG_NAMES and _repeats(table[header[0]])
    if find_column(header, *_ITEM_SIGNS):
        return True
    if level_columns(header):
        return bool(find_column(header, "title"))
    label, path = fields.find(header, fields.LABEL), fields.find(header, fields.PATH)
    if fields.in_languages(header) and not find_column(header, "title"):
        return False
    if system and fold_name(system) not in fields.HEADER and find_column(header, system):
        return True
    tags = find_column(header, *TAG_NAMES)
    if tags is None:  # a wide table, if it has an id and several columns that might be systems
        others = [name for name in header if fields.field_name(name) not in fields.HEADER]
        return not (label or path) and len(others) > 1 and bool(find_column(header, *ITEM_NAMES))
    if fold_name(tags) in fields.CHILDREN and label and not find_column(header, "title"):
        if fold_name(tags) != "styles":
            return False
        raise _in_doubt(label, tags, "children")
    if find_column(header, "title") or fold_name(tags).endswith("s"):
        return True
    if path:  # of a file, or else of the tag itself
        return not table.select(pl.col(path).str.ends_with(pl.col(tags)).all()).item()
    if label in (None, tags) and (table[tags].has_nulls() or table[tags].str.contains(r";|^\(\d+\)").any()):
        return True  # a vocabulary has no blank tag, list or ID3 number
    repeats = _repeats(table[tags])
    if repeats and label and label != tags:
        raise _in_doubt(label, tags, "parent")
    return repeats and not fields.find(header, fields.COUNT)


def _in_doubt(label: str, tags: str, role: str) -> InputError:
    return InputError(
        f"cannot tell whether {label!r} names items or tags. If items, rename it to 'item' or give {tags!r} to "
        f"`build --tag-column`; if tags, rename {tags!r} to {role!r}",
        [label, tags],
    )


def _repeats(labels: pl.Series) -> bool:
    return labels.drop_nulls().n_unique() < _DISTINCT_SHARE * labels.count()


def _distinct_tags(table: pl.DataFrame, system: str | None, columns: ItemColumns) -> list[Entry]:
    """Each tag of one system, with the number of items that carry it."""
    systems = [system] if system else []
    try:
        layout = find_layout(table.columns, columns, systems, "it")
    except InputError:  # no column is named after the system: see which systems there are
        systems = []
        layout = find_layout(table.columns, columns, systems, "it")
    tagged = read_items(table, columns=columns, systems=systems).drop_nulls("tag")
    tagged = _of_system(tagged, system).select("item", "tag")

    is_long = layout.system or (layout.item and table[layout.item].is_duplicated().any())
    is_parsed = any(table[column].str.contains(r"^[\[{]").any() for column, _ in layout.tags)
    if not (is_long or is_parsed):
        cells = tagged["tag"].unique()
        lists = pl.DataFrame([cells, pl.Series("tags", map(list_items, cells), pl.List(pl.String))])
        tagged = tagged.join(lists, on="tag").select("item", tag="tags").explode("tag").drop_nulls()
    counts = tagged.unique().group_by("tag").len()
    if counts.height > MAX_CONCEPTS:
        raise too_large()
    return entries_from_paths([Row(tag, count=count) for tag, count in counts.rows()], ITEM_SEPARATORS)


def _of_system(tagged: pl.DataFrame, system: str | None) -> pl.DataFrame:
    found: Sequence[str] = tagged["system"].drop_nulls().unique().sort().to_list()
    if system and (name := find_column(found, system)):
        return tagged.filter(pl.col("system") == name)
    if len(found) > 1:
        raise InputError(
            f"it holds the tags of several systems ({listed(found)}): say which, as in {found[0]}=FILE", found
        )
    return tagged
