"""`genrebridge fetch`: graphs and vocabularies from the network."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from genrebridge.cli.printing import tell
from genrebridge.cli.progress import shown_progress
from genrebridge.progress import Progress

if TYPE_CHECKING:
    from pyoxigraph import Triple

    from genrebridge.ontology.remote.endpoint import Endpoint

app = typer.Typer(help="Fetch a genre graph or a vocabulary from the network.", no_args_is_help=True)

Url = Annotated[str, typer.Option("--endpoint", metavar="URL", help="The SPARQL endpoint.")]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="A .ttl, .nt, .rdf or .jsonld file. By default, Turtle is printed."),
]
Languages = Annotated[
    list[str] | None,
    typer.Option("--lang", metavar="CODE", help="A label language, or all. Repeatable.", show_default="en"),
]
Contact = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Your e-mail address or URL, for the endpoint's owners.")
]
Graph = Annotated[str | None, typer.Option(metavar="IRI", help="Read only this named graph.")]
Timeout = Annotated[int, typer.Option(min=1, help="Seconds to wait for a reply.")]
PageSize = Annotated[int, typer.Option(min=1, help="Rows to ask for at a time.")]
Retries = Annotated[int, typer.Option(min=0, help="Further tries for each request.")]


@app.command()
def dbpedia(
    url: Url = "https://dbpedia.org/sparql",
    output: Output = None,
    languages: Languages = None,
    graph: Graph = None,
    timeout: Timeout = 120,
    page_size: PageSize = 10_000,
    retries: Retries = 5,
    contact: Contact = None,
) -> None:
    """Fetch DBpedia's genres, relations, redirects and labels, as a file for --pivot."""
    from genrebridge.ontology.remote.dbpedia import read_genre_graph
    from genrebridge.ontology.remote.endpoint import Endpoint

    endpoint = Endpoint(url, graph, timeout, page_size, retries, contact)
    _deliver(lambda report: read_genre_graph(endpoint, _codes(languages), report), endpoint, output)


@app.command()
def wikidata(
    url: Url = "https://query.wikidata.org/sparql",
    output: Output = None,
    languages: Languages = None,
    graph: Graph = None,
    timeout: Timeout = 120,
    page_size: PageSize = 10_000,
    retries: Retries = 5,
    contact: Contact = None,
) -> None:
    """Fetch Wikidata's genres, with their relations, names and ids, as a file for --pivot."""
    from genrebridge.ontology.remote.endpoint import Endpoint
    from genrebridge.ontology.remote.wikidata import read_wikidata_genres

    endpoint = Endpoint(url, graph, timeout, page_size, retries, contact)
    _deliver(lambda report: read_wikidata_genres(endpoint, _codes(languages), report), endpoint, output)


@app.command()
def vocabulary(
    url: Url,
    output: Output = None,
    scheme: Annotated[str | None, typer.Option(metavar="IRI", help="Read only this concept scheme.")] = None,
    graph: Graph = None,
    timeout: Timeout = 120,
    page_size: PageSize = 10_000,
    retries: Retries = 5,
    contact: Contact = None,
) -> None:
    """Fetch a SKOS vocabulary, as a file for --from or --to."""
    from genrebridge.ontology.remote.endpoint import Endpoint
    from genrebridge.ontology.remote.vocabulary import read_endpoint_vocabulary

    endpoint = Endpoint(url, graph, timeout, page_size, retries, contact)
    _deliver(lambda report: read_endpoint_vocabulary(endpoint, scheme, report), endpoint, output)


@app.command()
def taxonomy(name: Annotated[str, typer.Argument(help="discogs, lastfm or tagtraum.")]) -> None:
    """Download a built-in AcousticBrainz taxonomy ahead of its first use, and print its path."""
    from genrebridge.ontology.remote.taxonomies import taxonomy_path

    print(taxonomy_path(name))


def _codes(languages: list[str] | None) -> list[str]:
    return [code.strip() for given in languages or ["en"] for code in given.split(",")]


def _deliver(read: Callable[[Progress], "list[Triple]"], endpoint: "Endpoint", output: Path | None) -> None:
    from genrebridge.ontology.remote.snapshot import save_snapshot, snapshot

    def fetch() -> "list[Triple]":
        with shown_progress() as report:
            return read(report)

    if output is None:
        sys.stdout.buffer.write(snapshot(fetch(), endpoint))
    else:
        count = save_snapshot(fetch, endpoint, output)
        tell(f"Wrote {count:,} triples from {endpoint.address} to {output}.")
