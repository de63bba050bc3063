"""Tables with one row for each tag of a vocabulary."""

from collections.abc import Collection, Sequence

from genrebridge.errors import InputError
from genrebridge.tables.entry import Entry
from genrebridge.tables.outlines import fields
from genrebridge.tables.outlines.collecting import Collector, Row
from genrebridge.tables.outlines.parents import cited_id, entries_from_parents, ids_of
from genrebridge.tables.outlines.paths import entries_from_paths
from genrebridge.tables.outlines.rows import Columns, as_iri, by_language, listed_in, main_labels, read_rows


def entries_from_columns(columns: Columns) -> list[Entry]:
    """The header says where the hierarchy is: in parents, children, paths, or a column for each level."""
    columns = by_language(columns)
    parent = fields.find(columns, fields.PARENT)
    if not parent and (levels := level_columns(columns)):
        return _entries_from_levels(columns, levels)
    children = fields.find(columns, (*fields.CHILD_IDS, *fields.CHILDREN))
    path = fields.find(columns, fields.PATH)
    labels = None if path and not parent else main_labels(columns)
    if path and not parent:
        children = None
    rows = read_rows(columns, columns[path or _only_other_column(columns)] if labels is None else labels)
    if nameless := sorted(row.id or row.iri for row in rows if (row.id or row.iri) and not row.text):
        raise InputError(f"the row with the id {nameless[0]!r} has no name", nameless)
    if not (parent or children):
        return entries_from_paths([row for row in rows if row.text])
    separators = ";|" if parent and fields.field_name(parent) in fields.PARENT_LISTS else ""
    links = [
        (row, one)
        for row, cell in zip(rows, columns[parent] if parent else [""] * len(rows), strict=True)
        for one in listed_in(cell, separators) or [""]
    ]
    lists_ids = children is not None and fields.field_name(children) in fields.CHILD_IDS
    if children and (lists_ids or not parent):
        below = _links_to_children(rows, columns[children], says_id=lists_ids)
        placed = {row for row, _ in below}
        links = [(row, cell) for row, cell in links if cell or row not in placed] + below
    says_id = lists_ids or fields.field_name(parent or "").endswith(("id", "ids", "code"))
    return entries_from_parents([link for link in links if link[0].text], says_id)


def level_columns(columns: Collection[str]) -> list[str]:
    found = [
        [name for level in levels if (name := fields.find(columns, [level]))] for levels in fields.LEVELS
    ]
    if (genre := fields.find(columns, ["genre"])) and (below := fields.find(columns, fields.CHILDREN)):
        found.append([genre, below])
    levels = max(found, key=len)
    return levels if len(levels) > 1 else []


def _entries_from_levels(columns: Columns, levels: Sequence[str]) -> list[Entry]:
    paths = [tuple(filter(None, cells)) for cells in zip(*(columns[name] for name in levels), strict=True)]
    tops, is_listed = columns[levels[0]], fields.field_name(levels[-1]) in fields.CHILDREN
    collector = Collector()
    for path, top, last, row in zip(paths, tops, columns[levels[-1]], read_rows(columns, tops), strict=True):
        if path and not top:
            raise InputError(
                f"{path[0]!r} has nothing in the column {levels[0]!r}: fill that column in every row",
                path[:1],
            )
        if is_listed and last:
            for child in listed_in(last, ";|,"):
                collector.add((top, child), Row(child))
            collector.add((top,), row)
        elif path:
            collector.add(path, row)
    return collector.entries()


def _links_to_children(rows: Sequence[Row], cells: Sequence[str], *, says_id: bool) -> list[tuple[Row, str]]:
    """Each child, with a citation of the row that lists it. A name that has no row becomes a tag."""
    cited = {id: row for row in rows for id in (row.text, *ids_of(row))}
    links = []
    for row, cell in zip(rows, cells, strict=True):
        for child in listed_in(cell, ";|,") if cell not in cited else [cell]:
            found = cited.get(cited_id(child))
            if not found and (says_id or (row.id and child.isdecimal())):
                raise InputError(f"{row.text!r} has the child {child!r}, but no row has that id", [child])
            if found or not as_iri(child):
                links.append((found or Row(child), row.iri or row.id or row.text))
    return links


def _only_other_column(columns: Columns) -> str:
    others = [name for name in columns if fields.field_name(name) not in fields.HEADER]
    if len(others) != 1:
        raise InputError(
            f"cannot tell which of its columns ({', '.join(columns)}) holds the tags: "
            "name it 'tag', or give it to `build --tag-column`",
            columns,
        )
    return others[0]
