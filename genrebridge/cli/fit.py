"""`genrebridge fit`."""

from contextlib import suppress
from enum import StrEnum
from math import inf
from typing import TYPE_CHECKING, Annotated

import typer

from genrebridge.cli import catalogue, options
from genrebridge.cli.printing import tell
from genrebridge.cli.progress import shown_progress

if TYPE_CHECKING:
    from genrebridge.model.training.fitting import Precision


class Learner(StrEnum):
    hierarchical = "hierarchical"
    map = "map"
    ml = "ml"


Tables = Annotated[
    list[str],
    typer.Argument(
        metavar="[NAME=]TABLE",
        help="Items with their tags. NAME is the tags' system, for a table that does not name it.",
    ),
]
PrecisionOption = Annotated[
    str | None,
    typer.Option(
        metavar="NUMBER|cv|paper",
        help="How firmly `map` holds to the prior; `cv` searches for it.  [default: paper]",
    ),
]


def fit(
    bridge: options.BridgeFile,
    tables: Tables,
    output: options.BridgeOutput,
    learner: Annotated[Learner, typer.Option(help="How to learn.")] = Learner.hierarchical,
    precision: PrecisionOption = None,
    item_column: catalogue.ItemColumn = None,
    tag_columns: catalogue.TagColumns = None,
    system_column: catalogue.SystemColumn = None,
    weight_column: catalogue.WeightColumn = None,
) -> None:
    """Learn from items that are tagged in both a source and the target, in place of any earlier learning."""
    from genrebridge.model.storage import load_model, save_model
    from genrebridge.model.training.fitting import fit_model

    strength = parse_precision(precision)
    if strength is not None and learner != Learner.map:
        raise typer.BadParameter("--precision needs --learner map")
    with shown_progress() as progress:
        fitted = fit_model(
            load_model(bridge),
            [options.split_name(table) for table in tables],
            learner.value,
            precision=strength,
            columns=catalogue.item_columns(item_column, tag_columns, system_column, weight=weight_column),
            progress=progress,
        )
    save_model(fitted.model, output)
    tell("\n".join([*fitted.report.lines(), f"saved {output}"]))


def parse_precision(text: str | None) -> "Precision | None":
    if text is None:
        return None
    if text in ("cv", "paper"):
        return "cv" if text == "cv" else "paper"
    with suppress(ValueError):
        if 0 < float(text) < inf:
            return float(text)
    raise typer.BadParameter(f"--precision is a positive number, cv or paper; not {text!r}")
