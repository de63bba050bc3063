"""Search itself: queries of two labels, on held-out artists, beside the mean of terms and BM25."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import bm25s
import numpy as np
import Stemmer
from sklearn.metrics import ndcg_score

from benchmarks.discovery import MIN_ITEMS, inputs
from benchmarks.harness import print_table
from genrebridge.discovery.building import build_index
from genrebridge.discovery.evidence import Evidence
from genrebridge.discovery.index import Index
from genrebridge.discovery.inputs.tables import read_documents
from genrebridge.learners.metrics import rank_items

QUERIES_A_FOLD = 200
LEAST_RELEVANT = 5  # held-out items that have both labels
TOP = 10
_LEAD = "Our lead over the mean, query by query"


class Documents:
    """BM25 over each item's documents, with English stems and stop words."""

    def __init__(self, evidence: Evidence, name: str) -> None:
        units, texts = read_documents(inputs(name)["documents"], evidence.catalogue)
        rows = np.split(units.rows.indices, units.rows.indptr[1:-1])
        self._unit_of_item, self._engine = units.of_item, bm25s.BM25()
        self._engine.index(self._words([" ".join(texts.gather(each)) for each in rows]), show_progress=False)

    def scores(self, query: str) -> np.ndarray:
        words = self._words([query])[0]
        scores = self._engine.get_scores(words) if words else np.zeros(self._unit_of_item.max() + 1)
        return np.where(self._unit_of_item >= 0, scores[self._unit_of_item], 0)

    @staticmethod
    def _words(texts: list[str]) -> list[list[str]]:
        return bm25s.tokenize(texts, stemmer=Stemmer.Stemmer("en"), return_ids=False, show_progress=False)


def folds(evidence: Evidence) -> Iterator[tuple[Index, np.ndarray]]:
    """For each fold, an index that has seen none of its labels, and its items."""
    labels = evidence.labels
    fold_of = evidence.catalogue.column("fold").to_numpy()[labels.labelled]
    for fold in np.unique(fold_of):
        held, truth = labels.labelled[fold_of == fold], labels.truth.copy()
        truth[held] = False
        seen = replace(labels, truth=truth, labelled=labels.labelled[fold_of != fold])
        yield build_index(replace(evidence, labels=seen)), held


def label_pairs(truth: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    together = truth.T.astype(np.float32) @ truth
    pairs = np.argwhere(np.triu(together >= LEAST_RELEVANT, 1))
    return rng.permuted(rng.permutation(pairs)[:QUERIES_A_FOLD], axis=1)


def searched(index: Index, query: str, held: np.ndarray) -> np.ndarray:
    """The scores of the first hits, and 0 for the other items. Items that no one labelled cannot be judged."""
    unjudged = len(index.names.items) - len(index.tables.labelled) - len(held)
    scores = {hit.item: hit.score for hit in index.search(query, 5 * TOP + unjudged, unlabelled=True)}
    return np.array([scores.get(index.names.items[item], 0) for item in held])


def measure(name: str) -> None:
    evidence = Evidence.read(**inputs(name), min_items=MIN_ITEMS[name])
    documents, tags, rng = Documents(evidence, name), evidence.labels.tags, np.random.default_rng(0)
    figures = defaultdict(list)
    for index, held in folds(evidence):
        truth, chances = evidence.labels.truth[held], index.tables.of_items(held)
        pairs = label_pairs(truth, rng)
        queries = [f"{tags[first]} {tags[second]}" for first, second in pairs]
        relevant = truth.T[pairs].all(axis=1)
        for method, scores in {
            "`discover search`": np.array([searched(index, query, held) for query in queries]),
            "Mean of the two labels' scores": chances[pairs].mean(axis=1),
            "BM25 on the documents": np.array([documents.scores(query)[held] for query in queries]),
            "Random": rng.random(relevant.shape),
        }.items():
            precisions = rank_items(relevant.T, scores.T).precision_at(TOP)
            gains = [ndcg_score([true], [row], k=TOP) for true, row in zip(relevant, scores, strict=True)]
            figures[method] += zip(precisions, gains, strict=True)
    ours, means, *_ = map(np.array, figures.values())
    rows = [
        [method, *(f"{each.mean():.3f} ± {each.std() / np.sqrt(len(each)):.3f}" for each in values.T)]
        for method, values in (*((m, np.array(v)) for m, v in figures.items()), (_LEAD, ours - means))
    ]
    print_table(f"{name}: {len(ours):,} queries", ["Method", "10-Prec", "nDCG@10"], rows)


if __name__ == "__main__":
    for name in sys.argv[1:] or ("cal10k", "lastfm"):
        measure(name)
