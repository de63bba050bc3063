"""Whether the confidence is a probability. With --fit, make its coefficients again from the tune rows."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import genrebridge as gb
from benchmarks.answer_sets import PARTS, SETS, Outcome, bridge_of, outcomes
from benchmarks.harness import print_table
from genrebridge.model.confidence import FEATURES, SURE
from genrebridge.ontology import shipped

TURTLE = shipped.FOLDER / "parameters" / "confidence.ttl"
PICTURE = Path(__file__).parents[1] / "docs" / "reliability.png"
BINS = 10
DRAWS = 1000
ROWS_A_SET = 1000  # each set is resampled to this size, so that all weigh the same
# The sets hold few guesses and sideways answers, so the fit starts from what we expect of each feature.
EXPECTED = {
    "bias": 2.0,
    "same-genre": 1.0,
    "same-name": 1.0,
    "shares-word": 1.0,
    "distance": -2.0,
    "sideways": -1.0,
    "by-descent": -1.0,
    "roundabout": -1.0,
    "rival": -1.0,
    "company": -2.0,
    "kin": 1.5,
    "often-elsewhere": -1.5,
    "sometimes-elsewhere": -0.7,
    "finer-tags": -0.5,
    "names-other": -0.5,
    "has-home": 0.5,
    "modified": 0.0,
    "translated": -0.3,
    "inflected": -0.3,
    "guessed": -1.0,
    "unknown-word": -0.5,
    "ambiguous": -0.7,
    "weak-head": -1.0,
}
PRECISION = 100.0  # by the loss on the tune rows of each set, left out in turn


@dataclass(frozen=True)
class Answered:
    """The answers to one set: a row of features for each, and whether it is right."""

    features: np.ndarray
    right: np.ndarray
    confidence: np.ndarray


def answered(name: str, part: str, **options: float) -> Answered:
    found = [each for each in outcomes(name, part, **options) if each.written]
    return Answered(
        np.array([_features(bridge_of(name), each) for each in found]),
        np.array([each.is_right for each in found]),
        np.array([each.written.confidence for each in found]),
    )


def _features(bridge: gb.Bridge, outcome: Outcome) -> list[float]:
    """Those of the surest term that gives the written tag."""
    model = bridge.model
    target, judge = model.derivation.target_index[outcome.written.iri], model.answerer.confidence
    placed = model.answerer.placements(model.anchored(tag for tag, _ in model.resolver.resolve(outcome.text)))
    giving = (
        each
        for tag in placed
        for term in tag
        for each in term
        if each.routes and each.routes[0].target == target
    )
    found = judge.features(max(giving, key=judge.of))
    return [float(found.get(name, 0)) for name in FEATURES]


def fit(sets: list[Answered]) -> np.ndarray:
    rows = [np.linspace(0, len(each.right), ROWS_A_SET, endpoint=False).astype(int) for each in sets]
    features = np.vstack([each.features[at] for each, at in zip(sets, rows, strict=True)])
    right = np.concatenate([each.right[at] for each, at in zip(sets, rows, strict=True)])
    prior = np.array([[EXPECTED[name]] for name in FEATURES])
    learner = gb.MaximumAPosteriori(prior, PRECISION).fit(features, right[:, None])
    coefficients = learner.coef_[0].astype(float)
    coefficients[0] += learner.intercept_[0]
    return coefficients


def write(coefficients: np.ndarray) -> None:
    lines = (
        f'parameter:confidence-{name} rdf:value {value:.3f} ; rdfs:comment "{meaning}"@en .\n'
        for (name, meaning), value in zip(FEATURES.items(), coefficients, strict=True)
    )
    TURTLE.write_text(
        "# The coefficients of the confidence's logistic model. `python -m benchmarks.confidence --fit` writes them.\n"
        "@prefix parameter: <https://w3id.org/genrebridge/parameter/> .\n"
        "@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .\n"
        "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n\n" + "".join(lines),
        encoding="utf-8",
    )


def binned(confidence: np.ndarray, right: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each tenth of confidence that has answers: their share, their mean confidence, and the share right."""
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    total, said, seen = (np.bincount(bins, weights * each, BINS) for each in (1, confidence, right))
    used = total > 0
    return np.array([total[used] / total.sum(), said[used] / total[used], seen[used] / total[used]])


def calibration_error(confidence: np.ndarray, right: np.ndarray, weights: np.ndarray) -> float:
    shares, said, seen = binned(confidence, right, weights)
    return float(shares @ np.abs(said - seen))


def error_by_chance(confidence: np.ndarray) -> float:
    """The mean calibration error of so many answers, if each were right just as often as its confidence says."""
    draws = np.random.default_rng(0).random((DRAWS, len(confidence))) < confidence
    return float(np.mean([calibration_error(confidence, right, np.ones(len(right))) for right in draws]))


def draw(confidence: np.ndarray, right: np.ndarray, weights: np.ndarray, path: Path) -> None:
    from matplotlib.figure import Figure

    shares, said, seen = binned(confidence, right, weights)
    figure = Figure(figsize=(5, 4.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.6", linewidth=1, label="A perfect confidence")
    axes.bar(
        (np.floor(said * BINS).clip(0, BINS - 1) + 0.5) / BINS,
        shares,
        0.9 / BINS,
        color="0.85",
        label="Share of answers",
    )
    axes.plot(said, seen, "o-", label="Share right")
    axes.set(xlabel="Confidence", xlim=(0, 1), ylim=(0, 1), title="The test rows, each set weighing the same")
    axes.legend(loc=(0.42, 0.16), frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true", help=f"write {TURTLE.name}, and stop")
    parser.add_argument("--part", choices=PARTS, default="test")
    options = parser.parse_args()
    tune = {name: answered(name, "tune", min_confidence=0) for name in SETS}
    if options.fit:
        write(fit(list(tune.values())))
        return
    scored = {name: answered(name, options.part) for name in SETS}
    confidence, right = (
        np.concatenate([getattr(each, name) for each in scored.values()]) for name in ("confidence", "right")
    )
    weights = np.concatenate([np.full(len(each.right), 1 / len(each.right)) for each in scored.values()])
    sure = confidence >= SURE
    figures = (
        roc_auc_score(right, confidence, sample_weight=weights),
        calibration_error(confidence, right, weights),
        np.average(sure, weights=weights),
        np.average(right[sure], weights=weights[sure]),
    )
    header = ["AUC", "Calibration error", "Share at 0.9 or more", "Of those, right"]
    print_table(f"The {options.part} rows, pooled", header, [[f"{figure:.3f}" for figure in figures]])
    rows = []
    for name, each in scored.items():
        unseen = expit(each.features @ fit([other for key, other in tune.items() if key != name]))
        error = calibration_error(unseen, each.right, np.ones(len(unseen)))
        figures = (each.right.mean(), unseen.mean(), error, error_by_chance(unseen))
        rows.append([name, *(f"{figure:.3f}" for figure in figures)])
    header = ["Set", "Right", "Mean confidence", "Calibration error", "By chance alone"]
    print_table("Each set, left out of the fit", header, rows)
    if options.part == "test":
        draw(confidence, right, weights, PICTURE)


if __name__ == "__main__":
    main()
