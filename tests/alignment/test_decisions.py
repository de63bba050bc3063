import csv

import pytest

from genrebridge import Bridge
from genrebridge.alignment.formats.pairs import NoMatch, Pair, Relation
from genrebridge.errors import InputError

SHOP, RADIO = "https://example.org/shop/", "https://w3id.org/genrebridge/vocabulary/radio/"


def top(bridge, tag):
    return [result.tag for result in bridge.translate([tag])]


def reviewed(bridge):
    return {
        (row.subject_label, "none") if isinstance(row, NoMatch)
        else (row.subject_label, "not" if row.negated else row.relation, row.object_label)
        for row in bridge.alignment()
        if row.reviewed
    }  # fmt: skip


def edited(bridge, path, edits, **options):
    """Export a sheet, and change cells in the first row of each tag named."""
    bridge.export(path, **options)
    rows = list(csv.reader(path.open(encoding="utf-8"), delimiter="\t"))
    header = next(row for row in rows if row[0] == "subject_id")
    for tag, cells in edits.items():
        row = next(row for row in rows if row[1:2] == [tag])
        for column, value in cells.items():
            row[header.index(column)] = value
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter="\t").writerows(rows)
    return path


EDITS = {
    "dub": {"predicate_modifier": "Not"},
    "stoner": {"predicate_id": "skos:exactMatch"},
    "punk": {"mapping_justification": "semapv:ManualMappingCuration"},
    "chillout": {"object_id": "shop:ambient"},
    "cumbia": {"object_label": "Folk, World, & Country"},
    "seen live": {"object_label": "pop", "predicate_id": "related"},
    "bebop": {"object_id": "sssom:NoTermFound"},
}
DECIDED = {
    ("dub", "not", "Reggae"),
    ("stoner", "exact", "Stoner Rock"),
    ("punk", "exact", "Punk"),
    ("chillout", "broad", "Ambient"),
    ("chillout", "not", "Electronic"),
    ("cumbia", "broad", "Folk, World, & Country"),
    ("cumbia", "not", "Latin"),
    ("seen live", "related", "Pop"),
    ("bebop", "none"),
}


@pytest.mark.parametrize("base", [None, "https://example.org/id/"])
def test_only_the_edited_rows_of_a_sheet_are_decisions(shop, tmp_path, base):
    decided = shop.with_decisions(edited(shop, tmp_path / "review.tsv", EDITS, base=base))
    assert reviewed(decided) == DECIDED
    assert "Reggae" in top(shop, "dub") and "Reggae" not in top(decided, "dub")
    assert top(decided, "chillout")[0] == "Ambient"
    assert top(decided, "bebop") == []


def test_the_round_trip_survives_a_rebuild_and_a_second_export(run, shop, examples, tmp_path):
    sheet, build = edited(shop, tmp_path / "review.tsv", EDITS), ["build", "-o", tmp_path / "a.bridge"]
    build += ["--from", examples / "radio.txt", "--to", examples / "shop.ttl", "--decisions"]
    assert "unedited proposals left undecided" in run(*build, sheet).err
    assert run("export", tmp_path / "a.bridge", "--reviewed-only", "-o", tmp_path / "kept.tsv").code == 0
    assert reviewed(shop.with_decisions(tmp_path / "kept.tsv")) == DECIDED


def test_accept_all(run, shop, shop_file, tmp_path):
    run(
        "decide", shop_file, edited(shop, tmp_path / "a.tsv", {}), "--accept-all", "-o", tmp_path / "a.bridge"
    )
    alignment = Bridge.load(tmp_path / "a.bridge").alignment()
    assert all(row.reviewed for row in alignment)  # and accepting a pair brings up no ancestor of its target
    assert {pair.triple for pair in alignment.pairs} == {pair.triple for pair in shop.alignment().pairs}


def test_decisions_outrank_the_data_with_no_refit(shop, examples):
    fitted = shop.fit(examples / "annotations.tsv", learner="map")
    rows = [
        Pair(RADIO + "doom", Relation.BROAD, SHOP + "metal", negated=True),
        Pair(RADIO + "doom", Relation.EXACT, SHOP + "jazz"),
    ]
    decided = fitted.with_decisions(rows)
    assert "Metal" in top(fitted, "doom")[:2]
    assert top(decided, "doom")[0] == "Jazz" and "Metal" not in top(decided, "doom")
    weights = {str(row.target): float(row.prior) for row in decided.query("weights", tag="doom")}
    assert weights[SHOP + "jazz"] == 1 and SHOP + "metal" not in weights


def test_a_rejected_pair_gives_way_to_the_next_best(shop):
    decided = shop.with_decisions(
        [Pair(RADIO + "deep_house", Relation.EXACT, SHOP + "deep-house", negated=True)]
    )
    pairs = [pair for pair in decided.alignment().pairs if pair.subject_label == "deep house"]
    assert [(pair.relation, pair.object_label) for pair in pairs] == [("broad", "House")]


def test_a_later_decision_replaces_an_earlier_one_and_keeps_the_rest(shop):
    dub, fado = Pair(RADIO + "dub", Relation.CLOSE, SHOP + "pop"), NoMatch(RADIO + "fado")
    first = shop.with_decisions([dub, fado])
    assert reviewed(first.with_decisions([NoMatch(dub.subject)])) == {("dub", "none"), ("fado", "none")}
    second = first.with_decisions([Pair(fado.subject, Relation.BROAD, SHOP + "latin")])
    assert reviewed(second) == {("dub", "close", "Pop"), ("fado", "broad", "Latin")}


def test_rejecting_one_relation_and_accepting_another_is_a_retype(shop):
    rows = [Pair(RADIO + "punk", Relation.CLOSE, SHOP + "punk")]
    rows.append(Pair(RADIO + "punk", Relation.EXACT, SHOP + "punk", negated=True))
    assert reviewed(shop.with_decisions(rows)) == {("punk", "close", "Punk")}


def test_skos_written_from_the_other_side_is_inverted(shop, tmp_path):
    (tmp_path / "a.nt").write_text(f"<{SHOP}ambient> <{Relation.NARROW.iri}> <{RADIO}dub> .")
    assert reviewed(shop.with_decisions(tmp_path / "a.nt")) == {("dub", "broad", "Ambient")}


def test_a_tag_that_no_source_lists_is_added(run, shop_file, tmp_path):
    (tmp_path / "a.csv").write_text("subject_label,predicate_id,object_label\nSunday Tunes,broad,Jazz\n")
    result = run("decide", shop_file, tmp_path / "a.csv", "-o", tmp_path / "a.bridge")
    assert "added 'Sunday Tunes' to the source 'radio'" in result.err
    assert top(Bridge.load(tmp_path / "a.bridge"), "sunday tunes")[0] == "Jazz"


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"object_id": "shop:nope"}, "has no tag <https://example.org/shop/nope>"),
        ({"object_label": "Regae x"}, "has no tag 'Regae x'"),
        ({"subject_id": "shop:nope"}, "no source vocabulary has the tag"),
        ({"object_id": "nope:1"}, "prefix 'nope'"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_saved(run, shop, shop_file, tmp_path, cells, cause):
    result = run(
        "decide", shop_file, edited(shop, tmp_path / "a.tsv", {"bebop": cells}), "-o", tmp_path / "b"
    )
    lines = [line for line in (tmp_path / "a.tsv").read_text().splitlines() if not line.startswith("#")]
    number = next(number for number, line in enumerate(lines) if "\tbebop\t" in line)
    assert result.code == 1 and f"row {number} below the header (bebop)" in result.err and cause in result.err
    assert not (tmp_path / "b").exists()


def test_unknown_tags_can_be_skipped_aloud(run, shop, shop_file, tmp_path):
    sheet = edited(shop, tmp_path / "a.tsv", {"bebop": {"object_id": "shop:nope"}, "dub": EDITS["dub"]})
    with pytest.raises(InputError):
        shop.with_decisions(sheet)
    result = run("decide", shop_file, sheet, "--skip-unknown", "-o", tmp_path / "a.bridge")
    assert "shop/nope" in result.err
    assert reviewed(Bridge.load(tmp_path / "a.bridge")) == {("dub", "not", "Reggae")}


def test_the_doremus_reference_as_decisions(doremus, data):
    reference = data / "doremus" / "genres_iaml_diabolo_valide.rdf"
    decided = doremus["diabolo"].with_decisions(reference)
    assert decided.compare(reference).exact.recall == 1
    rejected = {(pair.subject, pair.object) for pair in decided.alignment().rejected}
    assert len(rejected) > 200
    assert rejected.isdisjoint((pair.subject, pair.object) for pair in decided.alignment().pairs)


def test_a_label_that_the_target_has_since_changed_is_no_edit(shop, tmp_path):
    sheet = edited(shop, tmp_path / "a.tsv", {})
    renamed = shop.update(
        f"DELETE {{ ?s skos:prefLabel ?l }} INSERT {{ ?s skos:prefLabel 'Island' }} "
        f"WHERE {{ BIND(<{SHOP}reggae> AS ?s) ?s skos:prefLabel ?l }}"
    )
    assert "Island" in {tag.label for tag in renamed.target_tags}
    assert reviewed(renamed.with_decisions(sheet)) == set()


def sheet_of(path, *lines):
    path.write_text("\n".join(["subject_label,predicate_id,object_label,predicate_modifier", *lines]))
    return path


def test_an_ambiguous_label_is_refused_with_its_paths(tmp_path):
    bridge = Bridge.build({"a": {"punk": ["hardcore"], "techno": ["hardcore"]}}, ["Gabber"])
    with pytest.raises(InputError, match="punk > hardcore, techno > hardcore"):
        bridge.with_decisions(sheet_of(tmp_path / "a.csv", "hardcore,close,Gabber,"))
    decided = bridge.with_decisions(sheet_of(tmp_path / "a.csv", "techno > hardcore,close,Gabber,"))
    assert reviewed(decided) == {("techno > hardcore", "close", "Gabber")}


def test_a_typo_adds_no_tag_to_a_source_with_its_own_iris(examples, tmp_path):
    bridge = Bridge.build(examples / "shop.ttl", ["Calm"])
    with pytest.raises(InputError, match="did you mean 'Ambient'"):
        bridge.with_decisions(sheet_of(tmp_path / "a.csv", "Ambeint,broad,Calm,"))


@pytest.mark.parametrize("base", [None, "https://example.org/id/"])
@pytest.mark.parametrize(("edits", "expected"), [({}, set()), (EDITS, DECIDED)])
def test_a_sheet_without_its_other_column_decides_only_its_edits(shop, tmp_path, base, edits, expected):
    sheet = edited(shop, tmp_path / "a.tsv", edits, base=base)
    sheet.write_text("\n".join(line.rsplit("\t", 1)[0] for line in sheet.read_text().splitlines()))
    decided = shop.with_decisions(sheet)
    assert reviewed(decided) == expected
    assert reviewed(decided.with_decisions(sheet)) == expected
    sheet.write_text(sheet.read_text().replace("mapping_tool: genrebridge", "mapping_tool: another"))
    assert ("doom", "broad", "Metal") in reviewed(shop.with_decisions(sheet))


@pytest.mark.parametrize("denial", ["dub,broad,Jazz,Not", "dub,exact,sssom:NoTermFound,"])
def test_rows_that_contradict_each_other_are_named(shop, tmp_path, denial):
    sheet = sheet_of(tmp_path / "a.csv", "dub,broad,Jazz,", denial)
    sheet.write_text(sheet.read_text().replace("object_label", "object_id"))
    with pytest.raises(InputError, match=r"row 1 .* accepts 'Jazz', but .* row 2 "):
        shop.with_decisions(sheet)


def test_an_id_and_a_label_edited_to_different_tags_are_refused(shop, tmp_path):
    cells = {"object_id": "shop:ambient", "object_label": "Pop"}
    with pytest.raises(InputError, match=r"\(dub\): object_id is 'Ambient', but object_label is 'Pop'"):
        shop.with_decisions(edited(shop, tmp_path / "a.tsv", {"dub": cells}))
    shop.with_decisions(edited(shop, tmp_path / "a.tsv", {"dub": cells | {"object_label": "ambient"}}))


def test_comments(run, shop, shop_file, tmp_path):
    edits = {tag: EDITS[tag] for tag in ("stoner", "cumbia")} | {"dub": {"comment": "wrong!"}}
    edits["chillout"] = EDITS["chillout"] | {"comment": "calmer"}
    result = run("decide", shop_file, edited(shop, tmp_path / "a.tsv", edits), "-o", tmp_path / "a.bridge")
    assert result.err.count("only its comment") == 1 and "(dub): only its comment" in result.err
    pairs = Bridge.load(tmp_path / "a.bridge").alignment().pairs
    comments = {pair.subject_label: pair.comment for pair in pairs if pair.reviewed}
    assert comments == {"stoner": "", "cumbia": "", "chillout": "calmer"}


@pytest.mark.parametrize("format", ["alignment", "owl"])
def test_rdf_is_taken_whole_and_aloud_but_for_unreviewed_no_matches(run, shop, shop_file, tmp_path, format):
    written = run("export", shop_file, "--format", format, "-o", tmp_path / "a.rdf")
    assert ("cannot hold them" in written.err) == (format == "alignment")
    result = run("decide", shop_file, tmp_path / "a.rdf", "-o", tmp_path / "a.bridge")
    assert f"accepted {len(shop.alignment().pairs)} mappings that the file marks as unreviewed" in result.err
    alignment = Bridge.load(tmp_path / "a.bridge").alignment()
    assert all(pair.reviewed for pair in alignment.pairs)
    assert {row.reviewed for row in alignment.unmatched} == {False}
