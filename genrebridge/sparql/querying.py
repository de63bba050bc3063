"""Users' SPARQL on a bridge, and the named queries that answer the usual questions."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from pyoxigraph import Literal, NamedNode, Store

from genrebridge import queries
from genrebridge.alignment.formats.curies import is_full_iri, prefix_names
from genrebridge.alignment.naming import vocabulary_prefixes
from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.model.model import Model
from genrebridge.sparql.dataset import whole_store
from genrebridge.sparql.results import QueryResult
from genrebridge.sparql.running import QUERY_PREFIXES, check_query, run_query
from genrebridge.sparql.visibility import sight_of
from genrebridge.tables.text import read_text

_PARAMETER = re.compile(r"^# Takes \?(\w+): (.*)$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class NamedQuery:
    """`parameters` gives the meaning of each variable that must be bound to a text."""

    name: str
    description: str
    text: str
    parameters: tuple[tuple[str, str], ...]


@cache
def named_queries() -> Mapping[str, NamedQuery]:
    """The packaged questions, by name.

    >>> named_queries()["below"].parameters
    (('genre', 'any label, or an IRI.'),)
    """
    texts = {
        path.stem: queries.load(f"named/{path.stem}") for path in sorted(queries.FOLDER.glob("named/*.rq"))
    }
    return {
        name: NamedQuery(name, text.partition("\n")[0].lstrip("# "), text, parameters(text))
        for name, text in texts.items()
    }


def parameters(text: str) -> tuple[tuple[str, str], ...]:
    """The variables for which a query's comments ask, in lines such as `# Takes ?tag: a label`."""
    return tuple(_PARAMETER.findall(text))


def query_prefixes(model: Model) -> dict[str, str]:
    """The common prefixes, and one named after each vocabulary."""
    namespaces = vocabulary_prefixes(model)
    names = prefix_names(namespaces.items())
    return {names[namespace]: namespace for namespace in namespaces.values()} | QUERY_PREFIXES


def query_text(query: str | PathLike) -> str:
    """The SPARQL that a query's name or a file holds, or else the text itself."""
    if isinstance(query, str):
        if query in named_queries():
            return named_queries()[query].text
        if "{" in query or query.lstrip().upper().startswith(("DESCRIBE", "PREFIX", "SELECT ")):
            return query
    if query == "-" or os.path.exists(query) or os.fspath(query).endswith((".rq", ".sparql")):  # noqa: PTH110
        return read_text(query)
    names = ", ".join(named_queries())
    raise InputError(f"'{query}' is not SPARQL, a file or a named query ({names})", [query])


def bound_terms(
    text: str, values: Mapping[str, str], prefixes: Mapping[str, str] = QUERY_PREFIXES
) -> dict[str, NamedNode | Literal]:
    """Values for a query's variables: text, or an IRI in angle brackets. Its `parameters` take CURIEs too."""
    for name, meaning in parameters(text):
        if name not in values:
            raise InputError(f"this query needs a value for '{name}', as in {name}=VALUE: {meaning}", [name])
    terms: dict[str, NamedNode | Literal] = {}
    for name, value in values.items():
        if not re.fullmatch(r"\w+", name) or not re.search(rf"[?$]{name}\b", text):
            raise InputError(f"the query has no variable ?{name}", [name])
        prefix, _, local = value.partition(":")
        if name in dict(parameters(text)) and prefix in prefixes and re.fullmatch(r"\S+", local):
            value = f"<{prefixes[prefix]}{local}>"
        try:
            is_iri = value.startswith("<") and value.endswith(">") and is_full_iri(value[1:-1])
            terms[name] = NamedNode(value[1:-1]) if is_iri else Literal(value)
        except ValueError as error:
            raise InputError(f"{value} is not a valid IRI: {error}", [value]) from error
    return terms


def query(
    model: Model, query: str | PathLike, values: Mapping[str, str] | None = None, store: Store | None = None
) -> QueryResult:
    """Run SPARQL, a file or a named query. For many queries, make the `whole_store` once and pass it."""
    text = query_text(query)
    prefixes = query_prefixes(model)
    bindings = bound_terms(text, values or {}, prefixes)
    if store is None:
        check_query(text, prefixes)
        store = whole_store(model, lambda: sight_of(text, prefixes))
    return run_query(store, text, prefixes=prefixes, bindings=bindings)
