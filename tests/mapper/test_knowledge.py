"""Words and parameters are triples in the bridge, which a user can change."""

import pytest

import genrebridge as gb

NEW_WORDS = """INSERT DATA {
    word:banging a gb:Mood ; skos:prefLabel "banging"@en .
    word:squelchy a gb:Manner ; skos:prefLabel "squelchy"@en ; gb:suggests dbr:Acid_house .
}"""


def setting(name, value):
    return f"DELETE WHERE {{ parameter:{name} rdf:value ?old }} ; " + (
        f"INSERT DATA {{ GRAPH graph:parameters {{ parameter:{name} rdf:value {value} }} }}"
    )


def outcome(bridge):
    texts = ("banging house", "squelchy", "deep house", "french punk rock")
    return [[(*each, each.confidence) for each in bridge.assign(text)] for text in texts]


@pytest.fixture(scope="module")
def bridge(small_pivot):
    return gb.Bridge.build(target=["House", "Rock"], pivot=small_pivot)


@pytest.fixture(scope="module")
def edited(bridge):
    return bridge.update(f"{NEW_WORDS} ; {setting('step-subgenre', 0.8)}")


def test_a_new_word_is_read(bridge, edited):
    assert bridge.explain("banging house").readings[0].terms[0].unknown == ("banging",)
    assert edited.explain("banging house").readings[0].terms[0].unknown == ()
    assert bridge.assign("squelchy") == []
    assert edited.assign("squelchy")[0].tag == "House"


def test_a_parameter_changes_that_bridge_alone(bridge, edited):
    assert edited.assign("deep house")[0].confidence < bridge.assign("deep house")[0].confidence


def test_edits_survive_a_snapshot_and_a_file(bridge, edited, tmp_path):
    edited.save(tmp_path / "edited.bridge")
    assert outcome(edited) != outcome(bridge)
    assert outcome(gb.Bridge.from_graph(edited.graph)) == outcome(edited)
    assert outcome(gb.Bridge.load(tmp_path / "edited.bridge")) == outcome(edited)


def test_a_deleted_parameter_has_its_usual_value(bridge, edited):
    reset = edited.update("DELETE WHERE { parameter:step-subgenre rdf:value ?old }")
    assert reset.assign("deep house")[0].confidence == bridge.assign("deep house")[0].confidence


def test_the_order_of_rules_is_a_parameter(bridge):
    assert bridge.explain("french punk rock").readings[0].anchors[0].rule == "parts"
    strict = bridge.update(setting("diffusion-rules", '"link label"'))
    assert strict.explain("french punk rock").readings[0].anchors == ()
    assert strict.assign("punk rock")[0].tag == "Rock"


@pytest.mark.parametrize(
    ("update", "message"),
    [
        (setting("step-subgenre", '"high"'), "step-subgenre is 'high'"),
        (setting("diffusion-rules", '"link guess"'), "no rule 'guess'"),
        ("INSERT DATA { parameter:step-subgenre rdf:value 0.5 }", "two values"),
    ],
    ids=["text", "rule", "twice"],
)
def test_a_bad_parameter_is_named_before_it_can_be_saved(bridge, update, message):
    with pytest.raises(gb.InputError, match=message):
        bridge.update(update)
