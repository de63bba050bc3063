"""Tables in which each row names its parent, by id or by name."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from genrebridge.errors import InputError
from genrebridge.limits import MAX_DEPTH
from genrebridge.tables.entry import Entry, LabelPath
from genrebridge.tables.outlines.collecting import Collector, Row, shared_by_two, too_deep
from genrebridge.tables.outlines.rows import as_iri, whole

# What databases and spreadsheets write for "no parent". A tag or id that is spelt so still wins.
NO_PARENT = frozenset({"", "0", "-1", "-", "null", "none", "na", "n/a", "#n/a", "nan", "\\n", "root"})

Key = tuple[str, str]  # a label, and what tells it from its namesakes: an id, or else the parent's name


def entries_from_parents(links: Sequence[tuple[Row, str]], says_id: bool) -> list[Entry]:
    """Entries from rows and their parent cells. `says_id`: the header calls the parent an id."""
    ids = {id for row, _ in links for id in ids_of(row)}
    names = {row.text.casefold() for row, _ in links}
    cited = {parent for _, parent in links if parent.casefold() not in NO_PARENT}
    as_id = sum(cited_id(parent) in ids or bool(as_iri(parent)) for parent in cited)
    as_name = sum(parent.casefold() in names for parent in cited)
    numbered = bool(cited) and all(whole(parent).isdecimal() for parent in cited)
    by_id = as_id > as_name or (as_id == as_name and (says_id or numbered or as_id > 0))
    rows, parents = _link_by_id(links) if by_id else _link_by_name(links)

    paths = shortest_paths(parents)
    iris = {key: row.iri for key, row in rows}
    collector = Collector()
    # A parent that has no row of its own is a tag too. A tag with two parents has two rows, and one count.
    for key, row in {*rows, *((key, Row(key[0])) for key in paths if key not in iris)}:
        collector.add(paths[key], row, [(paths[parent], iris.get(parent, "")) for parent in parents[key]])
    return collector.entries()


def ids_of(row: Row) -> set[str]:
    """What other rows may cite it by."""
    return {whole(row.id), row.iri} - {""}


def cited_id(cell: str) -> str:
    return as_iri(cell) or whole(cell)


def _link_by_id(links: Sequence[tuple[Row, str]]) -> tuple[list[tuple[Key, Row]], dict[Key, set[Key]]]:
    rows = [((row.text, row.iri or row.id or f"under {cell}"), row) for row, cell in links]
    keys: dict[str, Key] = {}
    for key, row in rows:
        for id in ids_of(row):
            if (other := keys.setdefault(id, key)[0]) != row.text and (id == row.iri or not row.iri):
                raise shared_by_two("id", id, other, row.text)
    parents: dict[Key, set[Key]] = {}
    for (key, row), (_, cell) in zip(rows, links, strict=True):
        above = parents.setdefault(key, set())
        if parent := keys.get(cited_id(cell)):
            above.update({parent} - {key})
        elif whole(cell).casefold() not in NO_PARENT and not as_iri(cell):  # an IRI may lie outside the file
            raise InputError(f"the parent of {row.text!r} is {cell!r}, but no row has that id", [cell])
    return rows, parents


def _link_by_name(links: Sequence[tuple[Row, str]]) -> tuple[list[tuple[Key, Row]], dict[Key, set[Key]]]:
    """With no ids, a name under two parents is two tags, unless it is a parent itself and so a key."""
    cited = {cell.casefold() for _, cell in links}
    rows = [
        ((row.text, row.iri or row.id or ("" if row.text.casefold() in cited else f"under {cell}")), row)
        for row, cell in links
    ]
    namesakes: dict[str, set[Key]] = defaultdict(set)
    for key, row in rows:
        namesakes[row.text.casefold()].add(key)
    parents: dict[Key, set[Key]] = {key: set() for key, _ in rows}
    for (key, row), (_, cell) in zip(rows, links, strict=True):
        found = namesakes.get(cell.casefold(), set())
        found = {other for other in found if other[0] == cell} or found
        if not found and cell.casefold() not in NO_PARENT:
            found = {(cell, "")}
            parents.setdefault((cell, ""), set())
        if len(found) > 1 and cell == row.text:
            found = found - {key}
        if len(found) > 1:
            raise InputError(
                f"the parent of {row.text!r} is {cell!r}, but several tags have that name: use ids",
                [cell],
            )
        parents[key] |= found - {key}
    return rows, parents


def shortest_paths(parents: Mapping[Key, set[Key]]) -> dict[Key, LabelPath]:
    """Each tag's path from a root: the shortest, then the first by name. A cycle gets a root of its own."""
    children: dict[Key, list[Key]] = defaultdict(list)
    for key, above in parents.items():
        for parent in above:
            children[parent].append(key)
    paths: dict[Key, LabelPath] = {}

    def descend(roots: Iterable[Key]) -> None:
        level: dict[Key, LabelPath] = {root: (root[0],) for root in roots}
        while level:
            paths.update(level)
            below: dict[Key, LabelPath] = {}
            for key, path in sorted(level.items(), key=lambda pair: pair[1]):
                if len(path) > MAX_DEPTH:
                    raise too_deep()
                for child in children[key]:
                    if child not in paths:
                        below.setdefault(child, (*path, child[0]))
            level = below

    descend(key for key, above in parents.items() if not above)
    for key in sorted(parents.keys() - paths.keys()):
        while key not in paths:
            descend([_on_cycle_above(key, parents)])
    return paths


def _on_cycle_above(key: Key, parents: Mapping[Key, set[Key]]) -> Key:
    seen = set()
    while key not in seen:
        seen.add(key)
        key = min(parents[key])
    return key
