import json

import jsonschema
import pytest
import rdflib
from openapi_spec_validator import validate

from genrebridge import Bridge
from genrebridge.export.exporting import ExportOptions, export
from tests.server.vocabularies import MARKUP, RADIO, SHOP, decide


def as_json(results):
    def assigned(result):
        return (
            {"confidence": pytest.approx(result.confidence, abs=1e-6), "how": result.how}
            if result.how
            else {}
        )

    return [
        {**each._asdict(), "score": pytest.approx(each.score, abs=1e-6), **assigned(each)} for each in results
    ]


def test_a_translation_is_the_librarys(client, bridge):
    tags = ["stoner", "funeral doom metal", "seen live"]
    expected = {"results": as_json(bridge.translate(tags, 3, lang="fr")), "unmatched": ["seen live"]}
    assert "Métal" in [result["label"] for result in expected["results"]]
    for _ in range(2):  # the second time, the tags are known and need no thread
        assert client.get("/api/translate", params={"tag": tags, "top": 3, "lang": "fr"}).json() == expected
    for given in (tags, {"radio": tags}):
        assert client.post("/api/translate", json={"tags": given, "top": 3, "lang": "fr"}).json() == expected


def test_assign_gives_the_tags_to_write(client, bridge):
    reply = client.get("/api/translate", params={"tag": "acid house", "assign": "true", "ancestors": "true"})
    assert reply.json()["results"] == as_json(bridge.assign(["acid house"], ancestors=True))
    assert {result["tag"] for result in reply.json()["results"]} == {"House", "Electronic"}


def test_assign_has_no_limit_unless_one_is_given(client, bridge):
    tags = [tag.label for tag in bridge.target_tags]
    expected = as_json(bridge.assign(tags))
    assert len(expected) > 10
    assert client.get("/api/translate", params={"tag": tags, "assign": 1}).json()["results"] == expected
    batch = client.post("/api/translate/batch", json={"items": [{"tags": tags}], "assign": True}).json()
    assert batch["items"][0]["results"] == expected
    assert (
        len(client.post("/api/translate", json={"tags": tags, "assign": True, "top": 4}).json()["results"])
        == 4
    )


def test_assign_is_the_commands(client, bridge_file, run):
    tags = [*RADIO, "zorblax jazz", "Джаз", "psychedlic rock"]
    written = run("translate", "--bridge", bridge_file, "--assign", "--format", "json", *tags)
    reply = client.post("/api/translate", json={"tags": tags, "assign": True}).json()
    for row, result in zip(json.loads(written.out), reply["results"], strict=True):
        assert result == pytest.approx(row, abs=1e-3)


def test_a_weak_answer_is_reported_as_unmatched(client):
    asked = {"tag": ["punk", "zorblax jazz"], "assign": True}
    sure, weak = client.get("/api/translate", params=asked).json()["results"]
    assert (sure["how"], weak["tag"]) == ("same name", "Jazz")
    least = (sure["confidence"] + weak["confidence"]) / 2
    reply = client.get("/api/translate", params={**asked, "min_confidence": least}).json()
    assert reply == {"results": [sure], "unmatched": ["zorblax jazz"]}


@pytest.mark.parametrize(
    "tags",
    [
        {"bebop": 1, "punk": 100},
        {"radio": {"bebop": 1, "punk": 100}},
        [["bebop", 1], ["punk", 100]],
        [{"name": "bebop", "count": "1", "url": "x"}, {"name": "punk", "count": 100}],
    ],
)
def test_weights_count_in_every_shape(client, bridge, tags):
    for options, expected in (({}, bridge.translate), ({"assign": True}, bridge.assign)):
        reply = client.post("/api/translate", json={"tags": tags, **options}).json()
        assert reply["results"] == as_json(expected({"bebop": 1, "punk": 100}))
        in_url = {"tag": ["bebop", "punk"], "weight": [1, 100], **options}
        assert client.get("/api/translate", params=in_url).json() == reply
    assert [result["tag"] for result in reply["results"]] == ["Punk"]


def test_a_batch_keeps_order_and_ids(client, bridge):
    items = [{"id": "a", "tags": ["dub"]}, {"id": 0, "tags": []}, {"tags": "acid jazz"}]
    found = client.post("/api/translate/batch", json={"items": items, "top": 2}).json()["items"]
    assert [item.get("id") for item in found] == ["a", 0, None]
    assert [item["results"] for item in found] == [as_json(bridge.translate(i["tags"], 2)) for i in items]


def test_explain_gives_the_path(client):
    (reading,) = client.get("/api/explain", params={"tag": "acid house", "target": "House"}).json()[
        "readings"
    ]
    (link,) = reading["links"]
    assert [step["relation"] for step in link["path"]] == [None, "subgenre of"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("translate", "tag"),
        ("translate?tag=dub&top=0", "top"),
        ("translate?tag=dub&top=1&top=2", "top"),
        ("translate?tag=dub&tpo=3", "tpo"),
        ("translate?tag=dub&system=tv", "unknown system 'tv'"),
        ("translate?tag=dub&depth=1", "need assign"),
        ("translate?tag=dub&tag=punk&weight=1", "a weight for each"),
        ("translate?tag=dub&weight=-1", "0 or more"),
        ("translate?tag=dub&assign=true&min_confidence=2", "from 0 to 1"),
        ("translate?tag=%ff", "UTF-8"),
        ("translate?tag=" + "a" * 3000, "limit"),
        ("explain?tag=dub&target=Nothing", "no tag 'Nothing'"),
        ("export?format=pdf", "format"),
        ("export?license=mine", "must be an IRI"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_parameters_are_named(client, query, cause):
    reply = client.get("/api/" + query)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]


@pytest.mark.parametrize("body", [b"", b"{", b'{"tags": [1]}', b'{"tags": ["\\ud800"]}', b'{"tags": "\xff"}'])
def test_a_bad_body_is_a_client_error(client, body):
    assert client.post("/api/translate", content=body).status_code == 400


def test_completion_ranks_by_where_the_text_stands(client):
    def names(text, side):
        return [
            tag["tag"] for tag in client.get("/api/tags", params={"text": text, "side": side}).json()["tags"]
        ]

    assert names("rock", "target") == ["Rock", "Indie Rock", "Stoner Rock"]
    assert names("elektron", "target") == names("Electronnic", "target") == ["Electronic"]
    assert names("FORRO", "source")[0] == "forró"
    assert "vaporwave" in names("vapor", "source")  # from the pivot


def test_exports_hold_the_decisions(client, bridge):
    reply = client.get("/api/export", params={"format": "sssom", "min_confidence": 0.8})
    assert reply.content == export(bridge.model, "sssom", None, ExportOptions(min_confidence=0.8)).content
    assert reply.headers["content-disposition"] == 'attachment; filename="alignment.sssom.tsv"'

    decide(client, "dub", "accept", "Pop", relation="related")
    reply = client.get("/api/export", params={"syntax": "json-ld", "reviewed_only": "true"})
    graph = rdflib.Graph().parse(data=reply.text, format=reply.headers["content-type"])
    assert list(graph.objects(None, rdflib.SKOS.relatedMatch)) == [rdflib.URIRef(SHOP + "pop")]
    assert "cannot be written" in client.get("/api/export?format=sssom&syntax=trig").json()["error"]


def test_review_puts_the_doubtful_and_the_frequent_first(connect, examples, tmp_path):
    counts = {"punk": 1, "jazz": 40, "zorblax rock": 30, "blorpax rock": 300}
    rows = [f"{tag}{n}\tmine\t{tag}\n" for tag, count in counts.items() for n in range(count)]
    (tmp_path / "mine.tsv").write_text("item\tsystem\ttag\n" + "".join(rows))
    sheet = connect(Bridge.build([tmp_path / "mine.tsv"], examples / "shop.ttl")).get("/api/review").json()
    tags = [sheet["tags"][source] for source in dict.fromkeys(row["source"] for row in sheet["rows"])]
    listed = [(tag["tag"], tag["items"]) for tag in tags if not tag["is_head"]]
    assert listed == [("blorpax rock", 300), ("zorblax rock", 30), ("jazz", 40), ("punk", 1)]


def test_shares_add_up_for_many_tags(client, bridge):
    tags = [tag for tag in RADIO if tag != MARKUP]
    reply = client.get("/api/shares", params={"tag": tags}).json()
    (best,) = bridge.translate(tags, 1)
    assert (reply["target"], reply["score"]) == (best.tag, pytest.approx(best.score))
    assert sum(tag["share"] for tag in reply["tags"]) == pytest.approx(best.score, abs=1e-5)
    assert reply["tags"][-1] == {"text": "seen live", "share": 0, "alone": 0, "is_used": False}


def test_replies_fit_the_openapi_description(client):
    description = client.get("/openapi.json").json()
    validate(description)
    samples = {
        ("get", "/api/translate"): {"tag": "dub"},
        ("post", "/api/translate"): {"tags": ["dub"]},
        ("post", "/api/translate/batch"): {"items": [{"tags": "dub", "id": 1}]},
        ("get", "/api/explain"): {"tag": "stoner"},
        ("get", "/api/read"): {"tag": ["stoner", "shoeg"]},
        ("get", "/api/shares"): {"tag": ["stoner", "dub"]},
        ("post", "/api/decisions/preview"): {"decisions": [{"source": "metal", "verdict": "no-match"}]},
        ("post", "/api/decisions"): {"decisions": [{"source": "dub", "verdict": "reject", "target": "Pop"}]},
    }
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            given = {"params" if method == "get" else "json": samples.get((method, path))}
            reply = client.request(method, path, **given)
            assert reply.status_code == 200, path
            if content := operation["responses"]["200"]["content"].get("application/json"):
                jsonschema.validate(
                    reply.json(), {**content["schema"], "components": description["components"]}
                )
