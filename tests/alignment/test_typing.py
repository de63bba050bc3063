"""Which relation each kind of evidence gives."""

import pytest
import rdflib

from genrebridge import Bridge

PREFIXES = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix dbo: <http://dbpedia.org/ontology/> . @prefix : <urn:pivot:> .
@prefix a: <urn:a:> . @prefix b: <urn:b:> .
"""
# In DBpedia's style, with its faults: missing parents, a reversed edge, a redirect from a narrower genre.
PIVOT = """
:Rock_music dbo:musicSubgenre :Metal, :Punk_rock, :Stoner_rock .
:Metal dbo:musicSubgenre :Doom_metal, :Speed_metal, :Thrash_metal .
:Doom_metal dbo:musicSubgenre :Metal .
:Funeral_doom_metal a dbo:MusicGenre . :Post-punk dbo:stylisticOrigin :Punk_rock .
:Dub dbo:stylisticOrigin :Reggae, :Ska . :Reggae dbo:musicSubgenre :Dub .
:Rocksteady dbo:stylisticOrigin :Ska .
:Jazz dbo:musicFusionGenre :Electro_swing . :Hip_hop a dbo:MusicGenre . :Pop a dbo:MusicGenre .
:Pop_rock a dbo:MusicGenre . :Funk a dbo:MusicGenre . :Soul a dbo:MusicGenre .
:Rap dbo:wikiPageRedirects :Hip_hop . :Punk dbo:wikiPageRedirects :Punk_rock .
:Classic_rock dbo:wikiPageRedirects :Rock_music .
"""


def turtle(text):
    return rdflib.Graph().parse(data=PREFIXES + text, format="turtle")


@pytest.fixture(scope="module")
def pivot():
    graph = turtle(PIVOT)
    for genre in {node for node in graph.all_nodes() if node.startswith("urn:pivot:")}:
        graph.add(
            (genre, rdflib.RDFS.label, rdflib.Literal(genre.split(":")[-1].replace("_", " "), lang="en"))
        )
    return graph


def typed(bridge):
    return {f"{pair.subject_label} {pair.relation} {pair.object_label}" for pair in bridge.alignment().pairs}


def align(source, target, pivot=None, **options):
    return typed(Bridge.build({"a": source}, target, pivot=pivot, **options))


@pytest.mark.parametrize(
    ("tag", "target", "expected"),
    [
        ("hiphop", ["Hip-Hop", "Pop"], ["exact Hip-Hop"]),
        ("punk music", ["Punk"], ["exact Punk"]),
        ("rap", ["Hip-Hop"], ["close Hip-Hop"]),  # a shared redirect is no equivalence
        ("classic rock", ["Rock"], ["broad Rock"]),
        ("funeral doom metal", ["Metal", "Rock", "Jazz"], ["broad Metal"]),  # the nearest only
        ("metal", ["Doom Metal", "Funeral Doom Metal"], ["narrow Doom Metal"]),  # against the reversed edge
        ("rock", ["Metal"], ["narrow Metal"]),
        ("rock", ["Metal", "Rock"], ["exact Rock"]),
        ("dub", ["Reggae", "Ska"], ["broad Reggae"]),
        ("rocksteady", ["Ska"], ["related Ska"]),  # an origin is no parent
        ("post-punk", ["Punk"], ["related Punk"]),
        ("electro swing", ["Jazz"], ["broad Jazz"]),
        ("detroit rap", ["Hip Hop"], ["broad Hip Hop"]),
        ("jazz punk", ["Jazz", "Punk"], ["broad Punk", "related Jazz"]),
        ("pop rock", ["Pop/Rock"], ["broad Pop/Rock"]),
        ("funk", ["Funk / Soul"], ["broad Funk / Soul"]),
        ("Speed/Thrash Metal", ["Speed Metal", "Rock"], ["narrow Speed Metal", "broad Rock"]),
        ("Speed/Thrash Metal", ["Metal"], ["broad Metal"]),
        ("Dub; Speed Metal", ["Reggae", "Speed Metal"], ["related Reggae", "narrow Speed Metal"]),
        ("proto-funk", ["Funk"], ["related Funk"]),
        ("metal", ["Doom Metal", "Speed Metal"], ["narrow Doom Metal", "narrow Speed Metal"]),
        ("stoner rock", ["Swedish Pop/Rock"], []),
        ("bop", ["Pop"], []),
        ("trap", ["Rap"], []),
        ("Unknown", ["Pop"], []),
    ],
)
def test_relations_through_a_noisy_pivot(pivot, tag, target, expected):
    assert align([tag], target, pivot) == {f"{tag} {rest}" for rest in expected}


def test_a_genre_that_another_tag_stands_in_for_keeps_its_narrower_pairs():
    assert align(["rock"], ["Pop Rock", "Punk", "Jazz"]) == {"rock close Pop Rock", "rock narrow Punk"}


@pytest.mark.parametrize(
    ("tag", "target", "expected"),
    [
        ("hiphop", ["Hip-Hop", "Pop"], "exact Hip-Hop"),
        ("rap", ["Hip-Hop"], "close Hip-Hop"),
        ("dub", ["Reggae", "Pop"], "broad Reggae"),
        ("metal", ["Doom Metal"], "narrow Doom Metal"),
        ("rocksteady", ["Ska"], "related Ska"),
        ("post-punk", ["Punk"], "related Punk"),
        ("funk", ["Funk / Soul"], "broad Funk / Soul"),
        ("classic rock", ["Rock music"], "close Rock music"),
    ],
)
def test_the_papers_heaviest_weight_is_typed_by_the_pivot(pivot, tag, target, expected):
    assert align([tag], target, pivot, mapping="paper") == {f"{tag} {expected}"}


@pytest.mark.parametrize(
    ("label", "target", "expected"),
    [
        ('"Messes"@fr', "messe", "exact"),
        ('"Marches funèbres"@fr', "funeral march", "exact"),
        ('"Sonates (flûte et harpe)"@fr', "sonata", "broad"),
        ('"boston (danse)"@fr', "boston", "exact"),
        ('"Jazz with Funk elements"', "Jazz", "broad"),
        ('"quartet, vocal"', "Vocal", "broad"),
        ('"quartet, vocal"@en, "quatuor vocal"@fr', "quatuor vocal", "exact"),
        ('"zorgola"@fr ; skos:altLabel "air de cour"@fr', "Airs de cour", "close"),
        ('"metal"', "Heavy Metal", "close"),
        ('"opera buffa"@it ; skos:altLabel "opera"@it', "opera", "broad"),
        ('"ricercare"@it ; skos:altLabel "tiento"@es', "tiento", "close"),
        ('"zorgola"@it ; skos:altLabel "frimbette"@fr', "frimbette", "exact"),
    ],
)
def test_the_headings_of_a_thesaurus(label, target, expected):
    bridge = Bridge.build({"a": turtle(f"a:1 skos:prefLabel {label} .")}, [target])
    assert [pair.relation for pair in bridge.alignment().pairs] == [expected]


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ('"Gavottes"@fr', '"gavotte"@fr', "exact"),
        ('"jazz"@en, "pas redoublé"@fr', '"Pas redoublés"@fr', "exact"),
        ('"chant de marin"@fr', '"Chants des marins"@fr', "exact"),
        ('"bourrée (musique)"@fr', '"bourree"', "exact"),
        ('"bourrée (à trois temps)"@fr', '"bourrée"@fr', "broad"),
        ('"villanella"@it', '"villanelle"@fr', "exact"),
        ('"tarantina"@it', '"tarantine"@it', "close"),
        ('"work song"@en, "chant de travail"@fr', '"Arbeitslied"@de, "Chant de travail"@fr', "exact"),
        ('"Частушка"@ru', '"частушка"', "exact"),
        ('"vocalise"@fr, "vocalizzo"@it', '"musique vocale"@fr', "close"),
        ('"lamento"@it', '"mento"@fr', None),
    ],
)
def test_labels_alone_in_vocabularies_that_the_pivot_lacks(pivot, source, target, expected):
    bridge = Bridge.build(
        {"a": turtle(f"a:1 skos:prefLabel {source} .")}, turtle(f"b:1 skos:prefLabel {target} ."), pivot=pivot
    )
    assert [pair.relation for pair in bridge.alignment().pairs] == ([expected] if expected else [])


def test_a_preferred_label_wins_over_an_alternative_one(pivot):
    source = turtle('a:1 skos:prefLabel "air" ; skos:altLabel "ariette" . a:2 skos:prefLabel "ariette" .')
    assert align(source, ["ariette"], pivot) == {"ariette exact ariette", "air close ariette"}


def test_one_of_many_alternative_labels_is_no_synonym(pivot):
    palos = '"alegría", "bulería", "soleá", "siguiriya", "taranta"'
    source = turtle(f'a:1 skos:prefLabel "flamenco" ; skos:altLabel {palos} .')
    assert align(source, ["soleá"], pivot) == {"flamenco close soleá"}


def test_two_concepts_of_a_vocabulary_never_share_an_exact_match_but_spellings_do(pivot):
    twins = turtle('a:1 skos:prefLabel "gigue" . a:2 skos:prefLabel "Gigue" .')
    assert align(twins, ["gigue"], pivot) == {"gigue close gigue", "Gigue close gigue"}
    assert align(["hip hop", "hiphop"], ["Hip-Hop"], pivot) == {
        "hip hop exact Hip-Hop",
        "hiphop exact Hip-Hop",
    }


def test_a_tag_climbs_its_own_vocabulary_to_a_matched_ancestor(pivot):
    source = {"Danses": {"Danses de cour": ["pavane"]}}
    assert "pavane broad Danse" in align(source, ["Danse", "Chant"], pivot)


def test_stated_links_outrank_labels(pivot):
    source = turtle("""
        a:1 skos:prefLabel "x1" ; skos:exactMatch <urn:wikidata:7> .
        a:2 skos:prefLabel "jig" ; skos:broadMatch b:2 .""")
    target = turtle('b:1 skos:prefLabel "y1" ; skos:exactMatch <urn:wikidata:7> . b:2 skos:prefLabel "jig" .')
    assert align(source, target, pivot) == {"x1 exact y1", "jig broad jig"}


def test_a_shared_link_is_exact_only_if_both_links_are(pivot):
    source = turtle("""a:1 skos:prefLabel "kehtolaulut"@fi ; skos:exactMatch <urn:lc:1> .
        a:2 skos:prefLabel "työlaulut"@fi ; skos:closeMatch <urn:lc:2> .""")
    target = turtle("""b:1 skos:prefLabel "Vaggvisor"@sv ; skos:exactMatch <urn:lc:1> .
        b:2 skos:prefLabel "Arbetssånger"@sv ; skos:closeMatch <urn:lc:2> .""")
    bridge = Bridge.build({"a": source}, target, pivot=pivot)
    assert typed(bridge) == {"kehtolaulut exact Vaggvisor", "työlaulut close Arbetssånger"}
    assert [each.tag for each in bridge.assign(["työlaulut"])] == ["Arbetssånger"]


def test_links_to_one_authority_pair_tags_whatever_their_labels(pivot):
    source = turtle('a:1 skos:prefLabel "rock" ; skos:exactMatch <urn:lc:1> .')
    target = turtle('b:1 skos:prefLabel "x1" ; skos:exactMatch <urn:lc:1> . b:2 skos:prefLabel "Rock" .')
    bridge = Bridge.build({"a": source}, target, pivot=pivot)
    assert typed(bridge) == {"rock exact x1"}
    assert [each.tag for each in bridge.assign(["rock"])] == ["x1"]


def test_tags_in_two_languages_are_paired_as_they_are_assigned():
    source = turtle('a:1 skos:prefLabel "Progressiv rock"@sv . a:2 skos:prefLabel "Syntpop"@sv .')
    bridge = Bridge.build({"a": source}, ["Progressive rock (Music)", "Synthpop (Music)", "Rock music"])
    assert typed(bridge) == {
        "Progressiv rock exact Progressive rock (Music)",
        "Syntpop exact Synthpop (Music)",
    }
    assert [each.tag for each in bridge.assign(["Syntpop"])] == ["Synthpop (Music)"]


def test_an_answer_that_clashes_is_reported_and_retyped(pivot, run, tmp_path):
    source = turtle('a:1 skos:prefLabel "doom metal" ; skos:related a:2 . a:2 skos:prefLabel "rock" .')
    bridge = Bridge.build({"a": source}, ["Metal"], pivot=pivot)
    (clash,) = bridge.alignment().dropped
    assert (clash.pair.subject_label, clash.pair.relation) == ("rock", "narrow")
    assert typed(bridge) == {"doom metal broad Metal", "rock related Metal"}
    bridge.save(tmp_path / "a.bridge")
    assert f"dropped {clash}" in run("export", tmp_path / "a.bridge").err


def test_with_the_core_graph():
    source = {
        "rock": ["hardcore", "prog"],
        "electronic": ["hardcore"],
        "jazz": ["modern"],
        "r&b": [],
        "d+b": [],
    }
    source |= {"deep house": [], "Русский рок": [], "seen live": []}
    target = {"Rock": ["Hardcore", "Russian Rock"], "Classical": ["Modern"], "Jazz": [], "House": []}
    target |= {"Rhythm & Blues": [], "Drum and Bass": [], "Electronic": []}
    assert align(source, target) >= {
        "rock > hardcore exact Hardcore",
        "electronic > hardcore broad Electronic",
        "modern broad Jazz",
        "deep house broad House",
        "r&b exact Rhythm & Blues",
        "d+b exact Drum and Bass",
        "Русский рок exact Russian Rock",
    }
    assert not {"electronic > hardcore close Hardcore", "modern exact Modern"} & align(source, target)


def test_annotations_add_and_refute_pairs(pivot):
    groups = [("zeuhl", "Kobaian", 30), ("mathcore", "Loud", 20), ("sludge", "Loud", 90)]
    groups += [("garage", "Guitars", 60), ("2-step", "Garage", 60)]
    rows = [
        {"item": f"{source}{number}", "system": system, "tag": tag}
        for source, target, count in groups
        for number in range(count)
        for system, tag in (("a", source), ("target", target))
    ]
    cold = Bridge.build({"a": [g[0] for g in groups]}, sorted({g[1] for g in groups}), pivot=pivot)
    assert typed(cold) == {"garage exact Garage"}
    fitted = typed(cold.fit(rows, learner="map"))
    assert fitted >= {
        "zeuhl close Kobaian",
        "mathcore broad Loud",
        "garage related Garage",
        "garage close Guitars",
    }


def test_an_item_table_gives_one_row_for_each_tag_the_most_frequent_first(pivot):
    tags = ["seen live"] * 2 + ["jazz punk"] * 3 + ["funk"]
    bridge = Bridge.build(
        {"a": [{"item": n, "tag": tag} for n, tag in enumerate(tags)]}, ["Jazz", "Punk", "Funk"], pivot=pivot
    )
    assert [(row.subject_label, row.items) for row in bridge.alignment()] == [
        ("jazz punk", 3),
        ("seen live", 2),
        ("funk", 1),
    ]
    assert len(bridge.alignment(all_pairs=True)) == 4


def test_a_target_tag_in_a_foreign_branch_gives_way_to_its_namesake():
    target = {"Classical": ["Electronic"], "Electronic": [], "Latino": ["Rock y Alternativo"]}
    target |= {"Alternative": [], "Rock": [], "Dance": ["Garage"]}
    source = {"chiptune": [], "Rock": ["shoegaze", "Garage"]}
    bridge = Bridge.build({"a": source}, {"Music": target})
    assert typed(bridge) == {
        "chiptune broad Music > Electronic",
        "Rock exact Rock",
        "shoegaze broad Alternative",
        "Garage broad Rock",
    }


def test_a_catch_all_is_a_last_resort():
    assert align(["milonga"], ["other latin", "Latin"]) == {"milonga broad Latin"}
    assert align(["milonga"], ["other latin"]) == {"milonga broad other latin"}
    assert align(["latin"], ["other latin"]) == {"latin close other latin"}


def test_no_sure_chain_runs_through_an_ancestor_whose_meaning_is_a_guess():
    source = {"Reggae - Dub": ["Reggae - Dancehall"]}
    found = align(source, {"Reggae": ["Dub"]})
    assert {pair for pair in found if "Dancehall" in pair} == {"Reggae - Dancehall broad Reggae"}
    assert "afropop fusion broad jazz fusion" not in {
        f"{pair.subject_label} {pair.relation} {pair.object_label}"
        for pair in Bridge.build({"a": ["afropop fusion"]}, ["jazz fusion"]).alignment().pairs
        if pair.confidence >= 0.7
    }


def test_plain_equivalents_are_not_broad():
    folk = turtle('a:1 skos:prefLabel "Folk music"@en, "Musique traditionnelle"@fr .')
    assert align(folk, ["Folk"]) == {"Folk music exact Folk"}
    assert align(["Be-Bop"], ["Bop"]) in ({"Be-Bop close Bop"}, {"Be-Bop exact Bop"})
    assert align({"Blues": ["Gospel"]}, ["Gospel"]) & {"Gospel close Gospel", "Gospel exact Gospel"}
