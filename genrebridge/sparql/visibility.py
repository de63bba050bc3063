"""Which parts of the whole graph a query could see, so that one run does not derive the rest.

Every doubt counts as a yes: a word in a comment or a string can cost time, and never a row.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from genrebridge.errors import InputError
from genrebridge.sparql.running import check_query

# Terms that are spelled in pieces, and patterns that match triples without naming their predicates.
_OPEN_ENDED = re.compile(
    r"""\\ | \bbase\b | prefix(?!\s+[\w.-]*:\s*<[^<>]*[/#]>)
    | describe | construct(?!\s*\{) | graph\s*[?$#]
    | !(?!=|\s*[a-z]+\s*\()
    | [\w>)]\s*(\*|\?(?!\w))(?!\s*([\w.-]*:\w|<|\{|where\b))  # a path that may be empty""",
    re.IGNORECASE | re.VERBOSE,
)
_NAMED_GRAPHS = re.compile(r"graph|from|\\", re.IGNORECASE)
_ALIGNMENT_WORDS = re.compile(
    r"alignment|Match|Pair|Linkset|subject|predicate|object|confidence|similarity|mapping_|review|items"
    r"|comment|license|type|(?<![\w?$:])a(?![\w:])"
)
_WEIGHT_WORDS = re.compile(r"weights|sourceTag|targetTag|prior|learned|together")
_ONE_NAMED_CLASS = re.compile(r"(?<=[\s;\[])a\s+(?=(\w*:\w+|<[^<>]*>)\s*[.;}\]](?![\w.-]))")
_VARIABLE = re.compile(r"[?$][\w\u00b7\u0300-\u036f\u203f\u2040]+")
_MOST_VARIABLES = 300


@dataclass(frozen=True, slots=True)
class Parts:
    """What a store holds beside the bridge's stored triples."""

    named_graphs: bool = True
    alignment: bool = True
    weights: bool = True
    inverses: bool = True


def visible_parts(text: str, prefixes: Mapping[str, str]) -> Parts:
    """The parts without which the query's result could differ.

    >>> visible_parts("SELECT ?tag { ?tag a skos:Concept }", {"skos": "http://www.w3.org/2004/02/skos/core#"})
    Parts(named_graphs=False, alignment=False, weights=False, inverses=False)
    """
    text = _without_comment_lines(text)
    everything = bool(_OPEN_ENDED.search(text)) or _has_variable_predicate(text, prefixes)
    return Parts(
        named_graphs=bool(_NAMED_GRAPHS.search(text)),
        alignment=everything or bool(_ALIGNMENT_WORDS.search(_ONE_NAMED_CLASS.sub("", text))),
        weights=everything or bool(_WEIGHT_WORDS.search(text)),
        inverses=everything or "narrower" in text,
    )


def _has_variable_predicate(text: str, prefixes: Mapping[str, str]) -> bool:
    """The engine's parser is asked: an inverse path can stand for a predicate, and for nothing else."""
    variables = list(_VARIABLE.finditer(text))
    for variable in variables[:_MOST_VARIABLES]:
        probe = f"{text[: variable.start()]}^<urn:probe>{text[variable.end() :]}"
        with suppress(InputError):
            check_query(probe, prefixes)
            return True
    return len(variables) > _MOST_VARIABLES


def _without_comment_lines(text: str) -> str:
    if '"""' in text or "'''" in text:  # a line of a long string may start with `#`
        return text
    return re.sub(r"(?m)^[ \t]*#[^\r\n]*", "", text)
