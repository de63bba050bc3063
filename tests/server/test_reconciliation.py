import json

import jsonschema
import pytest

from genrebridge import Bridge
from tests.server.vocabularies import SHOP, decide

OPENREFINE = {"origin": "http://127.0.0.1:3333"}


def having(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


def many(items):
    return {"type": "array", "items": items}


TEXT, NUMBER = {"type": "string"}, {"type": "number"}
NAMED = having(id=TEXT, name=TEXT)
TEMPLATE = {"type": "string", "pattern": r"\{\{id\}\}"}
SERVICE = having(service_url=TEXT, service_path=TEXT)
MANIFEST = having(
    versions={"contains": {"const": "0.2"}, "type": "array"},
    name=TEXT,
    identifierSpace=TEXT,
    schemaSpace=TEXT,
    defaultTypes=many(NAMED),
    view=having(url=TEMPLATE),
    preview=having(url=TEMPLATE, width={"type": "integer"}, height={"type": "integer"}),
    suggest=having(entity=SERVICE, type=SERVICE, property=SERVICE),
    extend=having(propose_properties=SERVICE),
)
RESULT = having(
    result=many(having(id=TEXT, name=TEXT, score=NUMBER, match={"type": "boolean"}, type=many(NAMED)))
)


def reconciled(client, *cells, **options):
    queries = {f"q{number}": {"query": cell, **options} for number, cell in enumerate(cells)}
    reply = client.post("/reconcile", data={"queries": json.dumps(queries)}, headers=OPENREFINE).json()
    jsonschema.validate(reply, having(**dict.fromkeys(queries, RESULT)))
    return [reply[key]["result"] for key in queries]


def matched(client, *cells):
    return [[each["name"] for each in found if each["match"]] for found in reconciled(client, *cells)]


def test_the_manifest_leads_to_every_service(client):
    reply = client.get("/reconcile", headers=OPENREFINE)
    assert reply.headers["access-control-allow-origin"] == OPENREFINE["origin"]
    assert client.options("/reconcile", headers=OPENREFINE).status_code == 204
    manifest = reply.json()
    jsonschema.validate(manifest, MANIFEST)
    for kind, prefix, name in (
        ("entity", "ston", "Stoner Rock"),
        ("type", "gen", "Genre"),
        ("property", "bro", "Broader genre"),
    ):
        url = "".join(manifest["suggest"][kind].values())
        found = client.get(url, params={"prefix": prefix, "spell": "always"}).json()
        jsonschema.validate(found, having(result=many(NAMED)))
        assert [each["name"] for each in found["result"]] == [name]
        assert client.get(url, params={"prefix": prefix, "cursor": 1}).json() == {"result": []}
    proposed = client.get("".join(manifest["extend"]["propose_properties"].values())).json()
    jsonschema.validate(proposed, having(type=TEXT, properties=many(NAMED)))
    preview = client.get(manifest["preview"]["url"].replace("{{id}}", SHOP + "polka")).text
    assert "&lt;script&gt;" in preview
    assert "<script" not in preview and "<b>not" not in preview


def test_only_a_tags_own_name_is_a_match(client):
    assert matched(client, "hiphop", "STONER-ROCK", "Musique electronique") == [
        ["Hip Hop"],
        ["Stoner Rock"],
        ["Electronic"],
    ]
    unsure = reconciled(client, "acid house", "Electronnic", "Jazz; Punk", "Stoner/Rock")
    assert [found[0]["name"] for found in unsure[:2]] == ["House", "Electronic"]
    assert all(found and not any(each["match"] for each in found) for found in unsure)


def test_the_first_candidates_are_the_assigned_tags_with_their_confidence(client, bridge):
    cells = ["acid house", "Прогресивний рок", "zorblax jazz", "bebop; thrash"]
    for cell, found in zip(cells, reconciled(client, *cells), strict=True):
        answers = sorted(bridge.assign([cell]), key=lambda answer: -answer.confidence)
        assert answers
        assert {each["id"] for each in found[: len(answers)]} == {answer.iri for answer in answers}
        assert found[0]["score"] == pytest.approx(100 * answers[0].confidence, abs=1)
        assert any(answer.how.lower() in found[0]["description"].lower() for answer in answers)
    queries = json.dumps({cell: {"query": cell} for cell in ("punk", "zorblax jazz")})
    reply = client.post("/reconcile?min_confidence=0.95", data={"queries": queries}).json()
    assert [[each["name"] for each in found["result"]] for found in reply.values()] == [["Punk"], []]


def test_namesakes_are_no_match(connect):
    both = Bridge.build(
        {"mine": {"Rock": ["Garage"]}}, {"Rock": ["Hardcore"], "Electronic": ["Hardcore", "Garage"]}
    )
    assert matched(connect(both), "hardcore", "Rock > Hardcore", "garage") == [[], ["Rock > Hardcore"], []]


def test_decisions_make_and_unmake_matches(client):
    decide(client, "doom", "accept", "Metal")
    decide(client, "thrash", "accept", "Metal", relation="broad")
    decide(client, "punk", "reject", "Punk")
    assert matched(client, "doom", "thrash", "punk", "doom; thrash") == [["Metal"], [], [], []]
    assert "Punk" not in [each["name"] for each in reconciled(client, "punk")[0]]


def test_an_odd_cell_does_not_fail_the_batch(client):
    *odd, found = reconciled(client, "", "seen live", 1999, "x" * 5000, "nu jazz", limit=2, type="any")
    assert odd == [[]] * 4
    assert len(found) == 2
    assert found[0]["score"] >= found[1]["score"]
    assert client.post("/reconcile", data={"queries": "{"}).status_code == 400


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_column_can_be_extended(client, method):
    wanted = {
        "ids": [SHOP + "metal", "gone"],
        "properties": [{"id": "id"}, {"id": "top"}, {"id": "label@fr"}],
    }
    fields = {"params" if method == "GET" else "data": {"extend": json.dumps(wanted)}}
    reply = client.request(method, "/reconcile", **fields).json()
    assert [each["id"] for each in reply["meta"]] == ["id", "top", "label@fr"]
    assert reply["rows"] == {
        SHOP + "metal": {
            "id": [{"str": "G02"}],
            "top": [{"id": SHOP + "rock", "name": "Rock"}],
            "label@fr": [{"str": "Métal"}],
        },
        "gone": {"id": [], "top": [], "label@fr": []},
    }
