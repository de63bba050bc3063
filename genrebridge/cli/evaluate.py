"""`genrebridge evaluate`."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from genrebridge.cli import catalogue, options
from genrebridge.cli.fit import PrecisionOption, Tables, parse_precision
from genrebridge.cli.outputs import output_option
from genrebridge.cli.printing import show_rows, tell
from genrebridge.cli.progress import shown_progress
from genrebridge.errors import InputError
from genrebridge.extras import needs_extra

if TYPE_CHECKING:
    import polars as pl


class Learner(StrEnum):
    levenshtein = "levenshtein"
    kb = "kb"
    ml = "ml"
    map = "map"
    map_no_bias_penalty = "map-no-bias-penalty"
    hierarchical = "hierarchical"


_SYSTEM = "NAME[=VOCAB]"


def evaluate(
    tables: Tables,
    sources: Annotated[
        list[str] | None,
        typer.Option("--from", metavar=_SYSTEM, help="A source system. Repeat for more."),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option("--to", metavar=_SYSTEM, help="The target system. VOCAB defaults to the table's tags."),
    ] = None,
    bridge: options.BridgeOption = None,
    pivots: options.Pivots = None,
    mappings: Annotated[
        list[options.Mapping] | None,
        typer.Option("--mapping", metavar="diffusion|paper", help="Repeat to compare.  [default: diffusion]"),
    ] = None,
    encoder: options.EncoderOption = None,
    learners: Annotated[
        list[Learner] | None,
        typer.Option(
            "--learner", metavar="NAME", help=f"{', '.join(Learner)}. Repeat to compare.  [default: all]"
        ),
    ] = None,
    precision: PrecisionOption = None,
    sizes: Annotated[
        str | None,
        typer.Option(
            metavar="0,64,all",
            help="Training items: counts, shares such as 2^-12, all, or paper for 2^-13 to all.  "
            "[default: 0,16,64,256,...,all]",
        ),
    ] = None,
    folds: Annotated[
        int | None, typer.Option(min=2, help="Make this many folds.  [default: the fold column, or 4]")
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, help="Training draws for each fold and size.")] = 1,
    min_items: Annotated[int, typer.Option(min=1, help="Score target tags on this many items or more.")] = 16,
    k: Annotated[int, typer.Option("-k", "--k", min=1, help="The k of precision at k.")] = 5,
    unlabelled: Annotated[
        bool,
        typer.Option("--unlabelled", help="Let `hierarchical` see items with no target tag, as `fit` does."),
    ] = False,
    artists: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Each item's artist, to keep in one fold.")
    ] = None,
    plot: Annotated[
        Path | None, output_option("--plot", help="Draw the learning curves: .png, .svg or .pdf.")
    ] = None,
    per_tag: Annotated[Path | None, output_option("--per-tag", help="Write each tag's AUC and AP.")] = None,
    format: options.FormatOption = None,
    output: options.Output = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="Processes to run trials in.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the trials on this Dask cluster.")
    ] = None,
    item_column: catalogue.ItemColumn = None,
    tag_columns: catalogue.TagColumns = None,
    system_column: catalogue.SystemColumn = None,
    weight_column: catalogue.WeightColumn = None,
    group_column: catalogue.GroupColumn = None,
) -> None:
    """Cross-validate translation methods on annotated items, at several amounts of training data."""
    if bool(bridge) == bool(sources or target) or bool(sources) != bool(target):
        raise typer.BadParameter("give --from and --to, or a saved bridge with --bridge")
    strength = parse_precision(precision)
    _check_outputs(plot, per_tag, output, format)

    from genrebridge.bridge import Bridge
    from genrebridge.evaluation import experiment

    with _cluster(scheduler), shown_progress() as progress:
        result = experiment.evaluate(
            [options.split_name(table) for table in tables],
            _systems(sources or []),
            _systems([target] if target else []),
            bridge=Bridge.load(bridge) if bridge else None,
            pivot=pivots,
            mappings=[mapping.value for mapping in mappings or ()],
            encoder=encoder,
            learners=[learner.value for learner in learners or Learner],
            precision=strength or "paper",
            sizes=sizes,
            folds=folds,
            seeds=range(seeds),
            min_items=min_items,
            k=k,
            unlabelled=unlabelled,
            artists=artists,
            columns=catalogue.item_columns(
                item_column, tag_columns, system_column, group_column, weight=weight_column
            ),
            jobs=jobs,
            progress=progress,
        )
    counts = (
        f"target tags scored: {result.tags['tag'].n_unique():,}; folds: {result.trials['fold'].n_unique()}"
    )
    tell("\n".join([*result.corpus.lines(), counts]))
    for_people = format == options.Format.table or not (format or output)
    summary = _with_spreads(result.summary) if for_people else result.summary
    show_rows(summary.columns, summary.rows(), format, output)
    if per_tag:
        show_rows(result.tags.columns, result.tags.rows(), None, per_tag)
    if plot:
        result.plot(plot)


def _systems(values: list[str]) -> dict[str, str | None]:
    """`NAME`, `NAME=VOCAB`, or a vocabulary file whose stem is the name."""
    from genrebridge.ontology.vocabulary import default_name

    systems: dict[str, str | None] = {}
    for value in values:
        name, vocabulary = options.split_name(value)
        if name is None and Path(value).suffix and Path(value).is_file():
            name = default_name(value, value)
        if (name or value) in systems:
            raise typer.BadParameter(f"--from names '{name or value}' twice")
        systems[name or value] = vocabulary if name else None
    return systems


def _check_outputs(plot: Path | None, per_tag: Path | None, output: Path | None, format: str | None) -> None:
    """A wrong suffix should not cost a whole experiment."""
    from genrebridge.evaluation.plot import check_plot
    from genrebridge.tables.writing import output_format

    if plot:
        check_plot(plot)
    if per_tag:
        output_format(per_tag, None)
    if output and format != options.Format.table:
        output_format(output, format)


@contextmanager
def _cluster(address: str | None) -> Iterator[None]:
    if address is None:
        yield
        return
    with needs_extra("dask", "Running on a cluster"):
        from distributed import Client
    from joblib import parallel_config

    try:
        client = Client(address)  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise InputError(f"'{address}' is not a Dask scheduler's address: {error}", [address]) from error
    with client, parallel_config(backend="dask"):
        yield


def _with_spreads(summary: "pl.DataFrame") -> "pl.DataFrame":
    """Each metric and its deviation in one cell."""
    import polars as pl

    def cell(mean: float | None, spread: float | None) -> str | None:
        return None if mean is None else f"{mean:.3f}" + ("" if spread is None else f" ±{spread:.3f}")

    metrics = [name for name in summary.columns if f"{name}_sd" in summary.columns]
    cells = (pl.Series(name, list(map(cell, summary[name], summary[f"{name}_sd"]))) for name in metrics)
    rounded = pl.col("unseen_tags").round(2).cast(pl.String).str.strip_suffix(".0")
    return summary.with_columns(*cells, rounded).drop(f"{name}_sd" for name in metrics)
