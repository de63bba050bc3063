"""Which columns of an item table hold the item, the system and the tags."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from genrebridge.errors import InputError
from genrebridge.tables.names import (
    DESCRIPTIVE_NAMES,
    FOLD_NAMES,
    GROUP_NAMES,
    ITEM_NAMES,
    PUBLIC_SYSTEMS,
    SYSTEM_NAMES,
    TAG_NAMES,
    WEIGHT_NAMES,
    find_column,
    fold_name,
    listed,
    need_column,
)

TagColumns = tuple[tuple[str, str | None], ...]  # each column, and the system that it stands for, if any

_GENRE_WORD = r"(?:sub)?(?:genre|tag|style)s?"
_PLAIN_TAGS = re.compile(
    rf"(?:track|song|album|artist|main|primary|secondary|top|all)?{_GENRE_WORD}(?:name)?\d*"
)


@dataclass(frozen=True)
class ItemColumns:
    """The columns of an item table, where their names do not tell. What is left out is guessed.

    Each of `tags` is a column's name, or `SYSTEM=COLUMN` to say whose tags it holds.
    """

    item: str | None = None
    system: str | None = None
    tags: Sequence[str] = ()
    group: str | None = None
    fold: str | None = None
    weight: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "tags", (self.tags,) if isinstance(self.tags, str) else tuple(self.tags))

    @property
    def names(self) -> list[str]:
        named = (
            self.item,
            self.system,
            self.group,
            self.fold,
            self.weight,
            *(tag.split("=")[-1] for tag in self.tags),
        )
        return [name for name in named if name]


GUESS = ItemColumns()


@dataclass(frozen=True)
class Layout:
    """The columns as the header spells them. With no `item`, each row is an item."""

    item: str | None
    system: str | None
    tags: TagColumns
    group: str | None
    fold: str | None
    weight: str | None = None

    @property
    def is_long(self) -> bool:
        """Whether its names say that it has a row for each tag."""
        return _is_long(self.system, self.tags)


def find_layout(header: Sequence[str], given: ItemColumns, systems: Collection[str], table: str) -> Layout:
    """Settle the columns. `systems` are the tag systems that the caller knows.

    >>> find_layout(["Title", "Track ID", "Genre"], ItemColumns(), (), "tracks.csv")
    Layout(item='Track ID', system=None, tags=(('Genre', None),), group=None, fold=None, weight=None)
    """
    tags = tuple(_named_tags(text, header, systems, table) for text in given.tags)
    taken = {column for column, _ in tags} | {find_column(header, name) for name in given.names}
    free = [column for column in header if column not in taken]

    def settle(name: str | None, usual: Sequence[str]) -> str | None:
        return need_column(header, name, table) if name else find_column(free, *usual)

    item, system = settle(given.item, ITEM_NAMES), settle(given.system, SYSTEM_NAMES)
    group, fold = settle(given.group, GROUP_NAMES), settle(given.fold, FOLD_NAMES)
    weight = settle(given.weight, WEIGHT_NAMES)
    rest = [column for column in free if column not in (item, system, group, fold, weight)]
    tags = tags or _guess_tags(rest, systems, is_long=bool(system), has_item=bool(item))
    if not tags:
        raise InputError(
            f"cannot tell which column of {table} holds the tags: name it with --tag-column "
            f"(ItemColumns.tags in Python). Its header row reads {listed(header)}",
            header,
        )
    if item is None:
        others = [column for column in free if column not in (system, fold, weight, *dict(tags))]
        if len(others) == 1 and (_is_long(system, tags) or others == [group]):
            item = others[0]
        elif system and others:
            raise InputError(
                f"cannot tell which column of {table} names the item: choose one of {listed(others)} "
                "with --item-column (ItemColumns.item in Python)",
                others,
            )
    return Layout(
        item, system, tags, group, fold, weight if given.weight or (item and len(tags) == 1) else None
    )


def _is_long(system: str | None, tags: TagColumns) -> bool:
    return bool(system) or fold_name(tags[0][0]) == "tag"


def _named_tags(
    text: str, header: Sequence[str], systems: Collection[str], table: str
) -> tuple[str, str | None]:
    system, _, name = ("", "", text) if find_column(header, text) else text.rpartition("=")
    column = need_column(header, name, table)
    return column, system or _system_of(column, systems)


def _system_of(column: str, systems: Collection[str]) -> str | None:
    """The known system that a column such as `lastfm`, `Last.fm tags` or `genre_lastfm` is named after."""
    name = fold_name(column).replace(".", "")
    for system in systems:
        own = re.escape(fold_name(system).replace(".", ""))
        if re.fullmatch(f"{own}(?:{_GENRE_WORD})?|{_GENRE_WORD}{own}", name):
            return system
    return None


def _guess_tags(
    columns: Sequence[str], systems: Collection[str], *, is_long: bool, has_item: bool
) -> TagColumns:
    if is_long and (column := find_column(columns, *TAG_NAMES)):
        return ((column, None),)
    for known in (systems, PUBLIC_SYSTEMS):
        found = {column: _system_of(column, known) for column in columns}
        if tags := tuple((c, s) for c, s in found.items() if s or _PLAIN_TAGS.fullmatch(fold_name(c))):
            return tags
    if is_long or systems or not has_item or find_column(columns, *DESCRIPTIVE_NAMES):
        return ()
    return tuple((column, column) for column in columns)
