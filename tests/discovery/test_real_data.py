import polars as pl
import pytest

from genrebridge.discovery.building import build_index
from genrebridge.discovery.evaluation import evaluate_discovery
from genrebridge.discovery.evidence import Evidence
from genrebridge.discovery.stacking import DEFAULT_COMBINER


@pytest.fixture(autouse=True)
def only_the_default_combiner(monkeypatch):
    """The others take most of an evaluation's time, and no figure here depends on them."""
    monkeypatch.setattr("genrebridge.discovery.evaluation.COMBINERS", [DEFAULT_COMBINER])


def aucs(folder, **inputs):
    rows = evaluate_discovery(Evidence.read(folder / "items.tsv", folder / "labels.tsv", **inputs))
    return {row.method: row.auc.mean for row in rows}


@pytest.fixture
def artist_evidence(data):
    files = ("documents.jsonl.gz", "listens.tsv", "features.tsv")
    return {file.partition(".")[0]: data / "discovery" / file for file in files}


def test_lastfm(data, artist_evidence):
    figures = aucs(data / "discovery" / "lastfm", **artist_evidence, min_items=20)
    assert figures["All"] > figures["WD+CF+CB+popularity"] >= 0.91


def test_emotify_from_frames(data):
    folder = data / "discovery" / "emotify"
    assert aucs(folder, frames=folder / "mfcc_frames.npz")["All"] >= 0.85


def test_mp3_clips_to_a_search_result(data):
    pytest.importorskip("soundfile")
    folder = data / "discovery" / "emotify"
    items, labels = (pl.read_csv(folder / f"{name}.tsv", separator="\t") for name in ("items", "labels"))
    clips = (
        items.drop_nulls("audio").with_columns(audio=f"{folder}/" + pl.col("audio")).join(labels, on="item")
    )
    hidden = clips.filter(pl.col("group").rank("dense") % 3 == 0)
    index = build_index(Evidence.read(clips.drop("tag"), clips.join(hidden, on="item", how="anti")))
    truth = dict(hidden.select(pl.col("item").cast(str), "tag").rows())
    found = [truth[hit.item] for hit in index.search("classical music", top=60) if hit.item in truth]
    assert found[:3] == ["classical"] * 3


@pytest.mark.filterwarnings("error")
def test_the_default_combiner_settles_where_most_tags_are_on_one_or_two_items(data, artist_evidence):
    folder = data / "discovery" / "lastfm"
    evidence = Evidence.read(folder / "items.tsv", folder / "labels.tsv", **artist_evidence)
    assert build_index(evidence).search("grunge")[0].score == 1
