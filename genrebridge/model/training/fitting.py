"""Fitting a model to annotations."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from genrebridge.errors import InputError
from genrebridge.model import learning
from genrebridge.model.cooccurrence import Cooccurrence
from genrebridge.model.learned import Learned
from genrebridge.model.model import Model
from genrebridge.model.training.corpus import Corpus, heavy_enough, make_corpus
from genrebridge.model.training.report import CorpusReport
from genrebridge.progress import Progress, no_progress
from genrebridge.tables.items import GUESS, Annotations, ItemColumns, read_annotations

Precision = float | Literal["paper", "cv"]

LEARNERS = ("hierarchical", "map", "ml")


@dataclass(frozen=True)
class Fitted:
    model: Model
    report: CorpusReport


def fit_model(
    model: Model,
    annotations: Annotations,
    learner: str = LEARNERS[0],
    *,
    precision: Precision | None = None,
    columns: ItemColumns = GUESS,
    progress: Progress = no_progress,
) -> Fitted:
    """Learn from tables of items, in place of any earlier learning. `precision` is for the `map` learner."""
    if learner not in LEARNERS:
        raise InputError(f"unknown learner '{learner}': choose from {', '.join(LEARNERS)}", [learner])
    if precision is not None and learner != "map":
        raise InputError(f"a precision is for the learner 'map', not '{learner}'", [precision])
    progress("reading annotations", 0, 1)
    systems = model.derivation.settings.systems
    corpus = make_corpus(model, read_annotations(annotations, columns=columns, systems=systems))
    arrays = learner_input(corpus, corpus.model)
    learned = learning.learn(
        learner,
        arrays,
        precision="paper" if precision is None else precision,
        progress=partial(progress, "fitting"),
    )
    return Fitted(fitted_model(corpus.model, learned, arrays), corpus.report)


def fitted_model(model: Model, learned: Learned, corpus: learning.Corpus) -> Model:
    """The model with what was learned from the corpus, and with the corpus's counts."""
    items = heavy_enough(corpus.items, model)
    counts = Cooccurrence.count(corpus.source_iris, corpus.target_iris, items, corpus.labels)
    return model.with_learning(learned, counts)


def learner_input(corpus: Corpus, model: Model) -> learning.Corpus:
    """The corpus's matrices, with the prior of a model that has the same tags."""
    return learning.Corpus(
        items=corpus.items,
        labels=corpus.labels,
        pairwise=model.scorer.pairwise(model.anchored(corpus.sources)),
        whole_item=model.prior.whole_item,
        source_iris=[tag.iri for tag in corpus.sources],
        target_iris=list(model.derivation.target_index),
        unlabelled=corpus.unlabelled if corpus.unlabelled.shape[0] else None,
    )
