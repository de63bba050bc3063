import pickle
import zipfile
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn.metrics.pairwise import cosine_similarity

from genrebridge.discovery.building import build_index
from genrebridge.discovery.evidence import Evidence
from genrebridge.discovery.index import Index
from genrebridge.errors import InputError
from genrebridge.learners.combiners import COMBINERS

SAVED = Path(__file__).with_name("saved")


def unlabelled(hits):
    return [hit.artist for hit in hits if not any(match.known for match in hit.matches)]


def test_known_labels_come_first_and_then_the_right_unlabelled_songs(index):
    hits = index.search("mellow delta blues", top=6)
    assert [term.text for term in hits.terms] == ["mellow", "delta blues"]
    assert {(hit.artist, hit.score) for hit in hits[:4]} == {("Cotton Moon", 1), ("Levee Lanterns", 1)}
    assert unlabelled(hits) == ["Willow Ferry"] * 2
    assert hits[4].score == pytest.approx(np.prod([match.score for match in hits[4].matches]))


def test_a_negated_term_turns_its_ranking_over(index):
    plain, negated = (
        {hit.item: hit.score for hit in index.search(text, top=99)} for text in ("mellow", "not mellow")
    )
    assert negated == pytest.approx({item: 1 - score for item, score in plain.items()}, abs=1e-6)
    assert [term.negated for term in index.search("blues but not mellow").terms] == [False, True]


def test_a_hit_names_only_the_sources_that_cover_it(index):
    hit = next(hit for hit in index.search("reggae", top=99) if hit.artist == "Market Day Horns")
    names, parts = zip(*hit.matches[0].sources, strict=True)
    assert "tags" in names
    assert {"WD", "words"}.isdisjoint(names)
    assert list(parts) == sorted(parts, reverse=True)


@pytest.mark.parametrize(
    "query", ["dnb", "D&B", "drum'n'bass", "drumnbass", "some Drum & Bass music", "neurofunk"]
)
def test_spellings_and_neighbours_find_drum_and_bass(index, query):
    hits = index.search(query, top=12)
    assert [hit.item for hit in hits] == [hit.item for hit in index.search("drum and bass", top=12)]
    assert set(unlabelled(hits)) == {"Amen Circuit", "Pale Antenna"}
    assert hits.terms[0].is_exact == (query != "neurofunk")
    assert not hits.unknown


def test_nothing_understood_gives_no_hits(index):
    hits = index.search("xyzzy")
    assert (len(hits), hits.unknown) == (0, ("xyzzy",))
    for query, top in ((" ", 1), ("x" * 3000, 1), ("reggae", 0)):
        with pytest.raises(InputError):
            index.search(query, top)


def test_annotate_scores_every_item_for_every_tag(index, example_files):
    table = index.annotate(top=None)
    assert table.height == table.select("item", "tag").n_unique() == 44 * 6
    labels = pl.read_csv(example_files["labels"], separator="\t").select("item", "tag")
    assert set(table.filter("known").select("item", "tag").rows()) == set(labels.rows())
    assert table.filter(~pl.col("known"))["score"].is_between(0, 1, closed="left").all()
    assert table.select(pl.col("score").diff().over("item").max()).item() <= 0
    assert index.annotate(top=2).equals(table.group_by("item", maintain_order=True).head(2))
    searched = {hit.item: hit.score for hit in index.search("mellow", top=44)}
    assert dict(table.filter(tag="mellow").select("item", "score").rows()) == searched


@pytest.mark.parametrize("combiner", COMBINERS)
def test_each_combiner_builds_an_index(example, combiner):
    hits = build_index(example, combiner).search("bebop", top=44)
    assert unlabelled(hits)[:2] == ["Brass Errand"] * 2
    assert all(0 <= hit.score <= 1 for hit in hits)


def test_one_labelled_artist_or_an_unknown_combiner_is_refused(example, pivot):
    items = pl.DataFrame({"item": [1, 2], "group": ["x", "x"], "popularity": [1, 2]})
    with pytest.raises(InputError, match="two or more artists"):
        build_index(Evidence.read(items, pl.DataFrame({"item": [1, 2], "tag": ["a", "b"]}), pivot=pivot))
    with pytest.raises(InputError, match="choose from min"):
        build_index(example, "mean")


def test_saving_is_exact_and_repeatable(index, example_files, tmp_path):
    index.save(tmp_path / "a.index")
    build_index(Evidence.read(**example_files)).save(tmp_path / "b.index")
    assert (tmp_path / "a.index").read_bytes() == (tmp_path / "b.index").read_bytes()
    loaded = Index.load(tmp_path / "a.index")
    assert loaded.search("mellow dnb, ska") == index.search("mellow dnb, ska")
    assert loaded.annotate().equals(index.annotate())
    assert pickle.loads(pickle.dumps(loaded)).search("like s01") == index.search("like s01")


@pytest.mark.parametrize("name", ["version-1.index", "version-2.index"])
def test_a_damaged_index_is_refused(tmp_path, name):
    with (
        zipfile.ZipFile(SAVED / name) as whole,
        zipfile.ZipFile(tmp_path / "odd.index", "w") as odd,
    ):
        for member in whole.namelist():
            odd.writestr(member, whole.read(member).replace(b'"s01", ', b""))
    (tmp_path / "cut.index").write_bytes((SAVED / name).read_bytes()[:-99])
    for damaged in ("odd.index", "cut.index"):
        with pytest.raises(InputError, match="damaged"):
            Index.load(tmp_path / damaged)


def scores(index, query, **options):
    return {hit.item: hit.score for hit in index.search(query, top=99, **options)}


@pytest.mark.parametrize(
    ("query", "formula"),
    [
        ("mellow bebop", lambda p: p["mellow"] * p["bebop"]),
        ("reggae or bebop", lambda p: 1 - (1 - p["reggae"]) * (1 - p["bebop"])),
        ("mellow, not reggae or bebop", lambda p: p["mellow"] * (1 - p["reggae"]) * (1 - p["bebop"])),
        (
            "mellow reggae or energetic bebop",
            lambda p: 1 - (1 - p["mellow"] * p["reggae"]) * (1 - p["energetic"] * p["bebop"]),
        ),
        ("mellow without dnb", lambda p: p["mellow"] * (1 - p["drum and bass"])),
        ("energetic but not jazz", lambda p: p["energetic"] * (1 - p["bebop"])),
    ],
)
def test_terms_combine_as_the_chances_that_annotate_lists(index, query, formula):
    table = index.annotate(top=None).pivot("tag", index="item", values="score")
    expected = dict(zip(table["item"], formula(table), strict=True))
    assert scores(index, query) == pytest.approx(expected, abs=1e-5)


def test_tags_that_stand_in_each_add_a_chance(example_files):
    labels = pl.read_csv(example_files["labels"], separator="\t")
    labels = labels.with_columns(pl.col("tag").replace({"reggae": "sombre", "mellow": "melancholy"}))
    index = build_index(Evidence.read(example_files["items"], labels, documents=example_files["documents"]))
    table = index.annotate(top=None).pivot("tag", index="item", values="score")
    weights = dict(index.search("gloomy").terms[0].tags)
    misses = [1 - weights[tag] * table[tag].to_numpy() for tag in ("sombre", "melancholy")]
    expected = dict(zip(table["item"], 1 - np.prod(misses, axis=0), strict=True))
    assert scores(index, "gloomy") == pytest.approx(expected, abs=1e-5)


def test_unlabelled_leaves_out_just_the_labelled_items(index, example_files):
    labelled = set(pl.read_csv(example_files["labels"], separator="\t")["item"])
    expected = [pair for pair in scores(index, "mellow jazz").items() if pair[0] not in labelled]
    assert list(scores(index, "mellow jazz", unlabelled=True).items()) == expected
    assert len(expected) == 12


def test_an_item_whose_only_tag_was_too_rare_still_counts_as_labelled(pivot):
    items = pl.DataFrame({"item": list("abcd"), "popularity": [1, 2, 3, 4]})
    labels = pl.DataFrame({"item": list("abc"), "tag": ["jazz", "jazz", "polka"]})
    index = build_index(Evidence.read(items, labels, pivot=pivot, min_items=2))
    assert list(scores(index, "jazz", unlabelled=True)) == ["d"]


@pytest.mark.parametrize(
    ("query", "examples"),
    [
        ("like Cotton Moon", ["s05", "s06"]),
        ("songs similar to 'cotton moon'", ["s05", "s06"]),
        ("Musik wie Cotton Moon", ["s05", "s06"]),
        ("like s21", ["s21"]),
        ("like Strobe Tunnel", ["s22"]),
        ("like Low Tide Dub by Salt Breeze", ["s44"]),
    ],
)
def test_likeness_is_the_cubed_cosine_of_tag_profiles(index, query, examples):
    table = index.annotate(top=None)
    counts = dict(table.group_by("tag").agg(pl.col("known").sum()).rows())
    wide = table.pivot("tag", index="item", values="score")
    profiles = wide.select(*counts).to_numpy() * np.log(34 / (np.array(list(counts.values())) + 1))
    asked = profiles[wide["item"].is_in(examples).to_numpy()].mean(axis=0, keepdims=True)
    likenesses = zip(wide["item"], cosine_similarity(asked, profiles)[0] ** 3, strict=True)
    expected = {item: likeness for item, likeness in likenesses if item not in examples}
    assert scores(index, query) == pytest.approx(expected, abs=1e-5)


def test_an_example_combines_with_other_terms(index):
    blues, jazz, energetic = (
        scores(index, q) for q in ("like Cotton Moon", "like Brass Errand", "energetic")
    )
    assert scores(index, "like Cotton Moon but energetic") == pytest.approx(
        {item: score * energetic[item] for item, score in blues.items()}, abs=1e-5
    )
    assert scores(index, "like Cotton Moon or Brass Errand") == pytest.approx(
        {item: 1 - (1 - blues[item]) * (1 - jazz[item]) for item in blues.keys() & jazz.keys()}, abs=1e-5
    )
    assert scores(index, "not like Cotton Moon") == pytest.approx(
        {item: 1 - score for item, score in blues.items()}, abs=1e-5
    )


def test_names_after_like(pivot):
    artists = ["Earth, Wind & Fire", "!!!", "Now or Never", "The Cure", "Air"]
    titles = ["Intro", "Intro", "Jazz", "Mellow", "Reggae or Not"]
    items = pl.DataFrame({"item": list("vwxyz"), "artist": artists, "title": titles, "popularity": range(5)})
    labels = pl.DataFrame({"item": list("vwx"), "tag": ["jazz", "reggae", "jazz"]})
    index = build_index(Evidence.read(items, labels, pivot=pivot))
    for query, terms, unknown in [
        ("like earth, wind and fire, not jazz", ["like Earth, Wind & Fire", "jazz"], ()),
        ("like !!!, Cure or now or never", ["like !!!", "like The Cure", "like Now or Never"], ()),
        ("like Intro by !!!", ["like Intro by !!!"], ()),
        ("like reggae or not", ["like Reggae or Not by Air"], ()),
        ("I like jazz", ["jazz"], ()),
        ("like Air, mellow", ["like Air"], ("mellow",)),
        ("like Purple Jazz Band, reggae", ["reggae"], ("like purple jazz band",)),
    ]:
        results = index.search(query)
        assert ([term.text for term in results.terms], results.unknown) == (terms, unknown)
    with pytest.raises(InputError, match="Intro by !!!"):
        index.search("like Intro")
