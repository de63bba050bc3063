"""`genrebridge translate`."""

from pathlib import Path
from typing import Annotated

import typer

from genrebridge.cli import catalogue, options
from genrebridge.cli.outputs import output_option
from genrebridge.cli.printing import show_rows, tell

_ASSIGN = "With --assign: "


def translate(
    tags: Annotated[list[str] | None, typer.Argument(metavar="TAG", help="The tags of one item.")] = None,
    items: Annotated[
        str | None,
        typer.Option(metavar="TABLE", help="A table of items and their tags, or - for standard input."),
    ] = None,
    target: options.Target = None,
    sources: options.Sources = None,
    pivots: options.Pivots = None,
    mapping: options.MappingOption = None,
    encoder: options.EncoderOption = None,
    bridge: options.BridgeOption = None,
    system: options.System = None,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Tags for each item.  [default: 10]")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Score every target tag.")] = False,
    assign: Annotated[bool, typer.Option("--assign", help="Give the set of tags to write.")] = False,
    threshold: Annotated[
        float | None, typer.Option(min=0, help=_ASSIGN + "the least score to write.")
    ] = None,
    max_tags: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=_ASSIGN + "at most this many.")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=_ASSIGN + "climb to this level; 1 is the top.")
    ] = None,
    ancestors: Annotated[
        bool, typer.Option("--ancestors", help=_ASSIGN + "add each tag's ancestors.")
    ] = False,
    fallback: Annotated[
        str | None, typer.Option(metavar="TAG", help=_ASSIGN + "for items with no match.")
    ] = None,
    min_confidence: options.MinConfidence = None,
    decisions: options.Decisions = None,
    lang: Annotated[str | None, typer.Option(metavar="CODE", help="The language of the labels.")] = None,
    format: options.FormatOption = None,
    output: options.Output = None,
    unmatched: Annotated[
        Path | None, output_option("--unmatched", help="With --items: list every unmatched tag here.")
    ] = None,
    add_column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="With --items: give the table back, with the translation in this column."
        ),
    ] = None,
    details: Annotated[
        bool, typer.Option("--details", help="With --add-column: add NAME_confidence and NAME_how.")
    ] = False,
    item_column: catalogue.ItemColumn = None,
    tag_columns: catalogue.TagColumns = None,
    system_column: catalogue.SystemColumn = None,
    weight_column: catalogue.WeightColumn = None,
) -> None:
    """Translate one item's tags, or a table of items, into a target vocabulary."""
    from dataclasses import asdict

    from genrebridge.translation.assignment import AssignOptions

    choices = AssignOptions(threshold, max_tags, depth, ancestors, fallback, min_confidence)
    assign = assign or choices != AssignOptions()
    if bool(tags) == (items is not None):
        raise typer.BadParameter("give either tags or --items TABLE")
    if (top is not None) + every + assign > 1:
        raise typer.BadParameter("choose one of --top, --all and --assign")
    if tags and (unmatched or add_column or item_column or tag_columns or system_column or weight_column):
        raise typer.BadParameter("--unmatched, --add-column and the column options go with --items")
    opened = options.open_bridge(bridge, target, sources, pivots, mapping, encoder)
    for file in decisions or ():
        opened = opened.with_decisions(file)
    if items is not None:
        catalogue.translate_table(
            opened,
            items,
            top=top,
            every=every,
            assign=choices if assign else None,
            lang=lang,
            system=system,
            columns=catalogue.item_columns(item_column, tag_columns, system_column, weight=weight_column),
            format=format and format.value,
            output=output,
            unmatched=unmatched,
            add_column=add_column,
            details=details,
        )
        return
    tags = tags or []
    if assign:
        results = opened.assign(tags, **asdict(choices), lang=lang, system=system)
    else:
        results = opened.translate(tags, None if every else top or 10, lang=lang, system=system)
    names = ("tag", "score", "label", "id", "iri", *(("confidence", "how") if assign else ()))
    rows = [
        (each.tag, round(each.score, 6), *each[2:], round(each.confidence or 0, 3), each.how)[: len(names)]
        for each in results
    ]
    if rows or format not in (None, "table") or output:
        show_rows(names, rows, format, output)
    if missing := opened.unmatched(tags, system=system, min_confidence=min_confidence):
        tell(f"no match for {', '.join(map(repr, missing))}")
    elif assign and not results:
        tell("no target tag is strong enough to assign; without --assign you see the weaker ones")
