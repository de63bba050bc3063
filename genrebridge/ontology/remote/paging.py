"""Every statement that a query finds on an endpoint, whatever the endpoint's row cap."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from time import sleep

from pyoxigraph import Literal, NamedNode, Triple

from genrebridge import queries
from genrebridge.errors import InputError
from genrebridge.ontology.languages import language_tag
from genrebridge.ontology.remote.endpoint import Endpoint, RemoteError, Row, ThrottledError, TransientError

MAX_STATEMENTS = 5_000_000  # for one query
_LONGEST_PAUSE = 900  # seconds
_PASSES = 3
_BATCH = 200
_SUBQUERY = "SELECT DISTINCT ?s ?p ?o WHERE { ?s ?p ?o }"
_PREFIX = re.compile(r"^PREFIX .*\n", re.MULTILINE)
_COMMENT = re.compile(r"^#.*\n", re.MULTILINE)

_log = logging.getLogger("genrebridge")


def remote_query(name: str, **values: Iterable[NamedNode | Literal]) -> str:
    """The query `remote/NAME`, with terms in the place of each `VALUES ?variable { UNDEF }`."""
    query = _COMMENT.sub("", queries.load(f"remote/{name}"))
    blocks = {variable: " ".join(map(str, terms)) for variable, terms in values.items()}
    return re.sub(r"VALUES \?(\w+) \{ UNDEF \}", lambda at: f"VALUES ?{at[1]} {{ {blocks[at[1]]} }}", query)


def language_ranges(languages: Iterable[str]) -> list[Literal]:
    """Codes that the user gave, or `all`, as ranges for LANGMATCHES."""
    ranges = sorted({"*" if code in ("all", "*") else language_tag(code) for code in languages})
    if not ranges:
        raise InputError("give at least one language: a code such as en or pt-BR, or all")
    return list(map(Literal, ranges))


def subjects(triples: Iterable[Triple]) -> list[NamedNode]:
    return sorted((node for triple in triples if isinstance(node := triple.subject, NamedNode)), key=str)


def batches(nodes: list[NamedNode]) -> Iterator[list[NamedNode]]:
    """As many resources at a time as one query may ask about."""
    return (nodes[first : first + _BATCH] for first in range(0, len(nodes), _BATCH))


class Pager:
    """Reads whole results from one endpoint. Pages stay smaller once the endpoint has struggled."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._page_size = endpoint.page_size

    def statements(self, query: str, arrived: Callable[[int, int], None] | None = None) -> list[Triple]:
        """All rows of a `SELECT DISTINCT ?s ?p ?o` query, checked against the endpoint's own count."""
        for _ in range(_PASSES):
            total = self._count(query)
            rows: list[Row] = []
            last = Literal("")
            # Only an empty page ends the result: a short one may have met a cap that nothing announced.
            while len(rows) <= total and (page := self._page(query, last)):
                rows += page
                last = Literal(page[-1]["key"].value)
                if arrived:
                    arrived(len(rows), total)
            if len(rows) == total:
                return [self._triple(row) for row in rows]
            self._shrink()
        raise RemoteError(
            f"{self.endpoint.address} counts {total:,} rows but sent {len(rows):,}, so its replies are "
            "partial or its data is changing"
        )

    def _count(self, query: str) -> int:
        rows = self._select(lambda: _around(query, remote_query("count")))
        if len(rows) != 1 or "total" not in rows[0] or not rows[0]["total"].value.isdecimal():
            raise RemoteError(f"{self.endpoint.address} did not answer a COUNT query with a number")
        total = int(rows[0]["total"].value)
        if total > MAX_STATEMENTS:
            raise InputError(f"{self.endpoint.address} has {total:,} rows to send: name a graph or a scheme")
        return total

    def _page(self, query: str, last: Literal) -> list[Row]:
        text = _around(query, remote_query("page", after=[last]))
        rows = self._select(lambda: f"{text}LIMIT {self._page_size}")
        if any(not {"s", "p", "o", "key"} <= row.keys() for row in rows):
            raise RemoteError(f"{self.endpoint.address} sent rows that lack a variable of the query")
        keys = [last.value, *(row["key"].value for row in rows)]
        if keys != sorted(keys) or last.value in keys[1:]:
            raise RemoteError(f"{self.endpoint.address} sent rows out of order, so they cannot be paged")
        return rows

    def _select(self, query: Callable[[], str]) -> list[Row]:
        failures = 0
        while True:
            try:
                return self.endpoint.select(query())
            except TransientError as error:
                if failures == self.endpoint.retries:
                    raise RemoteError(f"{error} (tries: {failures + 1})") from error
                self._recover(error, min(2**failures, 60))
                failures += 1

    def _recover(self, error: TransientError, pause: float) -> None:
        if not isinstance(error, ThrottledError):
            self._shrink()
        elif error.seconds is not None:
            pause = error.seconds
        if pause > _LONGEST_PAUSE:
            raise RemoteError(f"{error}, and asks for a pause of {pause:.0f} s: try again later") from error
        _log.warning("%s; trying again in %.0f s", error, pause)
        sleep(pause)

    def _shrink(self) -> None:
        self._page_size = max(self._page_size // 2, min(self.endpoint.page_size, 50))

    def _triple(self, row: Row) -> Triple:
        subject, predicate = row["s"], row["p"]
        if not (isinstance(subject, NamedNode) and isinstance(predicate, NamedNode)):
            raise InputError(
                f"{self.endpoint.address} holds concepts with no IRI, which SPARQL cannot ask about: "
                "export the vocabulary to a file"
            )
        return Triple(subject, predicate, row["o"])


def _around(query: str, outer: str) -> str:
    return "".join(_PREFIX.findall(query)) + outer.replace(_SUBQUERY, _PREFIX.sub("", query), 1)
