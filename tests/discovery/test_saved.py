"""Never rebuild the files of a released format in `saved`: they stand for the indexes that users have saved."""

import json
from pathlib import Path

import pytest

from genrebridge.discovery.index import Index

SAVED = Path(__file__).with_name("saved")


def recorded(name):
    return json.loads((SAVED / f"{name}.json").read_text())


def scores(index, query):
    return {hit.item: hit.score for hit in index.search(query, top=99)}


@pytest.fixture(scope="module")
def old():
    return Index.load(SAVED / "version-1.index")


def test_version_1_keeps_its_scores(old):
    expected = recorded("version-1")
    for query in ("dnb", "jazz"):
        assert list(scores(old, query))[:14] == list(expected[query])
        assert {item: scores(old, query)[item] for item in expected[query]} == pytest.approx(
            expected[query], abs=1e-6
        )
    for query, terms in {
        "mellow delta blues": ("mellow", "delta blues"),
        "energetic dub": ("energetic", "dub"),
    }.items():
        first, second = (scores(old, term) for term in terms)
        means = {item: (first[item] + second[item]) / 2 for item in expected[query]}  # its way to join terms
        assert means == pytest.approx(expected[query], abs=1e-6)


def test_an_index_of_release_0_1_0_keeps_its_scores():
    index = Index.load(SAVED / "release-0.1.0.index")
    for query, expected in recorded("release-0.1.0").items():
        assert {item: scores(index, query)[item] for item in expected} == pytest.approx(expected, abs=1e-6)


def test_version_1_answers_the_new_kinds_of_query(old):
    assert old.search("entspannter Blues", unlabelled=True)[0].artist == "Willow Ferry"
    assert len(old.search("like Cotton Moon", top=99, unlabelled=True)) == 12


def test_version_1_keeps_the_names_of_a_users_pivot_and_bridge_when_saved_again(tmp_path):
    old = Index.load(SAVED / "version-1-own-names.index")
    old.save(tmp_path / "new.index")
    for index in (old, Index.load(tmp_path / "new.index")):
        for query, terms in recorded("version-1-own-names").items():
            assert [[list(pair) for pair in term.tags] for term in index.search(query).terms] == terms


def test_version_2_keeps_its_results():
    index = Index.load(SAVED / "version-2.index")
    for query, expected in recorded("version-2").items():
        found = {hit.item: hit.score for hit in index.search(query, top=len(expected))}
        assert found == pytest.approx(expected, abs=1e-5)
