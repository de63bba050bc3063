"""The methods that an experiment compares. Each can be sent to another machine."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import ClassVar, NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from sklearn.base import clone

from genrebridge.errors import InputError
from genrebridge.evaluation.measures import Score
from genrebridge.learners.estimators import MaximumAPosteriori, MaximumLikelihood
from genrebridge.learners.examples import Rows
from genrebridge.learners.metrics import Counts
from genrebridge.model import learning
from genrebridge.model.cold import cold_rows, cold_scores
from genrebridge.model.model import Model
from genrebridge.model.training.corpus import Corpus
from genrebridge.model.training.fitting import Precision, fitted_model, learner_input
from genrebridge.numeric.arrays import Dense
from genrebridge.tables.names import listed

LEARNERS = ("levenshtein", "kb", "ml", "map", "map-no-bias-penalty", "hierarchical")

Name = tuple[str, str | None]  # the learner, and the mapping if it uses one


class Trained(NamedTuple):
    score: Score
    model: Model | None  # the bridge that has these scores, if there can be one


@dataclass(frozen=True, eq=False)
class Method(ABC):
    learns: ClassVar[bool] = True

    scored: Counts  # the positions of the target tags to score

    @abstractmethod
    def train(self, items: Rows, labels: Rows, unlabelled: "Rows | None") -> Trained:
        """Learn from some items. `labels` has a column for every target tag."""


@dataclass(frozen=True, eq=False)
class Fixed(Method):
    """Pairwise weights that no data changes."""

    learns: ClassVar[bool] = False

    pairwise: Dense
    whole_item: bool
    model: Model | None = None

    def train(self, items: Rows, labels: Rows, unlabelled: "Rows | None") -> Trained:
        rows = cold_rows(self.pairwise, self.whole_item)
        return Trained(
            lambda test: cold_scores(test @ rows, self.whole_item).take(self.scored, axis=1), self.model
        )


@dataclass(frozen=True, eq=False)
class PerTag(Method):
    """The paper's learners treat each target tag apart, so only the scored ones are fitted."""

    estimator: MaximumLikelihood | MaximumAPosteriori
    known: learning.Corpus  # with no items
    model: Model

    def train(self, items: Rows, labels: Rows, unlabelled: "Rows | None") -> Trained:
        fitted = clone(self.estimator).fit(items, labels[:, self.scored])
        if not items.shape[0]:
            return Trained(fitted.decision_function, None)
        whole = replace(self.known, items=items, labels=labels)
        part = replace(
            whole,
            labels=labels[:, self.scored],
            pairwise=whole.pairwise.take(self.scored, axis=1),
            target_iris=[whole.target_iris[at] for at in self.scored.tolist()],
        )
        learned = learning.as_learned(fitted, part).for_targets(whole.target_iris)
        return Trained(fitted.decision_function, fitted_model(self.model, learned, whole))


@dataclass(frozen=True, eq=False)
class Hierarchical(Method):
    """Fitted to all target tags, as `fit` does. With no items, it is the cold bridge."""

    known: learning.Corpus  # with no items
    model: Model

    def train(self, items: Rows, labels: Rows, unlabelled: "Rows | None") -> Trained:
        pairwise, whole_item = self.known.pairwise, self.known.whole_item
        if not items.shape[0]:
            return Fixed(self.scored, pairwise, whole_item, self.model).train(items, labels, None)
        corpus = replace(self.known, items=items, labels=labels, unlabelled=unlabelled)
        learned = learning.learn("hierarchical", corpus)
        cold, rows = cold_rows(pairwise, whole_item), learned.rows(self.known.source_iris, pairwise)

        def score(test: Rows) -> Dense:
            return learned.logits(cold_scores(test @ cold, whole_item), test @ rows).take(self.scored, axis=1)

        return Trained(score, fitted_model(self.model, learned, corpus))


def check_learners(learners: Sequence[str]) -> None:
    if not learners or not set(learners) <= set(LEARNERS):
        unknown = [name for name in learners if name not in LEARNERS]
        raise InputError(f"the learners are {', '.join(LEARNERS)}; not {listed(unknown) or 'none'}", unknown)


def make_methods(
    learners: Sequence[str], corpus: Corpus, models: Mapping[str, Model], scored: Counts, precision: Precision
) -> Iterator[tuple[Name, Method]]:
    """Each of `learners`: once if it needs no graph, and otherwise for each of the named models."""
    if "levenshtein" in learners:
        yield ("levenshtein", None), Fixed(scored, _spelling_similarity(corpus), whole_item=False)

    remembering = cache(Model.remembering_rows)  # each trial assigns the same tags again

    @cache
    def known_by(model: Model) -> learning.Corpus:
        arrays = learner_input(corpus, model)
        return replace(arrays, items=corpus.items[:0], labels=corpus.labels[:0], unlabelled=None)

    if "ml" in learners:
        model = remembering(corpus.model)
        yield ("ml", None), PerTag(scored, MaximumLikelihood(), known_by(model), model)
    for mapping, model in zip(models, map(remembering, models.values()), strict=True):
        known = known_by(model)
        prior = known.pairwise.take(scored, axis=1)
        unpenalised = MaximumAPosteriori(prior, precision, bias_penalty=0)
        methods = {
            "kb": Fixed(scored, known.pairwise, known.whole_item, model),
            "map": PerTag(scored, MaximumAPosteriori(prior, precision), known, model),
            "map-no-bias-penalty": PerTag(scored, unpenalised, known, model),
            "hierarchical": Hierarchical(scored, known, model),
        }
        yield from (((name, mapping), method) for name, method in methods.items() if name in learners)


def _spelling_similarity(corpus: Corpus) -> Dense:
    sources, targets = (
        [tag.label.lower() for tag in tags] for tags in (corpus.sources, corpus.model.derivation.targets)
    )
    return np.asarray(cdist(sources, targets, scorer=Levenshtein.normalized_similarity), np.float32)
