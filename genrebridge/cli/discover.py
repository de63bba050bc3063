"""`genrebridge discover`: build an index from evidence, annotate with it, search it, and evaluate."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from genrebridge.cli import options
from genrebridge.cli.outputs import output_option
from genrebridge.cli.printing import aligned, printable, show_rows, tell
from genrebridge.cli.progress import shown_progress
from genrebridge.files import atomic_write
from genrebridge.progress import Progress

if TYPE_CHECKING:
    from genrebridge.discovery.evaluation import Estimate, Measurement
    from genrebridge.discovery.evidence import Evidence
    from genrebridge.discovery.search.query import Term
    from genrebridge.discovery.search.results import Match

app = typer.Typer(no_args_is_help=True, help="Score a catalogue for every tag, and search it by text.")


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


Items = Annotated[
    Path, _option("TABLE", "The catalogue: item, and any of group, popularity, audio and fold.")
]
Labels = Annotated[Path, _option("TABLE", "The known tags: item, tag, and perhaps category.")]
Documents = Annotated[Path | None, _option("JSONL", "Texts: item or group, and text.")]
Listens = Annotated[Path | None, _option("TABLE", "Who plays whom: listener, and item or group.")]
Features = Annotated[Path | None, _option("TABLE", "Audio features: item or group, and columns of numbers.")]
Frames = Annotated[Path | None, _option("NPZ", "Ready audio frames, in place of the audio files.")]
Tags = Annotated[Path | None, _option("TABLE", "Tags in other systems: item or group, system and tag.")]
BridgeOption = Annotated[
    Path | None,
    typer.Option("--bridge", metavar="BRIDGE", help="Translates --tags. By default one is built."),
]
Scores = Annotated[list[str] | None, _option("NAME=TABLE", "Your own scores: item or group, tag and score.")]
Skip = Annotated[list[str] | None, _option("SOURCE", "Leave a source out, such as CB. Repeat for more.")]
MinItems = Annotated[int, typer.Option(min=1, metavar="N", help="Keep only the tags on this many items.")]
Combiner = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="min, max, sum, product, median, linear, logistic, hierarchical-linear, hierarchical-logistic "
        "or mixture.  [default: hierarchical-logistic]",
    ),
]
IndexFile = Annotated[Path, typer.Argument(metavar="INDEX", help="An index, as `discover build` saved it.")]

_METRICS = {"auc": "AUC", "map": "MAP", "r_precision": "R-Prec", "precision_at_10": "10-Prec"}
_AS_GIVEN = ("items", "labels", "documents", "listens", "features", "frames", "tags", "bridge", "min_items")


@app.command()
def build(
    context: typer.Context,
    items: Items,
    labels: Labels,
    output: Annotated[
        Path, output_option("-o", "--output", metavar="INDEX", kind="index", help="Where to save the index.")
    ],
    documents: Documents = None,
    listens: Listens = None,
    features: Features = None,
    frames: Frames = None,
    tags: Tags = None,
    bridge: BridgeOption = None,
    scores: Scores = None,
    pivot: options.Pivots = None,
    combiner: Combiner = None,
    skip: Skip = None,
    min_items: MinItems = 1,
) -> None:
    """Learn from the labelled items, and score every item for every tag."""
    from genrebridge.discovery.building import build_index

    with shown_progress() as report:
        evidence = _read_evidence(context, report)
        build_index(evidence, combiner, report).save(output)
    covered = ", ".join(f"{name} {count:,}" for name, count in evidence.coverage.items())
    tell(
        f"saved {output}: {len(evidence.catalogue):,} items ({len(evidence.labels.labelled):,} labelled), "
        f"{len(evidence.labels.tags):,} tags\nitems with evidence: {covered}"
    )


@app.command()
def annotate(
    index: IndexFile,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="Tags an item.  [default: 10]")] = None,
    every: Annotated[bool, typer.Option("--all", help="Every tag for every item.")] = False,
    format: options.FormatOption = None,
    output: options.Output = None,
) -> None:
    """List each item's best tags."""
    from genrebridge.discovery.index import Index
    from genrebridge.tables.writing import write_batches

    if top and every:
        raise typer.BadParameter("choose --top or --all")
    opened, most = Index.load(index, lazy=True), None if every else top or 10
    if format == "table" or not (format or output):
        table = opened.annotate(most)
        show_rows(table.columns, table.iter_rows(), format, output)
    else:
        write_batches(opened.annotation_batches(most), output, format)


@app.command()
def search(
    index: IndexFile,
    query: Annotated[
        list[str],
        typer.Argument(metavar="QUERY", help="Such as: sad jazz or blues, not piano"),
    ],
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many items.")] = 10,
    unlabelled: Annotated[bool, typer.Option("--unlabelled", help="Leave out the labelled items.")] = False,
    format: options.FormatOption = None,
    output: options.Output = None,
) -> None:
    """Rank the items for a text query, and say which tags and sources gave each score."""
    from genrebridge.discovery.index import Index
    from genrebridge.tables.names import listed

    opened = Index.load(index, lazy=True)
    results = opened.search(" ".join(query), top, unlabelled=unlabelled)
    header = ["item", "tag", "score", "label", "id", "iri", "artist", "title", "why"]
    rows = []
    for hit in results:
        served = list(zip(results.terms, hit.matches, strict=True))
        tag = max(served, key=lambda pair: (not pair[0].negated, pair[1].fit))[1].tag
        why = "; ".join(dict.fromkeys(_why(term, match) for term, match in served))
        rows.append([hit.item, tag, round(hit.score, 6), *opened.describe(tag), hit.artist, hit.title, why])
    if format == "table" or not (format or output):  # for people: only the columns that tell them something
        places = [header.index(name) for name in ("item", "score", "artist", "title", "why")]
        places = [place for place in places if any(row[place] is not None for row in rows)]
        header, rows = [header[place] for place in places], [[row[place] for place in places] for row in rows]
    if header:
        show_rows(header, rows, format, output)
    for term in results.terms:
        if not term.is_exact:
            tell(f"no tag is {term.text!r}: using {listed([tag for tag, _ in term.tags], 5)}")
    if results.unknown:
        tell(f"not understood: {', '.join(map(repr, results.unknown))}")


@app.command()
def evaluate(
    context: typer.Context,
    items: Items,
    labels: Labels,
    documents: Documents = None,
    listens: Listens = None,
    features: Features = None,
    frames: Frames = None,
    tags: Tags = None,
    bridge: BridgeOption = None,
    scores: Scores = None,
    pivot: options.Pivots = None,
    combiner: Combiner = None,
    skip: Skip = None,
    min_items: MinItems = 1,
    folds: Annotated[
        int | None,
        typer.Option(min=2, metavar="K", help="Draw folds by artist.  [default: the fold column, or 5]"),
    ] = None,
    format: options.FormatOption = None,
    output: options.Output = None,
) -> None:
    """Measure each source and each combiner by cross-validation, with whole artists held out."""
    from genrebridge.discovery.evaluation import evaluate_discovery
    from genrebridge.tables.writing import output_format

    if output and not format:
        output_format(output)  # an unknown suffix fails before the work
    with shown_progress() as report:
        rows = evaluate_discovery(_read_evidence(context, report), combiner, folds, report)
    if format == "table" or not (format or output):
        if output:
            with atomic_write(output) as stream:
                stream.write(_tables(rows).encode())
        else:
            print(_tables(rows), end="")
        return
    header = [
        "table",
        "category",
        "method",
        "tags",
        *(name + end for name in _METRICS for end in ("", "_error")),
    ]
    cells = (
        [r.table, r.category, r.method, r.tags, *(x for e in _estimates(r) for x in (e.mean, e.error))]
        for r in rows
    )
    show_rows(header, cells, format, output)


def _read_evidence(context: typer.Context, report: Progress) -> "Evidence":
    """From the options that `build` and `evaluate` share."""
    from genrebridge.discovery.evidence import Evidence
    from genrebridge.discovery.stacking import combiner_name
    from genrebridge.tables.streams import plain_name

    given = context.params
    combiner_name(given["combiner"])  # a wrong name fails before the work
    named = [
        (plain_name(path).stem if name is None else name, path)
        for name, path in map(options.split_name, given["scores"] or ())
    ]
    if len(dict(named)) < len(named):
        raise typer.BadParameter("give each --scores table a name of its own, as NAME=TABLE")
    evidence = Evidence.read(
        **{name: given[name] for name in _AS_GIVEN},
        scores=dict(named),
        pivot=given["pivot"],
        skip=given["skip"] or (),
        progress=report,
    )
    for note in evidence.notes:
        tell(note)
    return evidence


def _why(term: "Term", match: "Match") -> str:
    start = "not " * term.negated + (f"{term.text} {match.fit:.3f}: " if term.examples else "")
    if match.known:
        return f"{start}{match.tag} (label)"
    sources = ", ".join(f"{name} {part:+.2g}" for name, part in match.sources[:3]) or "no evidence"
    return f"{start}{match.tag} {match.score:.3f} ({sources})"


def _estimates(row: "Measurement") -> list["Estimate"]:
    return [getattr(row, name) for name in _METRICS]


def _tables(rows: list["Measurement"]) -> str:
    def cell(estimate: "Estimate") -> str:
        return f"{estimate.mean:.3f}" + ("" if math.isnan(estimate.error) else f" ± {estimate.error:.3f}")

    parts = []
    for category, table, tags in dict.fromkeys(
        (row.category, row.table, row.tags) for row in rows if row.tags
    ):
        shown = (row for row in rows if (row.category, row.table) == (category, table))
        body = aligned(
            [table, *_METRICS.values()], ([row.method, *map(cell, _estimates(row))] for row in shown)
        )
        parts.append(printable(f"By {table}, {category} tags ({tags:,})\n") + body)
    return "\n".join(parts)
