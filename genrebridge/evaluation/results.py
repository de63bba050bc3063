"""An experiment's figures, as data frames."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from genrebridge.evaluation.plot import drawable, plot_curves
from genrebridge.files import PathLike
from genrebridge.model.training.report import CorpusReport

POINT = ("learner", "mapping", "size")


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`trials` has a row for each method, size, fold and seed. `tags`, for each method, size and tag."""

    trials: pl.DataFrame
    tags: pl.DataFrame
    target: str
    corpus: CorpusReport

    @property
    def summary(self) -> pl.DataFrame:
        """For each method and size, the mean over folds of the mean over seeds, and the folds' deviation."""
        metrics = [name for name in self.trials.columns if name not in (*POINT, "fold", "seed", "items")]
        by_fold = self.trials.group_by(*POINT, "fold", maintain_order=True).agg(pl.mean("items", *metrics))
        columns = [pl.mean("items").round().cast(pl.Int64)]
        for name in metrics:
            columns.append(pl.mean(name))
            if name != "unseen_tags":
                columns.append(pl.col(name).std().alias(f"{name}_sd"))
        return by_fold.group_by(POINT, maintain_order=True).agg(columns)

    def plot(self, path: PathLike, metrics: Sequence[str] = ("macro_auc", "item_ap", "unseen_auc")) -> None:
        """Draw the learning curves as PNG, SVG or PDF. Bands are one deviation over folds."""
        summary = self.summary
        defined = [name for name in metrics if summary.filter(drawable(name)).height]
        plot_curves({f"Translation to {self.target}": summary}, path, defined or metrics)
