"""The page's latest query results, so that a download holds the rows on the screen."""

import secrets
from dataclasses import replace

from starlette.exceptions import HTTPException

from genrebridge.sparql.results import QueryResult

_MOST_RESULTS, _MOST_BYTES = 32, 64 << 20


class KeptResults:
    def __init__(self) -> None:
        self._results: dict[str, QueryResult] = {}

    def keep(self, result: QueryResult) -> str:
        """Give the result's name. The oldest others make room for it."""
        results, name = self._results, secrets.token_urlsafe(12)
        results[name] = result
        while len(results) > _MOST_RESULTS or (
            len(results) > 1 and sum(len(each.content) for each in results.values()) > _MOST_BYTES
        ):
            del results[next(iter(results))]
        return name

    def __getitem__(self, name: str) -> QueryResult:
        if name not in self._results:
            raise HTTPException(410, "the server no longer has this result: run the query again")
        return replace(self._results[name])  # a copy, which takes its cached table with it
