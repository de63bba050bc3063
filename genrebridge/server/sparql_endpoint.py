"""The SPARQL 1.1 Protocol, for queries only."""

import asyncio
from dataclasses import dataclass
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from genrebridge.errors import InputError
from genrebridge.server.messages import FORM, content_type, negotiate, read_body, read_fields
from genrebridge.server.service import Service
from genrebridge.server.service_description import service_description
from genrebridge.server.workbench import Workbench
from genrebridge.sparql.querying import bound_terms
from genrebridge.sparql.results import GRAPH_MEDIA_TYPES, QueryResult
from genrebridge.sparql.running import TooManyRowsError, is_update, run_query

_QUERY = "application/sparql-query"
_NO_GRAPH = ("", "urn:x-rdflib:default")  # what forms and rdflib's datasets send when they mean the default
_READ_ONLY = "this endpoint is read-only: updates are refused"
# What general clients ask for, and the formats that will do.
_ALIASES = {"application/json": ("json", "json-ld"), "application/xml": ("xml", "rdf-xml")}


@dataclass(frozen=True)
class Query:
    text: str
    values: dict[str, str]
    default_graphs: list[str]
    named_graphs: list[str]
    accept: str
    keep: bool  # the result, for later downloads


async def sparql(service: Service, request: Request) -> Response:
    """A query's whole result or an error; with no query, the service description."""
    fields, accept = await read_fields(request), request.headers.get("accept", "")
    texts, body_type = fields.get("query", []), content_type(request)
    if "update" in fields or body_type == "application/sparql-update":
        raise HTTPException(403, _READ_ONLY)
    if request.method == "POST" and body_type == _QUERY:
        try:
            texts.append((await read_body(request)).decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            raise InputError("the query is not UTF-8") from error
    elif request.method == "POST" and body_type != FORM:
        raise HTTPException(415, f"send a query as {_QUERY} or as {FORM}")
    elif request.method != "POST" and not texts:
        return _described(request, accept)
    if len(texts) != 1:
        raise InputError(f"send one query, not {len(texts)}")
    query = Query(
        texts[0],
        {name[1:]: values[0] for name, values in fields.items() if name.startswith("$")},
        fields.get("default-graph-uri", []),
        fields.get("named-graph-uri", []),
        accept,
        "keep" in fields,
    )
    answer = asyncio.ensure_future(_answer(service, query))
    departure = asyncio.ensure_future(_departure(request))
    try:
        await asyncio.wait([answer, departure], return_when=asyncio.FIRST_COMPLETED)
        return answer.result() if answer.done() else Response(status_code=499)  # which nobody is left to read
    finally:
        answer.cancel()
        departure.cancel()


async def kept_result(service: Service, request: Request) -> Response:
    """An earlier result in another format, without running its query again."""
    result, accept = service.results[request.path_params["name"]], request.headers.get("accept", "")
    content, media_type = await run_in_threadpool(_written, result, accept)
    return Response(content, media_type=media_type, headers={"vary": "accept"})


async def _departure(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _answer(service: Service, query: Query) -> Response:
    limits = service.limits
    async with service.query_workers.lend(await service.current(), patience=limits.seconds) as worker:
        await worker.run(_prepare)
        try:
            content, media_type, result = await worker.run_within(limits, partial(_run, query, limits.rows))
        except TooManyRowsError as error:
            raise HTTPException(422, str(error)) from None
    kept = {"content-location": f"sparql/result/{service.results.keep(result)}"} if result else {}
    return Response(content, media_type=media_type, headers={"vary": "accept", **kept})


def _prepare(bench: Workbench) -> None:
    """Building the graph counts against no query's limits."""
    _ = bench.dataset


def _run(query: Query, max_rows: int, bench: Workbench) -> tuple[bytes, str, QueryResult | None]:
    store, prefixes = bench.dataset
    try:
        result = run_query(
            store,
            query.text,
            prefixes=prefixes,
            bindings=bound_terms(query.text, query.values, prefixes),
            default_graphs=[iri for iri in query.default_graphs if iri not in _NO_GRAPH],
            named_graphs=[iri for iri in query.named_graphs if iri not in _NO_GRAPH],
            max_rows=max_rows,
        )
    except InputError:
        if is_update(query.text, prefixes):
            raise InputError(_READ_ONLY) from None
        raise
    return *_written(result, query.accept), result if query.keep else None


def _written(result: QueryResult, accept: str) -> tuple[bytes, str]:
    formats = {media_type: name for name, media_type in result.media_types.items()}
    formats |= {alias: names[result.is_graph] for alias, names in _ALIASES.items()}
    if (media_type := negotiate(accept, list(formats))) is None:
        raise HTTPException(406, f"this result can be sent as {', '.join(formats)}")
    return result.serialize(formats[media_type]), media_type


def _described(request: Request, accept: str) -> Response:
    if negotiate(accept, [*GRAPH_MEDIA_TYPES.values(), "text/html"]) == "text/html":
        return RedirectResponse("./#query", 303)
    content, media_type = _written(service_description(f"{request.base_url}sparql"), accept)
    return Response(content, media_type=media_type, headers={"vary": "accept"})
