import bz2

import polars as pl
import pytest

from genrebridge import Bridge, InputError
from genrebridge.model.training.corpus import make_corpus
from genrebridge.tables.items import read_annotations

SOURCE = {"rock": ["hardcore", "stoner"], "electronic": ["hardcore"], "jazz": []}
TARGET = ["Rock", "Jazz", "Techno", "Folk, World, & Country"]


@pytest.fixture(scope="module")
def model():
    return Bridge.build({"mine": SOURCE}, TARGET, target_name="shop").model


def corpus_of(model, *rows):
    table = pl.DataFrame([row.split("|") for row in rows], ["item", "system", "tag"], orient="row")
    return make_corpus(model, read_annotations(table, systems=model.derivation.settings.systems))


def cells(corpus):
    """Each item's source tags with their weights, and its target tags."""
    return {
        item: (
            {tag.name: weight for tag, weight in zip(corpus.sources, x, strict=True) if weight},
            {tag.name for tag, on in zip(corpus.model.derivation.targets, y, strict=True) if on},
        )
        for item, x, y in zip(
            corpus.keys["item"], corpus.items.toarray(), corpus.labels.toarray(), strict=True
        )
    }


def test_tags_are_read_as_translate_reads_them(model):
    corpus = corpus_of(
        model,
        *("a|mine|hardcore", "a|mine|rock > hardcore", "a|shop|rock", "a|shop|ROCK"),
        *("b|Mine|Jazz; stoner", "b|shop|Jazz; Folk, World, & Country"),
    )
    assert cells(corpus) == {
        "a": ({"rock > hardcore": 1, "electronic > hardcore": 0.5}, {"Rock"}),
        "b": ({"jazz": 1, "stoner": 1}, {"Jazz", "Folk, World, & Country"}),
    }
    assert corpus.labels.max() == 1


def test_what_is_added_and_left_out_is_reported(model):
    corpus = corpus_of(
        model,
        *("a|mine|Zeuhl", "a|shop|Rock; Polka", "a|other|x"),
        *(
            "no target|mine|zeuhl",
            "unknown target|mine|jazz",
            "unknown target|shop|Polka",
            "no source|shop|Jazz",
        ),
    )
    assert cells(corpus) == {"a": ({"Zeuhl": 1}, {"Rock"})}
    report = corpus.report
    assert (report.items, report.without_target, report.without_source) == (1, 2, 1)
    assert (report.unknown_targets, report.ignored_systems) == ({"Polka": 2}, ("other",))
    listed = {tag.name for tag in corpus.model.derivation.sources}
    assert (
        listed - {tag.name for tag in model.derivation.sources}
        == {tag.name for tag in report.added}
        == {"Zeuhl"}
    )


def test_a_bridge_with_no_sources_takes_every_other_system():
    model = Bridge.build(None, TARGET, target_name="shop").model
    corpus = corpus_of(model, "a|one|bebop", "a|two|bebop", "a|shop|Jazz")
    assert [(tag.system, tag.name) for tag in corpus.sources] == [("one", "bebop"), ("two", "bebop")]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["a|mine|jazz", "a|store|Jazz"], "no tag of the target 'shop'.*'mine', 'store'"),
        (["a|yours|jazz", "a|shop|Jazz"], "no tag of a source"),
        (["a|mine|jazz", "b|shop|Jazz"], "no item has both"),
        (["a|mine|jazz", "a|shop|Polka"], "none of the annotations' target tags: 'Polka'"),
    ],
)
def test_annotations_that_teach_nothing_are_refused(model, rows, cause):
    with pytest.raises(InputError, match=cause):
        corpus_of(model, *rows)


def test_acousticbrainz_files_as_they_are_distributed(data, tmp_path):
    folder, truth = data / "acousticbrainz", {}
    for name in ("tagtraum", "discogs"):
        text = (folder / f"{name}-validation-sample.tsv").read_text(encoding="utf-8")
        truth[name] = {row[0]: row[1:] for row in (line.split("\t") for line in text.splitlines()[1:])}
        (tmp_path / f"acousticbrainz-mediaeval-{name}-validation.tsv.bz2").write_bytes(
            bz2.compress(text.encode(), 1)
        )
    tagtraum, discogs = (next(folder.glob(f"*-{name}-train.stats")) for name in truth)
    model = Bridge.build({"tagtraum": tagtraum}, discogs, target_name="discogs").model

    corpus = make_corpus(model, read_annotations(sorted(tmp_path.iterdir()), systems=list(truth)))
    both = truth["tagtraum"].keys() & truth["discogs"].keys()
    assert cells(corpus) == {
        item: (
            dict.fromkeys(filter(None, truth["tagtraum"][item][1:]), 1),
            set(truth["discogs"][item][1:]) - {""},
        )
        for item in both
    }
    assert dict(corpus.keys.select("item", "group").rows()) == {
        item: truth["discogs"][item][0] for item in both
    }
