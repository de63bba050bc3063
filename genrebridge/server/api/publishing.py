"""Exports, and the named queries."""

from functools import partial
from typing import Annotated, Literal

from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from genrebridge.export.exporting import SYNTAXES, ExportOptions, export
from genrebridge.ontology import rdf_output
from genrebridge.server.api.operations import Asked, Operation
from genrebridge.server.service import Service
from genrebridge.server.workbench import Workbench
from genrebridge.sparql.querying import NamedQuery, named_queries, query_prefixes

# By syntax: the suffix and the media type.
_FILE_TYPES = {
    **{name: (syntax.file_extension, syntax.media_type) for name, syntax in rdf_output.SYNTAXES.items()},
    "tsv": ("sssom.tsv", "text/tab-separated-values"),
    "csv": ("sssom.csv", "text/csv"),
    "json": ("json", "application/json"),
    "ndjson": ("ndjson", "application/x-ndjson"),
    "graphml": ("graphml", "application/graphml+xml"),
}


class ExportRequest(Asked):
    format: Literal["skos", "owl", "sssom", "alignment", "jskos", "graph"] = "skos"
    syntax: Annotated[str | None, Meta(description=f"One of {', '.join(_FILE_TYPES)}")] = None
    license: str | None = None
    set_id: str | None = None
    creator: list[str] = []  # noqa: RUF012
    title: str = ""
    lang: str | None = None
    base: str | None = None
    min_confidence: float = 0.0
    reviewed_only: bool = False
    system: str | None = None
    all_pairs: bool = False
    anchors: bool = False
    class_axioms: bool = False
    heads: bool = False


class NamedQueries(Struct):
    """`prefixes` are declared for every query."""

    queries: list[NamedQuery]
    prefixes: dict[str, str]


async def export_bridge(service: Service, request: Request, asked: ExportRequest) -> Response:
    """Download the alignment or the whole graph, with the decisions in force

    The parameters are the options of `genrebridge export`.
    """
    choices = {name: getattr(asked, name) for name in asked.__struct_fields__}
    format, syntax = choices.pop("format"), choices.pop("syntax") or SYNTAXES[asked.format][0]
    options = ExportOptions(creators=tuple(choices.pop("creator")), **choices)
    content = await service.export_workers.run(
        await service.current(), partial(_export, format, syntax, options)
    )
    suffix, media_type = _FILE_TYPES[syntax]
    name = {"graph": "graph", "owl": "alignment.owl", "alignment": "alignment.cells"}.get(format, "alignment")
    headers = {"content-disposition": f'attachment; filename="{name}.{suffix}"'}
    return Response(content, headers=headers, media_type=media_type)


async def list_queries(service: Service, request: Request, asked: Asked) -> NamedQueries:
    """List the named SPARQL queries

    Send one's text to /sparql, with `$NAME=VALUE` for each of its parameters.
    """
    prefixes = await run_in_threadpool(query_prefixes, (await service.current()).base.model)
    return NamedQueries(list(named_queries().values()), prefixes)


def _export(format: str, syntax: str, options: ExportOptions, bench: Workbench) -> bytes:
    return export(bench.model, format, syntax, options).content


OPERATIONS = (Operation("GET", "/api/export", export_bridge), Operation("GET", "/api/queries", list_queries))
