"""`translate --items`, and the options that name an item table's columns."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from genrebridge.cli.printing import aligned, tell
from genrebridge.cli.progress import shown_progress
from genrebridge.tables.layout import ItemColumns
from genrebridge.tables.names import listed
from genrebridge.tables.writing import opened, output_format, write_rows

if TYPE_CHECKING:
    import polars as pl

    from genrebridge.bridge import Bridge
    from genrebridge.translation.assignment import AssignOptions
    from genrebridge.translation.catalogue.summary import DoubtfulTag, Summary

_MOST_NAMED = 5

_PANEL = "Columns of the item table"

ItemColumn = Annotated[
    str | None,
    typer.Option(
        "--item-column", metavar="COLUMN", help="The column that names the item.", rich_help_panel=_PANEL
    ),
]
TagColumns = Annotated[
    list[str] | None,
    typer.Option(
        "--tag-column",
        metavar="[SYSTEM=]COLUMN",
        help="A column of tags. Repeat it for several.",
        rich_help_panel=_PANEL,
    ),
]
SystemColumn = Annotated[
    str | None,
    typer.Option(
        "--system-column",
        metavar="COLUMN",
        help="The column that names each tag's system.",
        rich_help_panel=_PANEL,
    ),
]
WeightColumn = Annotated[
    str | None,
    typer.Option(
        "--weight-column",
        metavar="COLUMN",
        help="The column of each tag's weight or count.",
        rich_help_panel=_PANEL,
    ),
]
GroupColumn = Annotated[
    str | None,
    typer.Option(
        "--group-column", metavar="COLUMN", help="The column that names the artist.", rich_help_panel=_PANEL
    ),
]


def item_columns(
    item: str | None = None,
    tags: list[str] | None = None,
    system: str | None = None,
    group: str | None = None,
    *,
    weight: str | None = None,
) -> ItemColumns:
    """The values of the options above, for the readers."""
    return ItemColumns(item=item, system=system, tags=tags or (), group=group, weight=weight)


def translate_table(
    bridge: "Bridge",
    items: str,
    *,
    top: int | None,
    every: bool,
    assign: "AssignOptions | None",
    lang: str | None,
    system: str | None,
    columns: ItemColumns,
    format: str | None,
    output: Path | None,
    unmatched: Path | None,
    add_column: str | None,
    details: bool,
) -> None:
    """Write the translation of a table, and then its summary on standard error."""
    from genrebridge.translation.assignment import AssignOptions
    from genrebridge.translation.catalogue.options import CatalogueOptions
    from genrebridge.translation.catalogue.run import CatalogueRun

    select = None if every else top or assign or (10 if add_column is None else AssignOptions())
    options = CatalogueOptions(select, lang, system, columns, add_column, details)
    on_screen = output is None and sys.stdout.isatty()
    unmatched_format = output_format(unmatched)
    with nullcontext() if unmatched is None else opened(unmatched) as unmatched_file:
        with nullcontext() if on_screen else shown_progress() as progress:  # a bar would break up the rows
            run = CatalogueRun(bridge.model, items, options, progress)
            if format == "table" or (format is None and on_screen):
                _write_aligned(run.batches(), output)
            else:
                run.write(output, format)
        summary = run.summary()
        if unmatched_file:
            write_rows(("tag", "system", "items"), summary.unmatched, unmatched_file, unmatched_format)
    tell("\n".join(_summary_lines(summary, unmatched, is_numbered=add_column is None)))


def _write_aligned(batches: Iterable["pl.DataFrame"], output: Path | None) -> None:
    with opened(output) as stream:
        for number, batch in enumerate(batch for batch in batches if batch.height):
            text = aligned(batch.columns, batch.iter_rows())
            stream.write((text.partition("\n")[2] if number else text).encode())


def _summary_lines(summary: "Summary", unmatched: Path | None, *, is_numbered: bool) -> Iterator[str]:
    counts = f"{summary.translated:,} translated, {summary.no_match:,} with no match"
    untagged = f", {summary.untagged:,} with no tag" if summary.untagged else ""
    yield f"{summary.items:,} {'item' if summary.items == 1 else 'items'} read: {counts}{untagged}"
    layout, tag_columns = summary.layout, [column for column, _ in summary.layout.tags]
    if layout.item != "item" or tag_columns != ["tag"]:
        naming = f"named by {layout.item!r}" if layout.item else "numbered by row"
        yield f"tags from {listed(tag_columns)}" + (f"; items {naming}" if is_numbered else "")
    if layout.weight and is_numbered:
        yield f"weights from {layout.weight!r}"
    if summary.left_out:
        yield f"not used: the tags in {listed(summary.left_out)}, which is the target"
    if summary.unknown_systems:
        yield f"no source is named {listed(summary.unknown_systems)}: all sources were searched instead"
    if summary.answers:
        yield f"{summary.sure:,} of {summary.answers:,} answers are sure"
    if summary.doubtful:
        yield "check first: " + ", ".join(map(_doubt_text, summary.doubtful[:_MOST_NAMED]))
    if summary.unmatched:
        first = summary.unmatched[:_MOST_NAMED]
        named = ", ".join(f"{each.tag[:60]!r} ({each.items:,})" for each in first)
        where = f"see {unmatched}" if unmatched else "--unmatched FILE lists them all"
        more = len(summary.unmatched) - len(first)
        yield f"unmatched tags: {named}" + (f" and {more:,} more; {where}" if more else "")


def _doubt_text(doubt: "DoubtfulTag") -> str:
    answer = f"{doubt.target} ({doubt.confidence:.2f}; " if doubt.target else "nothing ("
    more = f" and {doubt.moves:,} built on it" if doubt.moves else ""
    return f"{doubt.tag[:60]!r} -> {answer}{doubt.items:,}{more})"
