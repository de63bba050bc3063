import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression

from genrebridge import Bridge, InputError
from genrebridge.model.training.fitting import LEARNERS, fit_model

SOURCES, TARGETS = ["bebop", "stoner rock", "shelf 9"], ["Jazz", "Metal", "Techno"]


@pytest.fixture(scope="module")
def cold():
    return Bridge.build({"mine": SOURCES[:2]}, TARGETS, target_name="shop")


@pytest.fixture(scope="module")
def arrays():
    """Each source tag makes the target tag at its position likely."""
    rng = np.random.default_rng(0)
    x = rng.random((200, 3)) < 0.4
    y = rng.random((200, 3)) < np.where(x, 0.9, 0.1)
    kept = x.any(axis=1) & y.any(axis=1)
    return x[kept], y[kept]


@pytest.fixture(scope="module")
def table(arrays):
    rows = [
        (f"item {item}", system, names[tag])
        for system, names, matrix in zip(("mine", "shop"), (SOURCES, TARGETS), arrays, strict=True)
        for item, tag in np.argwhere(matrix)
    ]
    return pl.DataFrame(rows, ["item", "system", "tag"], orient="row")


def scores(model, tags):
    return {result.tag: result.score for result in Bridge(model).translate(tags, top=None)}


def test_ml_gives_scikit_learns_probabilities_and_untagged_items_are_no_negatives(cold, arrays, table):
    untagged = pl.DataFrame({"item": [f"new {n}" for n in range(99)], "system": "mine", "tag": "bebop"})
    model = fit_model(cold.model, [table, untagged], "ml").model
    x, y = arrays
    expected = [
        LogisticRegression(tol=1e-8).fit(x, column).predict_proba([[1, 0, 1]])[0, 1] for column in y.T
    ]
    assert scores(model, ["bebop", "shelf 9"]) == pytest.approx(
        dict(zip(TARGETS, expected, strict=True)), abs=2e-3
    )


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_tag_that_the_graph_lacks_is_learned(cold, table, learner):
    assert cold.translate(["shelf 9"]) == []
    fitted = Bridge(fit_model(cold.model, table, learner).model)
    assert (fitted.learner, fitted.translate(["shelf 9"])[0].tag) == (learner, "Techno")


def test_cooccurrence_is_counted(cold, arrays, table):
    model = fit_model(cold.model, table, "ml").model
    iris = {tag.name: iri for iri, tag in model.derivation.tags.items()}
    counts = model.cooccurrence.of(iris["shelf 9"], iris["Jazz"])
    x, y = arrays[0][:, 2], arrays[1][:, 0]
    assert (counts.both, counts.source, counts.target, counts.items) == (
        (x & y).sum(),
        x.sum(),
        y.sum(),
        len(x),
    )


def test_a_refit_replaces_what_was_learned(cold, table):
    earlier = fit_model(cold.model, table.with_columns(pl.col("tag").replace("Jazz", "Metal")), "map").model
    refitted, fresh = (fit_model(model, table, "map").model for model in (earlier, cold.model))
    assert scores(refitted, ["bebop"]) == scores(fresh, ["bebop"]) != scores(earlier, ["bebop"])


def test_the_precision_holds_map_to_the_prior(cold, table):
    firm, loose = (
        scores(fit_model(cold.model, table, "map", precision=p).model, ["shelf 9"]) for p in (1e6, 1)
    )
    assert firm["Techno"] < 0.6 < 0.8 < loose["Techno"]
    with pytest.raises(InputError, match="for the learner 'map'"):
        fit_model(cold.model, table, "ml", precision=1)


def test_the_command_gives_the_same_bytes_however_the_tables_are_cut(run, cold, table, tmp_path):
    cold.save(bridge := tmp_path / "cold.bridge")
    table.write_csv(tmp_path / "long.csv")
    for (system,), part in table.reverse().group_by("system"):
        part.drop("system").write_csv(tmp_path / f"{system}-export.csv")
    one = run("fit", bridge, tmp_path / "long.csv", "-o", tmp_path / "one.bridge")
    named = (f"{system}={tmp_path / system}-export.csv" for system in ("shop", "mine"))
    run("fit", bridge, *named, "-o", tmp_path / "two.bridge")
    assert (one.code, one.out) == (0, "")
    assert "source tags added: 1 ('shelf 9')" in one.err
    assert (tmp_path / "one.bridge").read_bytes() == (tmp_path / "two.bridge").read_bytes()
    assert Bridge.load(tmp_path / "one.bridge").learner == "hierarchical"


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        ([], 1, "no tag of the target"),
        (["--precision", "2"], 2, "--learner map"),
        (["--learner", "map", "--precision", "nan"], 2, "positive number"),
    ],
)
def test_a_failed_fit_keeps_the_bridge(run, cold, table, tmp_path, options, code, cause):
    cold.save(bridge := tmp_path / "x.bridge")
    before = bridge.read_bytes()
    table.filter(system="mine").write_csv(tmp_path / "half.csv")
    result = run("fit", bridge, tmp_path / "half.csv", *options, "-o", bridge)
    assert (result.code, bridge.read_bytes(), len(list(tmp_path.iterdir()))) == (code, before, 2)
    assert cause in result.err
