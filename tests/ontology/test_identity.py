"""A tag with an id or an IRI is that id or IRI."""

from pathlib import Path

import pytest

import genrebridge as gb

VERSIONS = Path(__file__).parents[1] / "data" / "versions"
SHOP = "https://w3id.org/genrebridge/vocabulary/shop/"


@pytest.fixture
def build(small_pivot):
    def build(shop):
        return gb.Bridge.build({"shop": shop}, ["Latin", "Jazz", "Techno"], pivot=small_pivot)

    return build


def accepting(path, *subjects):
    target = "<https://w3id.org/genrebridge/vocabulary/target/Jazz>"
    path.write_text(
        "".join(f"<{iri}> <http://www.w3.org/2004/02/skos/core#broadMatch> {target} .\n" for iri in subjects)
    )
    return path


def decided(bridge):
    return {tag.name for tag in bridge.source_tags if tag.iri in bridge.model.decisions}


def test_a_decision_stays_with_the_id_when_another_tag_takes_the_name(build, tmp_path):
    old = build(VERSIONS / "v1" / "shop.csv").with_decisions(accepting(tmp_path / "a.nt", SHOP + "id.5"))
    old.export(tmp_path / "kept.sssom.tsv")
    assert decided(old) == {"Urban"}
    assert decided(build(VERSIONS / "v2" / "shop.csv").with_decisions(tmp_path / "kept.sssom.tsv")) == {
        "Urban Latin"
    }
    with pytest.raises(gb.InputError, match=r"no source vocabulary has the tag <.*id\.5>"):
        build([{"id": 8, "name": "Urban"}]).with_decisions(tmp_path / "kept.sssom.tsv")


def test_an_iri_that_was_minted_from_a_path_still_finds_its_tag(build, tmp_path):
    decisions = accepting(tmp_path / "a.nt", SHOP + "Urban", SHOP + "Electronica/Minimal")
    assert decided(build(VERSIONS / "v1" / "shop.csv").with_decisions(decisions)) == {"Urban", "Minimal"}
    with_iris = [{"uri": "urn:x:1", "name": "Urban"}, {"uri": "urn:x:2", "name": "Electronica > Minimal"}]
    assert set(build(with_iris).with_decisions(decisions).model.decisions) == {"urn:x:1", "urn:x:2"}


def test_iris_do_not_depend_on_labels_parents_or_how_a_number_is_written(build):
    flat = [{"id": "1.0", "name": "a"}, {"id": "/m/2", "name": "b"}]
    nested = [{"id": "/m/2", "name": "c", "children": [{"id": 1, "name": "d"}]}]
    iris = [{tag.iri for tag in build(shop).source_tags} for shop in (flat, nested)]
    assert iris[0] == iris[1] == {SHOP + "id.1", SHOP + "id.%2Fm%2F2"}


def test_one_id_in_two_places_is_one_tag_unless_it_tells_nothing(build):
    def under_both(first, second):
        tree = [{"name": "A", "children": [first]}, {"name": "B", "children": [second]}]
        return {
            tag.iri.removeprefix(SHOP): len(tag.parents) for tag in build(tree).source_tags if tag.parents
        }

    assert under_both({"id": 7, "name": "X"}, {"id": 7, "name": "X"}) == {"id.7": 2}
    assert under_both({"id": 1, "name": "X"}, {"id": 1, "name": "Y"}) == {"A/X": 1, "B/Y": 1}
    assert under_both({"slug": "x", "name": "X"}, {"slug": "x", "name": "X"}) == {"A/X": 1, "B/X": 1}
