import numpy as np
import pytest
from scipy import sparse

from genrebridge.archive import ArchiveFormat
from genrebridge.errors import InputError
from genrebridge.learners import weights
from genrebridge.learners.estimators import MaximumAPosteriori, MaximumLikelihood
from genrebridge.learners.hierarchical import Hierarchical
from genrebridge.model.learned import read_learned
from genrebridge.model.learning import Corpus, learn

LEARNERS = ["hierarchical", "map", "ml"]
SOURCES = ["rock", "stoner", "doom", "jazz", "zydeco"]
TARGETS = ["Rock", "Stoner", "Doom", "Jazz"]
PAIRWISE = np.array(
    [[0.98, 0.3, 0.2, 0], [0.8, 0.98, 0.5, 0], [0.7, 0.5, 0.98, 0], [0.05, 0, 0, 0.98], [0.2, 0, 0, 0.3]],
    np.float32,
)
FILE = ArchiveFormat("test", 1)


def corpus(*groups):
    """From groups of (number of items, source tags, target tags)."""

    def matrix(names, side):
        rows = [[name in group[side].split() for name in names] for group in groups for _ in range(group[0])]
        return sparse.csr_array(np.array(rows, np.float32))

    return Corpus(matrix(SOURCES, 1), matrix(TARGETS, 2), PAIRWISE, False, SOURCES, TARGETS)


ANNOTATED = corpus(
    (30, "rock", "Rock"), (8, "rock doom", "Rock Doom"), (5, "jazz", "Jazz"), (2, "jazz", "Rock")
)
PAIRS = np.array([[1, 0, 1, 0, 0], [0, 1, 0, 1, 0], [0, 1, 0, 0, 1]], np.float32)


def logits(learned, items, pairwise=PAIRWISE):
    return learned.logits(items @ pairwise, items @ learned.rows(SOURCES, pairwise))


def first(learned, tag):
    item = np.eye(len(SOURCES), dtype=np.float32)[SOURCES.index(tag)]
    np.testing.assert_allclose(logits(learned, item), logits(learned, item[None])[0], atol=1e-5)
    return TARGETS[logits(learned, item).argmax()]


@pytest.mark.parametrize(
    ("learner", "estimator"),
    [
        ("hierarchical", Hierarchical(PAIRWISE)),
        ("map", MaximumAPosteriori(PAIRWISE)),
        ("ml", MaximumLikelihood()),
    ],
)
def test_it_scores_as_the_estimator_does_unseen_tags_included(learner, estimator):
    learned = learn(learner, ANNOTATED)
    expected = estimator.fit(ANNOTATED.items, ANNOTATED.labels).decision_function(PAIRS)
    np.testing.assert_allclose(logits(learned, PAIRS), expected, atol=1e-4)
    assert [learned.has_seen(tag) for tag in SOURCES] == [True, False, True, True, False]


@pytest.mark.parametrize("learner", LEARNERS)
def test_it_survives_saving(learner, tmp_path):
    learned = learn(learner, ANNOTATED)
    FILE.write(tmp_path / "saved", {}, learned.members())
    with FILE.read(tmp_path / "saved") as archive:
        loaded = read_learned(archive, learner)
    np.testing.assert_array_equal(logits(loaded, PAIRS), logits(learned, PAIRS))
    assert logits(loaded, PAIRS).dtype == np.float32


@pytest.mark.parametrize("name", ["bias", "factors", "own_targets"])
def test_weights_that_do_not_fit_are_damage(name, tmp_path):
    members = learn("hierarchical", ANNOTATED).members()
    array = members[f"learned/{name}"]
    members[f"learned/{name}"] = array + 1000 if name == "own_targets" else array[1:]
    FILE.write(tmp_path / "saved", {}, members)
    with pytest.raises(InputError, match="damaged"), FILE.read(tmp_path / "saved") as archive:
        read_learned(archive, "hierarchical")


@pytest.mark.parametrize("learner", LEARNERS)
def test_weights_follow_their_target_tags(learner):
    learned = learn(learner, ANNOTATED)
    moved = learned.for_targets(["New", *TARGETS[::-1]])
    after = logits(moved, PAIRS, np.column_stack([np.zeros(5, np.float32), PAIRWISE[:, ::-1]]))
    np.testing.assert_allclose(after[:, :0:-1], logits(learned, PAIRS), atol=1e-4)
    assert np.isfinite(after).all()


def test_a_counterpart_is_first_until_the_data_dispute_it():
    common = (60, "rock", "Rock"), (20, "doom", "Rock"), (20, "jazz", "Jazz")
    learned = learn("hierarchical", corpus(*common))
    assert first(learned, "stoner") == "Stoner"
    assert first(learned, "doom") == "Rock"
    assert first(learn("hierarchical", corpus(*common, (2, "stoner", "Rock Stoner"))), "stoner") == "Stoner"
    assert first(learn("hierarchical", corpus(*common, (5, "stoner", "Rock"))), "stoner") == "Rock"


def test_a_table_past_the_limit_keeps_its_largest_weights(monkeypatch):
    monkeypatch.setattr(weights, "MOST_ENTRIES", 1000)
    table = np.random.default_rng(0).normal(size=(700, 20)).astype(np.float32)
    kept = weights.pruned(table, 0.0).toarray()
    assert np.count_nonzero(kept) == pytest.approx(1000, rel=0.05)
    np.testing.assert_array_equal(kept, np.where(np.abs(table) >= np.abs(kept[kept != 0]).min(), table, 0))


def test_an_unknown_learner_is_named():
    with pytest.raises(InputError, match="'forest'"):
        learn("forest", ANNOTATED)
