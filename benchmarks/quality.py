"""Translation quality on the `artists` corpus: each system in turn is the target of the other two.

With no options it runs the whole protocol and redraws the picture in the docs.
"""

import argparse
import sys
import time
from dataclasses import replace
from pathlib import Path

import polars as pl

from benchmarks.harness import DATA, SHARED_PIVOT, print_table
from benchmarks.matrices import SYSTEMS
from genrebridge.cli.fit import parse_precision
from genrebridge.evaluation.experiment import evaluate
from genrebridge.evaluation.methods import LEARNERS
from genrebridge.evaluation.plot import plot_curves
from genrebridge.evaluation.results import POINT
from genrebridge.ontology.settings import MAPPINGS

FOLDER = DATA / "artists"
PICTURE = Path(__file__).parents[1] / "docs" / "learning-curves.png"
HELD_OUT = ("2", "3")  # the other folds chose the constants
# Unless learners are named: the paper's methods on its mapping, and our defaults on ours.
USUAL_LEARNERS = {
    "paper": ("levenshtein", "ml", "kb", "map", "map-no-bias-penalty"),
    "diffusion": ("kb", "hierarchical"),
}
METRICS = {
    "macro_auc": "Macro AUC",
    "macro_ap": "Macro AP",
    "item_ap": "Item AP",
    "precision_at_5": "Precision at 5",
    "unseen_auc": "Macro AUC of tags unseen in training",
}


def main() -> None:
    options = _options()
    summaries, unseen, runs = {}, [], []
    for target in options.targets:
        parts = []
        for mapping in options.mappings:
            start = time.perf_counter()
            result = evaluate(
                FOLDER / "annotations.tsv",
                {system: FOLDER / f"{system}.txt" for system in SYSTEMS if system != target},
                {target: FOLDER / f"{target}.txt"},
                pivot=[
                    file
                    for name in options.pivot
                    for file in (SHARED_PIVOT if name == "wikipedia" else [name])
                ],
                mappings=[mapping],
                encoder=options.encoder,
                learners=options.learners or USUAL_LEARNERS[mapping],
                precision=options.precision,
                sizes=options.sizes,
                seeds=options.seeds,
                unlabelled=options.unlabelled,
                jobs=options.jobs,
            )
            parts.append(result.summary)
            unseen.append(replace(result, trials=_of_folds(result.trials, HELD_OUT)).summary)
            took = f"{time.perf_counter() - start:.0f}"
            runs.append([target, mapping, f"{result.corpus.items:,}", result.tags["tag"].n_unique(), took])
            print(f"{target}, {mapping}: {took} s", file=sys.stderr)
        summaries[target] = pl.concat(parts).unique(POINT, keep="first", maintain_order=True)

    print(f"Pivot: {', '.join(options.pivot)}. Seeds: {', '.join(map(str, options.seeds))}.")
    mean = pl.concat(summaries.values()).group_by(POINT, maintain_order=True).agg(pl.mean(*METRICS))
    for metric, title in METRICS.items():
        _print_curves(f"{title}, mean of {', '.join(summaries)}", mean, metric)
    mean = pl.concat(unseen).group_by(POINT, maintain_order=True).agg(pl.mean(*METRICS))
    for metric in ("macro_auc", "item_ap"):
        _print_curves(f"{METRICS[metric]}, folds {' and '.join(HELD_OUT)} alone", mean, metric)
    for target, summary in summaries.items() if len(summaries) > 1 else ():
        _print_curves(f"Macro AUC, {target}", summary, "macro_auc")
    print_table("Runs", ["Target", "Mapping", "Items", "Tags scored", "Seconds"], runs)
    if options.plot:
        titled = {f"To {target}": summary for target, summary in summaries.items()}
        plot_curves(titled, options.plot, ["macro_auc", "item_ap", "unseen_auc"])


def _of_folds(trials: pl.DataFrame, folds: tuple[str, ...]) -> pl.DataFrame:
    return trials.filter(pl.col("fold").cast(pl.String).is_in(folds))


def _print_curves(title: str, summary: pl.DataFrame, metric: str) -> None:
    wide = summary.pivot("size", index=["learner", "mapping"], values=metric)
    rows = (
        [learner, mapping or "", *("" if value is None else f"{value:.3f}" for value in values)]
        for learner, mapping, *values in wide.rows()
    )
    print_table(title, ["Learner", "Mapping", *wide.columns[2:]], rows)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--targets", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument(
        "--pivot",
        nargs="+",
        default=["wikipedia"],
        help="wikipedia (the 2015 and 2026 graphs), core, or files",
    )
    parser.add_argument("--mappings", nargs="+", choices=MAPPINGS, default=list(USUAL_LEARNERS))
    parser.add_argument("--learners", nargs="+", choices=LEARNERS)
    parser.add_argument("--precision", type=parse_precision, default="paper")
    parser.add_argument("--encoder")
    parser.add_argument("--sizes", default="0,16,64,256,1024,all")
    parser.add_argument("--seeds", nargs="+", type=int, default=range(5))
    parser.add_argument("--unlabelled", action="store_true", help="beyond the protocol: see `evaluate`")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--plot", type=Path, default=None if sys.argv[1:] else PICTURE)
    return parser.parse_args()


if __name__ == "__main__":
    main()
