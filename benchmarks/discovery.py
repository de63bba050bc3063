"""Discovery: the quality tables, building and searching the cal10k index, and the logistic combiners."""

import argparse
import statistics
import subprocess
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from sklearn.linear_model import LogisticRegression

from benchmarks.harness import DATA, GENREBRIDGE, print_table, run_process, seconds
from genrebridge.discovery.evaluation import evaluate_discovery
from genrebridge.discovery.evidence import Evidence
from genrebridge.discovery.index import Index
from genrebridge.discovery.stacking import stack_scores
from genrebridge.learners.combiners import COMBINERS, HierarchicalLogistic, IndependentLogistic

FOLDER = DATA / "discovery"
BY_ARTIST = {
    "documents": FOLDER / "documents.jsonl.gz",
    "listens": FOLDER / "listens.tsv",
    "features": FOLDER / "features.tsv",
}
EVIDENCE = {
    "cal10k": BY_ARTIST | {"tags": DATA / "artists" / "annotations.tsv"},
    "lastfm": BY_ARTIST,  # the artists' other tags hold this set's labels
    "emotify": {"frames": FOLDER / "emotify" / "mfcc_frames.npz"},
}
MIN_ITEMS = {"cal10k": 100, "lastfm": 20, "emotify": 1}
QUERIES = [
    "mellow delta blues",
    "dnb",
    "rock",
    "gabber",
    "sad piano ballads",
    "dreamlike soundscapes",
    "hiphop with female vocals",
    "hypnotic techno",
    "gloomy rock or pop, not piano",
    "musique relaxante",
    "грустный джаз",
    "like Radiohead but sad",
]
BANDS = ("under 20", "20 to 99", "100 or more")
SOLVERS = ("newton-cholesky", "lbfgs", "liblinear")


def inputs(name: str) -> dict[str, Path]:
    return {"items": FOLDER / name / "items.tsv", "labels": FOLDER / name / "labels.tsv"} | EVIDENCE[name]


def options(name: str) -> list[str]:
    return [f"--{option}={path}" for option, path in inputs(name).items()]


def quality() -> None:
    for name, least in MIN_ITEMS.items():
        print(f"\n### Discovery on {name}\n", flush=True)
        subprocess.run(
            [GENREBRIDGE, "discover", "evaluate", *options(name), f"--min-items={least}"], check=True
        )


def pooling(name: str) -> None:
    """The combiners on every tag, by how many items have it."""
    evidence = Evidence.read(**inputs(name))
    bands = tuple(BANDS[band] for band in np.digitize(evidence.labels.truth.sum(axis=0), [20, 100]))
    rows = evaluate_discovery(replace(evidence, labels=replace(evidence.labels, categories=bands)))
    aucs = {(row.method, row.category): f"{row.auc.mean:.3f}" for row in rows if row.table == "combiner"}
    columns = [*BANDS, "all"]
    table = [[combiner, *(aucs.get((combiner, band), "") for band in columns)] for combiner in COMBINERS]
    print_table(f"AUC on all tags of {name}, by items a tag", ["Combiner", *columns], table)


def index_speed(name: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "catalogue.index"
        build = run_process(GENREBRIDGE, "discover", "build", *options(name), "-o", path)
        search = run_process(GENREBRIDGE, "discover", "search", path, QUERIES[0], repeats=3)
        annotate = run_process(GENREBRIDGE, "discover", "annotate", path, "-o", Path(folder) / "tags.tsv")
        index, megabytes = Index.load(path), path.stat().st_size / 1e6
        loading = seconds(partial(Index.load, path))
    first = max(seconds(partial(index.search, query)) for query in QUERIES)
    later = [seconds(partial(index.search, query), repeats=21) for query in QUERIES]
    print_table(
        f"{name}: {len(index.names.items):,} items, {len(index.names.tags):,} tags, {megabytes:.0f} MB",
        ["Work", "Time", "Memory"],
        [
            *(
                [f"`discover {command}`, whole process", f"{run.seconds:.2f} s", f"{run.gigabytes:.2f} GB"]
                for command, run in (("build", build), ("annotate", annotate), ("search", search))
            ),
            ["`Index.load`", f"{loading:.2f} s", ""],
            ["Slowest first search of a loaded index", f"{first * 1e3:.1f} ms", ""],
            ["Repeated searches, median", f"{statistics.median(later) * 1e3:.2f} ms", ""],
        ],
    )


def fit_loop(solver: str, scores: np.ndarray, labels: np.ndarray, jobs: int) -> np.ndarray:
    fits = (
        delayed(LogisticRegression(solver=solver).fit)(scores[:, t], labels[:, t])
        for t in range(labels.shape[1])
    )
    return np.array([np.append(model.coef_, model.intercept_) for model in Parallel(jobs)(fits)])


def objective(weights: np.ndarray, scores: np.ndarray, labels: np.ndarray) -> float:
    logits = np.einsum("its,ts->it", scores, weights[:, :-1], dtype=np.float64) + weights[:, -1]
    return float((np.logaddexp(0, logits) - labels * logits).sum() + (weights[:, :-1] ** 2).sum() / 2)


def combiner_speed(name: str) -> None:
    """On the scores that `build` trains on. The loop runs on one core and on all; its better time counts."""
    evidence = Evidence.read(**inputs(name))
    training = evidence.training(evidence.labels.labelled)
    scores = stack_scores(evidence.sources, training, evidence.catalogue.groups, training.items[:1]).training
    labels = np.asfortranarray(training.labels)
    peers = {}
    for solver in SOLVERS:
        loss = objective(fit_loop(solver, scores, labels, -1), scores, labels)  # also starts the workers
        peers[solver] = (
            min(seconds(partial(fit_loop, solver, scores, labels, jobs)) for jobs in (1, -1)),
            loss,
        )
    fastest = min(time for time, _ in peers.values())
    rows = [
        [f"scikit-learn, {solver}", f"{time:.2f} s", "", f"{loss:,.1f}"]
        for solver, (time, loss) in peers.items()
    ]
    for model in (IndependentLogistic(), HierarchicalLogistic()):
        model.fit(scores, labels)  # loads the compiled kernel
        time = seconds(partial(model.fit, scores, labels), repeats=3)
        loss = objective(np.column_stack([model.coef_, model.intercept_]), scores, labels)
        shown = f"{loss:,.1f}" if isinstance(model, IndependentLogistic) else "(another prior)"
        rows.append([type(model).__name__, f"{time:.3f} s", f"{fastest / time:.0f} times", shown])
    title = "Logistic combiners on {:,} items, {:,} tags and {} sources".format(*scores.shape)
    print_table(title, ["Model", "Fit", "Faster than the best loop", "Objective"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", choices=EVIDENCE, default="cal10k")
    parser.add_argument("--quality", action="store_true", help="the quality tables, and not the timings")
    asked = parser.parse_args()
    if asked.quality:
        quality()
        pooling(asked.name)
    else:
        index_speed(asked.name)
        combiner_speed(asked.name)


if __name__ == "__main__":
    main()
