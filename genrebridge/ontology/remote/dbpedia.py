"""The genre graph of DBpedia, or of any endpoint that uses its properties."""

from collections.abc import Iterable
from functools import partial

from pyoxigraph import Triple

from genrebridge.ontology.remote.endpoint import Endpoint, RemoteError
from genrebridge.ontology.remote.paging import Pager, language_ranges, remote_query
from genrebridge.progress import Progress


def read_genre_graph(
    endpoint: Endpoint, languages: Iterable[str] = ("en",), progress: Progress | None = None
) -> list[Triple]:
    """Genres, their four relations, redirects, and labels in `languages` (`all` gives every one)."""
    ranges = language_ranges(languages)
    pager = Pager(endpoint)

    def fetch(part: str) -> list[Triple]:
        query = remote_query(part, language=ranges)
        return pager.statements(query, partial(progress, part) if progress else None)

    triples = fetch("genres") + fetch("relations")
    if not triples:
        raise RemoteError(f"{endpoint.address} holds no dbo:MusicGenre and no relation between genres")
    return triples + fetch("redirects") + fetch("labels")
