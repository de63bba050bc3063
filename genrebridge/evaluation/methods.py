"""The methods that an experiment compares. Each is arrays alone, so it can be sent to another machine."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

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
from genrebridge.model.training.fitting import Precision, learner_input
from genrebridge.numeric.arrays import Dense
from genrebridge.tables.names import listed

LEARNERS = ("levenshtein", "kb", "ml", "map", "map-no-bias-penalty", "hierarchical")

Name = tuple[str, str | None]  # the learner, and the mapping if it uses one


@dataclass(frozen=True, eq=False)
class Method(ABC):
    learns: ClassVar[bool] = True

    scored: Counts  # the positions of the target tags to score

    @abstractmethod
    def train(self, items: Rows, labels: Rows, unlabelled: "Rows | None") -> Score:
        """Learn from some items. `labels` has a column for every target tag."""


@dataclass(frozen=True, eq=False)
class Fixed(Method):
    """Pairwise weights that no data changes."""

    learns: ClassVar[bool] = False

    pairwise: Dense
    whole_item: bool

    def train(self, items: Rows, labels: Rows, unlabelled: "Rows | None") -> Score:
        rows = cold_rows(self.pairwise, self.whole_item)
        return lambda test: cold_scores(test @ rows, self.whole_item).take(self.scored, axis=1)


@dataclass(frozen=True, eq=False)
class PerTag(Method):
    """The paper's learners treat each target tag apart, so only the scored ones are fitted."""

    estimator: MaximumLikelihood | MaximumAPosteriori

    def train(self, items: Rows, labels: Rows, unlabelled: "Rows | None") -> Score:
        fitted = clone(self.estimator).fit(items, labels[:, self.scored])
        return fitted.decision_function  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Hierarchical(Method):
    """Fitted to all target tags, as `fit` does. With no items, it is the cold bridge."""

    known: learning.Corpus  # with no items

    def train(self, items: Rows, labels: Rows, unlabelled: "Rows | None") -> Score:
        pairwise, whole_item = self.known.pairwise, self.known.whole_item
        if not items.shape[0]:
            return Fixed(self.scored, pairwise, whole_item).train(items, labels, None)
        corpus = replace(self.known, items=items, labels=labels, unlabelled=unlabelled)
        learned = learning.learn("hierarchical", corpus)
        cold, rows = cold_rows(pairwise, whole_item), learned.rows(self.known.source_iris, pairwise)
        return lambda test: learned.logits(cold_scores(test @ cold, whole_item), test @ rows).take(
            self.scored, axis=1
        )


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
    if "ml" in learners:
        yield ("ml", None), PerTag(scored, MaximumLikelihood())
    for mapping, model in models.items():
        known = replace(
            learner_input(corpus, model), items=corpus.items[:0], labels=corpus.labels[:0], unlabelled=None
        )
        prior = known.pairwise.take(scored, axis=1)
        methods = {
            "kb": Fixed(scored, known.pairwise, known.whole_item),
            "map": PerTag(scored, MaximumAPosteriori(prior, precision)),
            "map-no-bias-penalty": PerTag(scored, MaximumAPosteriori(prior, precision, bias_penalty=0)),
            "hierarchical": Hierarchical(scored, known),
        }
        yield from (((name, mapping), method) for name, method in methods.items() if name in learners)


def _spelling_similarity(corpus: Corpus) -> Dense:
    sources, targets = (
        [tag.label.lower() for tag in tags] for tags in (corpus.sources, corpus.model.derivation.targets)
    )
    return np.asarray(cdist(sources, targets, scorer=Levenshtein.normalized_similarity), np.float32)
