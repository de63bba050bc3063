"""One request to a SPARQL endpoint, with its failures sorted into those worth another try and the rest."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import Message
from email.utils import parsedate_to_datetime
from http.client import HTTPException, HTTPMessage
from importlib.metadata import version
from typing import IO, TypeAlias
from urllib.error import HTTPError, URLError
from urllib.parse import parse_qsl, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from pyoxigraph import BlankNode, Literal, NamedNode
from SPARQLWrapper import JSON, POST, SPARQLWrapper

from genrebridge.errors import GenrebridgeError, InputError
from genrebridge.ontology.repairs import valid_iri, valid_literal

Term: TypeAlias = NamedNode | BlankNode | Literal
Row = dict[str, Term]

_LONGEST_GET = 2_000  # characters of query. GET is preferred, since servers cache it.
_THROTTLED = {429: 60.0, 503: None}  # with the seconds to wait where the server names none
_TRANSIENT = {408, 500, 502, 504}


class RemoteError(GenrebridgeError):
    """A remote source could not be read in full."""


class TransientError(RemoteError):
    """A reply was late, cut short or partial. A smaller request may succeed."""


class ThrottledError(TransientError):
    """The server asks for a pause: of `seconds`, if it said how long."""

    def __init__(self, message: str, seconds: float | None = None) -> None:
        super().__init__(message)
        self.seconds = seconds


class _QueryRedirects(HTTPRedirectHandler):
    """Asks the same query at the new address. Only 303 points at the answer itself."""

    def redirect_request(
        self, req: Request, fp: IO[bytes], code: int, msg: str, headers: HTTPMessage, newurl: str
    ) -> Request | None:
        moved = urlsplit(newurl)
        if moved.scheme not in {"http", "https"}:
            return None
        if code == 303:
            return super().redirect_request(req, fp, code, msg, headers, newurl)
        if req.data is None and "query" not in dict(parse_qsl(moved.query)):
            newurl = moved._replace(
                query="&".join(filter(None, [moved.query, urlsplit(req.full_url).query]))
            ).geturl()
        return Request(newurl, req.data, req.headers)


@dataclass(frozen=True)
class Endpoint:
    """A SPARQL endpoint, and how patient to be with it."""

    url: str
    graph: str | None = None  # the named graph to read; by default, the endpoint's default graph
    timeout: int = 120  # seconds of silence that end a request
    page_size: int = 10_000
    retries: int = 5  # for each request
    contact: str | None = (
        None  # an e-mail address or a URL, by which the endpoint's owners can reach the user
    )

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            usable = parts.scheme in {"http", "https"} and parts.hostname and parts.port != 0
            NamedNode(self.address)
        except ValueError:
            usable = False
        if not usable:
            raise InputError("the endpoint must be an http or https URL, such as https://example.org/sparql")
        if "@" in parts.netloc:
            raise InputError("the endpoint's URL holds a login, which is not supported")
        if self.graph is not None:
            full_iri(self.graph, "graph")
        if self.contact and not (self.contact.isascii() and self.contact.isprintable()):
            raise InputError("the contact must be an e-mail address or a URL, in ASCII", [self.contact])
        if self.timeout < 1 or self.page_size < 1 or self.retries < 0:
            raise InputError("the timeout and the page size must be 1 or more, and the retries 0 or more")

    @property
    def address(self) -> str:
        """The URL without its parameters, which may hold a key. Messages and files name only this."""
        return urlsplit(self.url)._replace(query="", fragment="").geturl()

    @property
    def agent(self) -> str:
        """The User-Agent header, in the form that Wikimedia's policy asks for."""
        contact = f" ({self.contact})" if self.contact else ""
        return f"genrebridge/{version('genrebridge')}{contact} SPARQLWrapper/{version('SPARQLWrapper')}"

    def select(self, query: str) -> list[Row]:
        """The rows of one reply. The server may have capped their number."""
        try:
            # SPARQLWrapper would send it with urllib's own redirects, which lose the body of a POST.
            request = self._request(query)._createRequest()
            with build_opener(_QueryRedirects).open(request, timeout=self.timeout) as reply:
                if reply.status == 206 or reply.headers.get("X-SQL-State"):
                    raise TransientError(f"{self.address} ran out of time and sent partial rows")
                return self._rows(reply.read(), reply.headers.get_content_type())
        except HTTPError as error:
            raise self._refusal(error) from error
        except (OSError, HTTPException) as error:
            cause = error.reason if isinstance(error, URLError) else error
            if isinstance(cause, TimeoutError):
                raise TransientError(f"{self.address} did not answer in {self.timeout} s") from error
            if isinstance(error, URLError) and not isinstance(cause, ConnectionResetError | BrokenPipeError):
                raise RemoteError(f"cannot reach {self.address}: {cause}") from error
            raise TransientError(f"{self.address} broke off its reply") from error

    def _request(self, query: str) -> SPARQLWrapper:
        request = SPARQLWrapper(self.address, returnFormat=JSON, agent=self.agent)
        request.setOnlyConneg(True)
        for name, value in parse_qsl(urlsplit(self.url).query):
            request.addParameter(name, value)
        if self.graph:
            request.addParameter("default-graph-uri", self.graph)
        if len(query) > _LONGEST_GET:
            request.setMethod(POST)
        request.setQuery(query)
        return request

    def _refusal(self, error: HTTPError) -> RemoteError:
        message = f"{self.address} answered {error.code} {error.reason}"
        if error.code in _THROTTLED:
            return ThrottledError(message, _retry_after(error.headers, _THROTTLED[error.code]))
        if 300 <= error.code < 400:
            return RemoteError(f"{self.address} redirects in a loop, or to no web address")
        if error.code == 403 and not self.contact:
            message += ". It may want to know who asks: give an e-mail address with --contact"
        with suppress(OSError, HTTPException):
            if error.code in {400, 500} and (detail := error.read(200).decode(errors="replace").strip()):
                message += ": " + detail.splitlines()[0]
        return TransientError(message) if error.code in _TRANSIENT else RemoteError(message)

    def _rows(self, body: bytes, media_type: str) -> list[Row]:
        if "json" not in media_type:
            raise RemoteError(f"{self.address} sent {media_type}, not SPARQL results: is it an endpoint?")
        try:
            bindings = json.loads(body)["results"]["bindings"]
            return [{name: _term(value) for name, value in row.items()} for row in bindings]
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise TransientError(f"{self.address} sent results that cannot be read ({error})") from error


def full_iri(text: str, role: str) -> NamedNode:
    """An IRI that the user typed, checked so that it stays one term in a query."""
    try:
        return NamedNode(text)
    except ValueError as error:
        raise InputError(f"the {role} must be a full IRI, not {text!r}", [text]) from error


def _term(binding: dict[str, str]) -> Term:
    if binding["type"] == "uri":
        return valid_iri(binding["value"])
    if binding["type"] == "bnode":
        return BlankNode()
    return valid_literal(binding["value"], binding.get("xml:lang"), binding.get("datatype"))


def _retry_after(headers: Message, otherwise: float | None) -> float | None:
    value = headers.get("Retry-After", "").strip()
    try:
        if value.isdecimal():
            return float(value)
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError):
        return otherwise
