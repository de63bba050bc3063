"""The protocol's requests and replies."""

from typing import Annotated

from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

import genrebridge
from genrebridge.limits import MAX_TAG_LENGTH
from genrebridge.ontology.namespaces import SKOS, vocabulary_iri
from genrebridge.server.base import Base
from genrebridge.server.messages import from_fields, from_json, json_reply, read_fields
from genrebridge.server.reconciliation import entities
from genrebridge.server.reconciliation.candidates import Candidate, candidates
from genrebridge.server.reconciliation.entities import CONCEPT
from genrebridge.server.reconciliation.preview import preview
from genrebridge.server.service import Service
from genrebridge.server.settings import MAX_BATCH
from genrebridge.server.snapshot import Snapshot

_MOST_CANDIDATES = 100
_USUAL_CANDIDATES = 5
_SUGGESTIONS = 20


class Query(Struct):
    """There is one type, and other columns say nothing about a genre's name, so both are ignored."""

    query: str | int | float = ""
    limit: float | None = None


class Property(Struct):
    id: str


class Extension(Struct):
    ids: Annotated[list[str], Meta(max_length=MAX_BATCH)]
    properties: Annotated[list[Property], Meta(max_length=20)]


class Parameters(Struct):
    queries: str | None = None
    extend: str | None = None
    prefix: Annotated[str, Meta(max_length=MAX_TAG_LENGTH)] = ""
    cursor: Annotated[int, Meta(ge=0)] = 0
    min_confidence: Annotated[float, Meta(ge=0, le=1)] | None = None


Batch = Annotated[dict[str, Query], Meta(max_length=MAX_BATCH)]


async def reconcile(service: Service, request: Request) -> Response:
    """Candidates for `queries`, values for `extend`, and otherwise the manifest."""
    snapshot, asked = await service.current(), await _parameters(request)
    if asked.queries is not None:
        batch: Batch = from_json(asked.queries, Batch)
        return json_reply(await run_in_threadpool(_results, snapshot, batch, asked.min_confidence))
    if asked.extend is not None:
        extension = from_json(asked.extend, Extension)
        wanted = [each.id for each in extension.properties]
        return json_reply(await run_in_threadpool(entities.extension, extension.ids, wanted, snapshot.base))
    if request.method == "POST":
        raise HTTPException(400, "send a form with the field 'queries' or 'extend'")
    return json_reply(_manifest(snapshot.base, f"{request.base_url}reconcile"))


async def suggest_entities(service: Service, request: Request) -> Response:
    base, asked = (await service.current()).base, await _parameters(request)

    def suggestions() -> list[dict[str, object]]:
        found = base.saved.targets.completions(asked.prefix, asked.cursor + _SUGGESTIONS)
        tags = (found or base.saved.targets.look_alikes(asked.prefix))[asked.cursor :]
        return [entities.entity(tag, base) | {"notable": [CONCEPT]} for tag in tags]

    return json_reply({"result": await run_in_threadpool(suggestions)})


async def suggest_types(service: Service, request: Request) -> Response:
    return _suggested([CONCEPT], await _parameters(request))


async def suggest_properties(service: Service, request: Request) -> Response:
    return _suggested(_properties((await service.current()).base), await _parameters(request))


async def propose_properties(service: Service, request: Request) -> Response:
    return json_reply({"type": CONCEPT["id"], "properties": _properties((await service.current()).base)})


async def show_entity(service: Service, request: Request) -> Response:
    return await run_in_threadpool(preview, request.url.query, (await service.current()).base)


async def _parameters(request: Request) -> Parameters:
    return from_fields(await read_fields(request), Parameters)


def _manifest(base: Base, url: str) -> dict[str, object]:
    target, entity_url = base.model.derivation.settings.target, url + "/entity?id={{id}}"
    return {
        "versions": ["0.2"],
        "name": f"{target} (genrebridge)",
        "identifierSpace": vocabulary_iri(target),
        "schemaSpace": SKOS,
        "serviceVersion": genrebridge.__version__,
        "defaultTypes": [CONCEPT],
        "view": {"url": entity_url},
        "preview": {"url": entity_url, "width": 380, "height": 150},
        "suggest": {
            kind: {"service_url": url, "service_path": f"/suggest/{kind}"}
            for kind in ("entity", "type", "property")
        },
        "extend": {"propose_properties": {"service_url": url, "service_path": "/properties"}},
    }


def _results(snapshot: Snapshot, batch: Batch, least: float | None) -> dict[str, object]:
    texts = [str(query.query) for query in batch.values()]
    limits = [
        int(min(max(query.limit or _USUAL_CANDIDATES, 1), _MOST_CANDIDATES)) for query in batch.values()
    ]
    return {
        key: {"result": [_candidate(each, snapshot.base) for each in found]}
        for key, found in zip(batch, candidates(snapshot, texts, limits, least), strict=True)
    }


def _candidate(candidate: Candidate, base: Base) -> dict[str, object]:
    tag, score, is_match, answer = candidate
    entity = entities.entity(tag, base, answer.how if answer else None)
    features = [{"id": "confidence", "value": round(answer.confidence or 0, 4)}] if answer else []
    return entity | {
        "score": round(100 * score, 1),
        "match": is_match,
        "type": [CONCEPT],
        "features": features,
    }


def _properties(base: Base) -> list[dict[str, str]]:
    return [{"id": key, "name": name} for key, (name, _) in entities.properties(base).items()]


def _suggested(choices: list[dict[str, str]], asked: Parameters) -> Response:
    found = [each for each in choices if asked.prefix.lower() in f"{each['name']} {each['id']}".lower()]
    return json_reply({"result": found[asked.cursor :]})


ENDPOINTS = {
    "/reconcile": reconcile,
    "/reconcile/": reconcile,
    "/reconcile/suggest/entity": suggest_entities,
    "/reconcile/suggest/type": suggest_types,
    "/reconcile/suggest/property": suggest_properties,
    "/reconcile/properties": propose_properties,
    "/reconcile/entity": show_entity,
}
