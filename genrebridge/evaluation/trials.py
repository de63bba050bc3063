"""Running every method on every split, each distinct piece of work once."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from joblib import Parallel, delayed

from genrebridge.evaluation.measures import Measures, measure
from genrebridge.evaluation.methods import Method, Name
from genrebridge.evaluation.protocol import Split, usable_unlabelled
from genrebridge.evaluation.results import POINT, Evaluation
from genrebridge.evaluation.written import Written, measure_written
from genrebridge.learners.examples import Rows
from genrebridge.learners.metrics import Counts, defined_mean
from genrebridge.model.training.corpus import Corpus
from genrebridge.model.training.uses import SystemTag
from genrebridge.progress import Progress

Trial = tuple[Name, Split]


class _Items(NamedTuple):
    """The parts of a `Corpus` that a trial needs."""

    items: Rows
    labels: Rows
    texts: Sequence[SystemTag]
    typed: Rows


def run_trials(
    corpus: Corpus,
    methods: Mapping[Name, Method],
    splits: Sequence[Split],
    k: int,
    unlabelled: bool,
    jobs: int | None,
    progress: Progress,
) -> Evaluation:
    """The trials run through joblib, so its configuration can spread them over processes or a cluster."""

    def work(name: Name, split: Split) -> Hashable:
        return name, split.draw if methods[name].learns else split.fold

    trials = [(name, split) for name in methods for split in splits]
    distinct = {work(*trial): trial for trial in trials}
    tests = {split.fold: split.test for split in splits if unlabelled and corpus.unlabelled.shape[0]}
    spare = {fold: usable_unlabelled(corpus, test) for fold, test in tests.items()}
    data = _Items(corpus.items, corpus.labels, corpus.texts, corpus.typed)
    results = Parallel(n_jobs=jobs, return_as="generator")(
        delayed(_run)(methods[name], data, spare.get(split.fold), split, k)
        for name, split in distinct.values()
    )
    measured: dict[Hashable, Measures] = {}
    for key, measures in zip(distinct, results, strict=True):
        measured[key] = measures
        progress("evaluating", len(measured), len(distinct))
    outcomes = [(trial, measured[work(*trial)]) for trial in trials]
    scored = next(iter(methods.values())).scored
    return Evaluation(
        _trial_table(outcomes, corpus.labels[:, scored], k),
        _tag_table(outcomes, corpus, scored),
        corpus.model.derivation.settings.target,
        corpus.report,
    )


def _run(method: Method, data: _Items, unlabelled: "Rows | None", split: Split, k: int) -> Measures:
    items, labels, texts, typed = data
    score, model = method.train(items[split.train], labels[split.train], unlabelled)
    truth = labels[split.test]
    written = measure_written(model, texts, typed[split.test], truth) if model else Written()
    return measure(score, items[split.test], truth[:, method.scored], k, written)


def _trial_table(outcomes: Sequence[tuple[Trial, Measures]], truth: Rows, k: int) -> pl.DataFrame:
    splits = {split.draw: split for (_, split), _ in outcomes}
    unseen = {draw: truth[split.train].sum(axis=0) == 0 for draw, split in splits.items()}
    rows = (
        {
            **dict(zip(POINT, (*name, str(split.size)), strict=True)),
            "fold": split.fold,
            "seed": split.seed,
            "items": len(split.train),
            "macro_auc": defined_mean(measures.auc),
            "macro_ap": defined_mean(measures.ap),
            "item_ap": measures.item_ap,
            f"precision_at_{k}": measures.item_precision,
            "unseen_auc": defined_mean(measures.auc[unseen[split.draw]]),
            "unseen_tags": int(unseen[split.draw].sum()),
            **measures.written._asdict(),
        }
        for (name, split), measures in outcomes
    )
    return pl.DataFrame(rows, schema_overrides={"mapping": pl.String}).fill_nan(None)


def _tag_table(outcomes: Sequence[tuple[Trial, Measures]], corpus: Corpus, scored: Counts) -> pl.DataFrame:
    points: dict[tuple[str | None, ...], list[Measures]] = defaultdict(list)
    for (name, split), measures in outcomes:
        points[(*name, str(split.size))].append(measures)
    tags = {
        "tag": [corpus.model.derivation.targets[position].name for position in scored],
        "tag_items": np.bincount(corpus.labels.indices)[scored],
    }
    frames = (
        pl.DataFrame(
            {
                **dict(zip(POINT, point, strict=True)),
                **tags,
                "auc": np.ma.masked_invalid([each.auc for each in runs]).mean(axis=0).filled(np.nan),
                "ap": np.ma.masked_invalid([each.ap for each in runs]).mean(axis=0).filled(np.nan),
            },
            schema_overrides={"mapping": pl.String},
        )
        for point, runs in points.items()
    )
    return pl.concat(frames).fill_nan(None)
