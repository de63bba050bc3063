"""What a person reviews is what gets written."""

import pytest

from genrebridge import Bridge

STATS = "acousticbrainz/acousticbrainz-mediaeval2017-{}-train.stats"
VOCABULARIES = {
    "beets": "vocabularies/beets-genres-tree.yaml",
    "europeana": "vocabularies/europeana-music-genres.rdf",
    "fma": "vocabularies/fma-genres.csv",
    "itunes": "vocabularies/itunes-genres.tsv",
    "discogs": STATS.format("discogs"),
    "diabolo": "doremus/genre-diabolo.ttl",
    "itema3": "doremus/genre-itema3.ttl",
}


def assert_written_as_aligned(bridge):
    alignment, tags = bridge.alignment(), bridge.source_tags
    unmatched, pairs = {row.subject for row in alignment.unmatched}, {}
    for pair in alignment.pairs:
        pairs.setdefault(pair.subject, {})[pair.object_label] = pair
    for system in {tag.system for tag in tags}:  # tags are read far sooner together
        bridge.translate({system: [tag.name for tag in tags if tag.system == system]})
    for tag in tags:
        written, own = bridge.assign({tag.system: [tag.name]}), pairs.get(tag.iri, {})
        assert not (written and tag.iri in unmatched), tag
        for target in (target for target, pair in own.items() if pair.relation == "exact"):
            assert written[0].tag == target, tag
        if bridge.learner is None:  # a fitted bridge also writes the tags that are likely for the item
            shown = {name: 1 if pair.reviewed else pair.confidence for name, pair in own.items()}
            assert {each.tag: shown[each.tag] for each in written} == pytest.approx(
                {each.tag: each.confidence for each in written}, abs=0.006
            ), tag


@pytest.mark.parametrize("target", VOCABULARIES)
def test_every_pair_of_real_vocabularies(data, target):
    """Each pair once: a target's sources are the three after it, in a ring of seven."""
    names, at = [*VOCABULARIES, *VOCABULARIES], list(VOCABULARIES).index(target)
    sources = {name: data / VOCABULARIES[name] for name in names[at + 1 : at + 4]}
    assert_written_as_aligned(Bridge.build(sources, data / VOCABULARIES[target], target_name=target))


def test_a_fitted_bridge(data):
    artists = data / "artists"
    bridge = Bridge.build(artists / "lastfm.txt", artists / "allmusic.txt")
    assert_written_as_aligned(bridge.fit(artists / "annotations.tsv", "map"))


def test_after_each_decision_the_alignment_is_that_of_a_bridge_loaded_anew(tmp_path):
    bridge = Bridge.build({"a": ["house", "deep house", "dub", "fado"]}, ["Dance", "Club", "Reggae"])
    seen = {bridge.alignment()}
    for tag, target, modifier in (("house", "Club", ""), ("dub", "Reggae", "Not"), ("house", "Club", "Not")):
        path = tmp_path / "decision.csv"
        path.write_text(
            f"subject_label,predicate_id,object_label,predicate_modifier\n{tag},broad,{target},{modifier}"
        )
        bridge = bridge.with_decisions(path)
        bridge.save(tmp_path / "a.bridge")
        assert bridge.alignment() == Bridge.load(tmp_path / "a.bridge").alignment()
        assert_written_as_aligned(bridge)
        seen.add(bridge.alignment())
    assert len(seen) == 4
