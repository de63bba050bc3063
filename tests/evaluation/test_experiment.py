import io

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sklearn.metrics import (
    average_precision_score,
    label_ranking_average_precision_score,
    precision_recall_fscore_support,
    roc_auc_score,
)
from sklearn.preprocessing import MultiLabelBinarizer

from genrebridge import Bridge, InputError
from genrebridge.evaluation import measures
from genrebridge.evaluation.experiment import evaluate
from genrebridge.evaluation.methods import LEARNERS
from genrebridge.model.training.fitting import fit_model

TAGS = ["Blues", "Country", "House", "Jazz", "Metal", "Reggae"]


@pytest.fixture(scope="module")
def result(annotations, bridge):
    return evaluate(annotations, bridge=bridge, sizes="0,4,all", seeds=[0, 1], k=1)


@pytest.mark.parametrize("learner", ["kb", "ml", "map", "hierarchical"])
def test_figures_are_those_of_fit_then_translate_scored_by_scikit_learn(result, annotations, bridge, learner):
    if learner != "kb":
        bridge = Bridge(fit_model(bridge.model, annotations.filter(pl.col("fold") != "1"), learner).model)
    truth, scores = [], []
    for _, rows in annotations.filter(fold="1").group_by("item"):
        found = {
            each.tag: each.score
            for each in bridge.translate(rows.filter(system="mine")["tag"].to_list(), None)
        }
        scores.append([found[tag] for tag in TAGS])
        truth.append([tag in rows["tag"] for tag in TAGS])
    trial = result.trials.filter(learner=learner, size="all", fold="1", seed=0).row(0, named=True)
    assert [trial["macro_auc"], trial["macro_ap"], trial["item_ap"]] == pytest.approx(
        [
            metric(truth, scores)
            for metric in (roc_auc_score, average_precision_score, label_ranking_average_precision_score)
        ],
        abs=2e-3,
    )


@pytest.mark.parametrize("learner", ["kb", "ml", "map", "hierarchical"])
def test_written_figures_are_those_of_fit_then_assign_scored_by_scikit_learn(annotations, bridge, learner):
    counts = np.random.default_rng(0).choice([1, 50, 100], annotations.height)
    table = annotations.with_columns(count=pl.when(system="mine").then(counts))
    result = evaluate(table, bridge=bridge, learners=[learner], sizes="all", min_items=1)
    if learner != "kb":
        bridge = bridge.fit(table.filter(pl.col("fold") != "1"), learner)
    truth, written = [], []
    for _, rows in table.filter(fold="1").group_by("item"):
        written.append(
            [each.tag for each in bridge.assign(rows.filter(system="mine")["tag", "count"].rows())]
        )
        truth.append(list(rows.filter(system="shop")["tag"]))
    top_1 = np.mean([bool(ours) and ours[0] in true for ours, true in zip(written, truth, strict=True)])
    matrices = map(MultiLabelBinarizer(classes=[*TAGS, "Polka"]).fit_transform, (truth, written))
    expected = top_1, *precision_recall_fscore_support(*matrices, average="micro")[:3]
    assert result.trials.filter(fold="1")["top_1", "precision", "recall", "f1"].row(0) == pytest.approx(
        expected
    )


def test_the_summary_is_over_folds_after_seeds(result):
    assert result.summary.height == len(LEARNERS) * 3
    by_fold = result.trials.filter(learner="ml", size="4")["macro_auc"].to_numpy().reshape(3, 2).mean(axis=1)
    row = result.summary.filter(learner="ml", size="4").row(0, named=True)
    assert (row["items"], row["macro_auc"], row["macro_auc_sd"]) == pytest.approx(
        (4, by_fold.mean(), by_fold.std(ddof=1))
    )
    tags = result.tags.filter(learner="ml", size="4")
    assert (tags["tag"].to_list(), tags["auc"].mean()) == (TAGS, pytest.approx(row["macro_auc"]))


def test_unseen_tags_are_reported_apart(result):
    none, few, every = (result.trials.filter(learner="kb", size=size) for size in ("0", "4", "all"))
    assert none["unseen_auc"].to_list() == none["macro_auc"].to_list()
    assert (set(none["unseen_tags"]), set(every["unseen_tags"]), every["unseen_auc"].count()) == ({6}, {0}, 0)
    assert 0 < few["unseen_tags"].mean() < 6


def test_only_data_teaches_a_tag_that_the_graph_lacks(result):
    blues = dict(result.tags.filter(tag="Blues", size="all").select("learner", "auc").rows())
    assert max(blues["kb"], blues["levenshtein"]) < 0.7 < 0.75 < min(blues["ml"], blues["hierarchical"])


def test_levenshtein_scores_spelling():
    rows = [
        (f"{n}", system, tag)
        for n in range(8)
        for system, tag in zip("ab", [["abcd", "ABCx"], ["wxyz", "wxyq"]][n % 2], strict=True)
    ]
    table = pl.DataFrame(rows, ["item", "system", "tag"], orient="row")
    summary = evaluate(table, "a", "b", learners="levenshtein", sizes=[0], min_items=1).summary
    assert summary.select("macro_auc", "item_ap").rows() == [(1, 1)]


def test_a_wide_table_of_lists_gives_the_long_tables_figures(annotations):
    wide = annotations.pivot("system", values="tag", aggregate_function=pl.element().str.join(", "))
    options = {"learners": ["kb", "ml"], "sizes": "all"}
    assert_frame_equal(*(evaluate(table, "mine", "shop", **options).trials for table in (wide, annotations)))


def test_blocks_do_not_change_the_figures(result, annotations, bridge, monkeypatch):
    monkeypatch.setattr(measures, "_BLOCK_CELLS", 50)
    blocked = evaluate(annotations, bridge=bridge, learners=["kb"], sizes="0,4,all", seeds=[0, 1], k=1)
    assert_frame_equal(blocked.trials, result.trials.filter(learner="kb"))


def test_a_bridge_with_its_own_weights(annotations, bridge):
    expert = bridge.with_weights(pl.DataFrame({"source": ["shelf 9"], "target": ["Blues"], "weight": [1.0]}))
    tags = evaluate(annotations, bridge=expert, learners=["kb"], sizes="0").tags
    assert tags.filter(pl.col("auc") != 0.5).select("mapping", "tag").rows() == [("own-weights", "Blues")]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sources": "mine", "target": "store"}, "no tag of the target 'store'"),
        ({"sources": ["mine", "yours"], "target": "shop"}, "no tag of 'yours'"),
        ({"sources": "mine"}, "one target"),
        ({"sources": "shop", "target": "shop"}, "two vocabularies"),
        ({"sources": "mine", "target": "shop", "learners": ["svm"]}, "not 'svm'"),
    ],
)
def test_bad_requests_are_refused(annotations, options, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(annotations, **options)


def test_the_command(run, annotations, tmp_path):
    pytest.importorskip("matplotlib")
    annotations.write_csv(table := tmp_path / "annotations.csv")
    done = run(
        *(
            "evaluate",
            table,
            "--from",
            "mine",
            "--to",
            "shop",
            "--mapping",
            "paper",
            "--mapping",
            "diffusion",
        ),
        *("--learner", "ml", "--learner", "map", "--sizes", "4,all", "--format", "tsv"),
        *("--per-tag", tmp_path / "tags.csv", "--plot", tmp_path / "curves.svg"),
    )
    assert "target tags scored: 6; folds: 3" in done.err
    summary = pl.read_csv(io.StringIO(done.out), separator="\t").filter(size="all")
    assert summary.select("learner", "mapping").rows() == [
        ("ml", None),
        ("map", "paper"),
        ("map", "diffusion"),
    ]
    assert np.all(summary["macro_auc"].to_numpy() > 0.8)
    assert pl.read_csv(tmp_path / "tags.csv").height == 3 * 2 * 6
    assert "map (paper)" in (tmp_path / "curves.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("option", ["--plot", "--per-tag", "-o"])
@pytest.mark.parametrize("name", ["result.doc", "absent/result.png"])
def test_a_bad_output_fails_before_the_work(run, tmp_path, option, name):
    done = run("evaluate", tmp_path / "unread.tsv", "--from", "a", "--to", "b", option, tmp_path / name)
    assert done.code == 1
    assert name in done.err


def test_a_dask_cluster_gives_equal_results(run, result, annotations, bridge, tmp_path):
    distributed = pytest.importorskip("distributed")
    annotations.write_csv(table := tmp_path / "annotations.csv")
    bridge.save(saved := tmp_path / "cold.bridge")
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **options) as cluster:
        done = run(
            *("evaluate", table, "--bridge", saved, "--sizes", "0,4,all", "--seeds", 2, "-k", 1),
            *("--scheduler", cluster.scheduler_address, "-o", tmp_path / "summary.parquet"),
        )
        assert done.code == 0, done.err
        assert cluster.scheduler.n_tasks > 0
    assert_frame_equal(pl.read_parquet(tmp_path / "summary.parquet"), result.summary, check_exact=True)
