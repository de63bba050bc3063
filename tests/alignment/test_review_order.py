import pytest

import genrebridge as gb

SHOP = ["Pop", "Rock", "Jazz", "Electronic", "Metal"]
INDIE = ["leeds indie", "aarhus indie", "swedish indie", "deep indie"]
TAGS = [*INDIE, "indie pop", "jazz", "bebop", "hard bop", "death metal", "jumptek", "seen live"]


@pytest.fixture(scope="module")
def bridge():
    return gb.Bridge.build({"mine": TAGS}, SHOP)


def names(rows):
    return [row.tag.name for row in rows]


def test_a_head_that_the_source_lacks_comes_before_its_compounds(bridge):
    rows = bridge.review_order()
    head = next(row for row in rows if row.tag.name in ("indie", *INDIE))
    assert (head.tag.name, head.tag.is_unlisted, head.items) == ("indie", True, 0)
    assert {tag.name for tag in head.moves.tags} >= set(INDIE)
    assert set(names(rows)) >= set(TAGS)
    assert [row.gain for row in rows] == sorted((row.gain for row in rows), reverse=True)


def test_rows_that_one_decision_covers_give_way_to_others(bridge):
    alone = bridge.review_order({"leeds indie": 1})[0]
    covered = next(row for row in bridge.review_order() if row.tag.name == "leeds indie")
    assert covered.gain < alone.gain / 2


def test_items_count(bridge):
    rows = bridge.review_order({**dict.fromkeys(INDIE, 2), "jumptek": 500, "jazz": 500})
    assert names(rows)[0] == "jumptek"
    assert rows[names(rows).index("indie")].moves.items == 8


@pytest.mark.parametrize("tag", ["indie", "bebop", "jazz", "metal", "rock", "bop", "no such thing"])
def test_the_tags_said_to_move_are_those_that_do(tag):
    bridge = gb.Bridge.build({"mine": TAGS}, [*SHOP, "Shelf 9"])
    decided = bridge.with_decisions({tag: "Shelf 9"})
    moved = {each for each in TAGS if each != tag and "Shelf 9" in [r.tag for r in decided.assign(each)]}
    assert {each.name for each in bridge.moved_by(tag).tags} - {tag} == moved
    assert {each.name for each in decided.moved_by(tag).tags} == moved


def test_a_decided_tag_is_not_offered_and_shields_its_compounds(bridge):
    decided = bridge.with_decisions({"indie": "Rock", "jumptek": None})
    assert {"indie", "jumptek"}.isdisjoint(names(decided.review_order()))
    assert {tag.name for tag in decided.moved_by("rock").tags}.isdisjoint(INDIE)


def test_a_sheet_is_in_that_order_and_an_edited_head_carries(bridge, tmp_path):
    def subjects(**options):
        return list(dict.fromkeys(row.subject_label for row in bridge.export(tmp_path / "a.tsv", **options)))

    order = names(bridge.review_order())
    assert subjects() == [name for name in order if name in TAGS]
    assert subjects(heads=True) == order
    assert bridge.with_decisions(tmp_path / "a.tsv").source_tags == bridge.source_tags
    lines = [line.split("\t") for line in (tmp_path / "a.tsv").read_text().splitlines()]
    header = next(line for line in lines if "object_label" in line)
    row = next(line for line in lines if "indie" in line)
    row[header.index("object_label")], row[header.index("predicate_id")] = "Jazz", "skos:broadMatch"
    (tmp_path / "a.tsv").write_text("\n".join(map("\t".join, lines)))
    assert [each.tag for each in bridge.with_decisions(tmp_path / "a.tsv").assign("leeds indie")] == ["Jazz"]


def test_a_catalogue_names_the_head_to_check_first():
    summaries = []
    table = [{"genre": tag} for tag in (*INDIE * 100, "Jazz", "seen live")]
    gb.Bridge.build(target=["Pop", "Jazz"]).translate_items(table, assign=True, report=summaries.append)
    first, *others = summaries[0].doubtful
    assert (first.tag, first.items, first.moves) == ("indie", 0, 400)
    assert {each.tag for each in others} <= set(INDIE)


def test_a_family_that_names_its_shelf_waits_for_one_that_does_not():
    places = ("swedish", "german", "polish", "chilean", "belgian")
    counts = {f"{place} {head}": 1 for place in places for head in ("post-punk", "new wave")}
    order = names(gb.Bridge.build(target=["Punk", "Rock", "Pop"]).review_order(counts))
    assert order[0] == "new wave"
    assert order.index("swedish post-punk") < next(
        at for at, name in enumerate(order) if name.startswith("post")
    )
