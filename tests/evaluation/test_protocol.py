import numpy as np
import polars as pl
import pytest

from genrebridge import InputError
from genrebridge.evaluation.protocol import assign_folds, scored_tags, splits, usable_unlabelled
from genrebridge.evaluation.sizes import parse_sizes
from genrebridge.model.training.corpus import make_corpus


def test_the_fold_column_is_used_unless_folds_are_asked_for(bridge, annotations):
    corpus = make_corpus(bridge.model, annotations)
    given = assign_folds(corpus, None)
    assert {name: set(corpus.keys["fold"][rows]) for name, rows in given.items()} == {n: {n} for n in "012"}
    made = assign_folds(corpus, 5)
    assert sorted(np.concatenate(list(made.values()))) == list(range(240))
    assert (len(made), sum(corpus.keys["group"][rows].n_unique() for rows in made.values())) == (5, 60)


def test_items_with_no_group_are_not_one_group(bridge, annotations):
    table = annotations.drop("fold").with_columns(group=pl.when(pl.col("item") < "008").then("group"))
    sizes = [len(rows) for rows in assign_folds(make_corpus(bridge.model, table), None).values()]
    assert sizes == pytest.approx([60] * 4, abs=6)


@pytest.mark.parametrize(
    ("fold", "cause"),
    [(pl.when(pl.col("item") != "007").then("fold"), "no fold: '007'"), (pl.lit("x"), "all items are in")],
)
def test_an_unusable_fold_column_is_refused(bridge, annotations, fold, cause):
    with pytest.raises(InputError, match=cause):
        assign_folds(make_corpus(bridge.model, annotations.with_columns(fold=fold)), None)


def test_folds_that_split_an_artist_draw_a_warning(bridge, annotations, caplog):
    table = annotations.with_columns(fold=pl.when(item="007").then(pl.lit("0")).otherwise("fold"))
    assign_folds(make_corpus(bridge.model, table), None)
    assert "splits groups ('artist 1')" in caplog.text


def test_draws_nest_and_never_touch_the_test_fold():
    folds = {"a": np.arange(0, 90, 3), "b": np.arange(1, 90, 3), "c": np.arange(2, 90, 3)}
    found = list(splits(folds, parse_sizes("4,2^-2,all"), [0, 1]))
    assert [len(split.train) for split in found] == [4, 15, 60] * 6
    for small, middle, whole in zip(found[::3], found[1::3], found[2::3], strict=True):
        assert set(small.train) < set(middle.train) < set(whole.train) == set(range(90)) - set(small.test)
    assert len({tuple(split.train) for split in found}) == len({split.draw for split in found}) == 15


def test_unlabelled_items_of_a_test_artist_are_withheld(bridge, annotations):
    rows = [
        ("x", "mine", "dub", "artist 0", "0"),
        ("y", "mine", "dub", "artist 1", "1"),
        ("z", "mine", "dub", None, None),
    ]
    corpus = make_corpus(
        bridge.model, annotations.vstack(pl.DataFrame(rows, annotations.schema, orient="row"))
    )
    folds = assign_folds(corpus, None)
    assert [usable_unlabelled(corpus, test).shape[0] for test in folds.values()] == [2, 2, 3]


def test_rare_tags_are_not_scored(bridge, annotations):
    corpus = make_corpus(bridge.model, annotations)
    assert (len(scored_tags(corpus, 1)), len(scored_tags(corpus, 2))) == (7, 6)
    with pytest.raises(InputError, match="no target tag is on 999 items"):
        scored_tags(corpus, 999)


def test_the_papers_sizes():
    assert [size.items(2**15) for size in parse_sizes("paper")] == [2**power for power in range(2, 16)]


@pytest.mark.parametrize("text", ["", "-1", "0.5", "1,024", "many"])
def test_other_sizes_are_refused(text):
    with pytest.raises(InputError, match="training size"):
        parse_sizes(text)
