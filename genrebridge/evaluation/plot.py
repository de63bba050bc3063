"""Learning curves as a picture."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from genrebridge.errors import InputError
from genrebridge.extras import needs_extra
from genrebridge.files import PathLike, atomic_write

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_FORMATS = (".png", ".svg", ".pdf")
_TITLES = {
    "macro_auc": "Macro AUC",
    "macro_ap": "Macro AP",
    "item_ap": "Item AP",
    "top_1": "Top-1 accuracy",
    "f1": "F1 of the assigned tags",
    "unseen_auc": "Macro AUC, tags unseen in training",
}
_COLOURS = {  # Okabe and Ito's, which colour-blind readers can tell apart
    "levenshtein": "#999999",
    "kb": "#000000",
    "ml": "#E69F00",
    "map": "#0072B2",
    "map-no-bias-penalty": "#56B4E9",
    "hierarchical": "#D55E00",
}
_FIXED = ("levenshtein", "kb")
_FEWEST_UNSEEN_TAGS = 5
_LINES = ("-", "--", ":", "-.")


def check_plot(path: PathLike) -> "type[Figure]":
    """Fail now, not after the experiment, if the picture could not be drawn."""
    if Path(path).suffix.lower() not in _FORMATS:
        raise InputError(f"cannot draw {path}: its suffix must be one of {', '.join(_FORMATS)}", [path])
    with needs_extra("plot", "Drawing learning curves"):
        from matplotlib.figure import Figure
    return Figure


def drawable(metric: str) -> pl.Expr:
    """The rows of a summary in which a metric has a value. A mean over very few unseen tags is only noise."""
    enough = pl.col("unseen_tags") >= _FEWEST_UNSEEN_TAGS if metric == "unseen_auc" else pl.lit(True)
    return pl.col(metric).is_not_null() & enough


def plot_curves(summaries: Mapping[str, pl.DataFrame], path: PathLike, metrics: Sequence[str]) -> None:
    """Draw a row of panels for each metric, and a column for each titled summary."""
    width = max(6.4, 4.2 * len(summaries))
    figure = check_plot(path)(figsize=(width, 3.4 * len(metrics) + 1), layout="constrained")
    panels = figure.subplots(len(metrics), len(summaries), squeeze=False, sharex="col", sharey="row")
    for column, (title, summary) in enumerate(summaries.items()):
        for row, metric in enumerate(metrics):
            _draw(panels[row, column], summary, metric)
            panels[row, 0].set_ylabel(_TITLES.get(metric, metric.replace("_", " ").capitalize()))
        panels[0, column].set_title(title, parse_math=False)
        panels[-1, column].set_xlabel("Training items")
    entries = panels[0, 0].get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=max(2, 2 * len(summaries) - 1), frameon=False)
    with atomic_write(path) as stream:
        figure.savefig(stream, format=Path(path).suffix.lower()[1:], dpi=110)


def _draw(axes: "Axes", summary: pl.DataFrame, metric: str) -> None:
    mappings = summary["mapping"].drop_nulls().unique(maintain_order=True).to_list()
    for (learner, mapping), rows in summary.group_by("learner", "mapping", maintain_order=True):
        curve = rows.filter(drawable(metric)).sort("items")
        items, mean = curve["items"].to_numpy(), curve[metric].to_numpy()
        spread, colour = curve[f"{metric}_sd"].fill_null(0).to_numpy(), _COLOURS.get(learner)
        axes.plot(
            items,
            mean,
            _LINES[mappings.index(mapping) % len(_LINES) if mapping else 0],
            color=colour,
            linewidth=3 if learner == "kb" else 1.5,  # MAP often lies right on top of it
            marker="." if len(curve) == 1 or learner not in _FIXED else None,
            label=f"{learner} ({mapping})" if mapping else learner,
        )
        axes.fill_between(items, mean - spread, mean + spread, color=colour, alpha=0.15, linewidth=0)
    sizes = summary["items"].unique().sort().to_list()
    axes.set_xscale("symlog", base=2, linthresh=min(filter(None, sizes), default=1), linscale=0.8)
    shown = sizes[:: -(1 + len(sizes) // 8)]
    axes.set_xticks(shown, [f"{size:,}" for size in shown])
    axes.minorticks_off()
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
