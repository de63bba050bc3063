"""Refusing the two SPARQL keywords that reach the network: SERVICE and LOAD.

pyoxigraph has no switch for them, and a second parser could disagree with its own about where a string, a
comment or an IRI ends. So its own parser is asked. Every occurrence of the words is respelled, and the text
is run on an empty store. Inside a string, comment, IRI or name the new spelling changes nothing; a keyword
stops parsing. The probe itself cannot make a request, because it no longer holds either word.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pyoxigraph import Store

from genrebridge.errors import InputError

_WORDS = re.compile("service|load", re.IGNORECASE | re.ASCII)
_RESPELLED_AT = {"service": 3, "load": 1}
_SPARE_LETTERS = "xqzjkwybfghmnptu"  # in neither word, so a respelling cannot complete one
_ESCAPE = re.compile(r"\\\\|\\(?:u00|U000000)([4-7][0-9A-Fa-f])")
_LOOK_AHEAD = 10  # how far past the start of an unknown keyword the parser says that it stopped
_PREFIXED_NAME = re.compile(r"(?<![\w:-])((?:\w[\w.-]*)?):[\w:%-]*")
_POSITION = re.compile(r"error at (\d+):(\d+)")


def refuse_network_access(text: str, attempt: Callable[[Store, str], object]) -> None:
    """Raise InputError if `text` uses SERVICE or LOAD. `attempt` runs a text on a store."""
    plain = _ESCAPE.sub(_unescape_letter, text)
    if not _WORDS.search(plain):
        return
    letter = _unused_letter(plain)
    with sparql_errors(text):
        try:
            attempt(Store(), _WORDS.sub(lambda found: _respell(found[0], letter), plain))
        except SyntaxError as error:
            stop = _offset(plain, error)
            for found in _WORDS.finditer(plain):
                if stop is not None and 0 <= stop - found.start() <= _LOOK_AHEAD and _stands_alone(found):
                    keyword = found[0].upper()
                    raise InputError(
                        f"{keyword} is not allowed: genrebridge's queries never reach the network", [keyword]
                    ) from None
            raise


@contextmanager
def sparql_errors(text: str) -> Iterator[None]:
    """Report the engine's complaints about a user's text as InputError."""
    try:
        yield
    except SyntaxError as error:
        raise InputError(_describe(text, error)) from error
    except (RuntimeError, UnicodeError) as error:
        raise InputError(f"the query cannot be run: {error}") from error


def _describe(text: str, error: SyntaxError) -> str:
    message = " ".join(str(error).split())
    stop = _offset(text, error)
    if stop is None:
        return f"this is not valid SPARQL: {message}"
    line, before = text.count("\n", 0, stop) + 1, text[:stop].rpartition("\n")[2]
    near = (before[-30:] + text[stop:].partition("\n")[0][:15]).strip()
    if "Prefix not found" in message:
        names = [found[1] for found in _PREFIXED_NAME.finditer(text) if found.start() < stop]
        cause = f": the prefix '{names[-1]}:' is not declared" if names else ": a prefix is not declared"
    else:  # the engine's list of expected tokens is rarely of use, but its other remarks are
        remarks = re.findall(r"(?:expected|one of|,) ([A-Z][a-z]+ [A-Za-z ()*]{12,})", message)
        cause = f": {remarks[0]}" if remarks else ""
    return f"this is not valid SPARQL, at line {line} near {near!r}{cause}"


def _offset(text: str, error: SyntaxError) -> int | None:
    """The index in `text` at which parsing stopped."""
    position = _POSITION.search(str(error))
    if position is None:
        return None
    lines_before = text.split("\n")[: int(position[1]) - 1]
    return sum(len(line) + 1 for line in lines_before) + int(position[2]) - 1


def _stands_alone(found: re.Match[str]) -> bool:
    """Whether the word looks like a keyword. This picks the message; the text is refused either way."""
    return not re.match(r"[\w?$:/#'\"]", found.string[max(found.start() - 1, 0) : found.start()])


def _unescape_letter(escape: re.Match[str]) -> str:
    character = chr(int(escape[1], 16)) if escape[1] else ""
    return character if character.isalpha() else escape[0]


def _respell(word: str, letter: str) -> str:
    at = _RESPELLED_AT[word.lower()]
    return word[:at] + (letter.upper() if word[at].isupper() else letter) + word[at + 1 :]


def _unused_letter(text: str) -> str:
    """A letter whose respellings the text lacks, so that distinct prefixes stay distinct."""
    folded = text.lower()
    for letter in _SPARE_LETTERS:
        if not any(_respell(word, letter) in folded for word in _RESPELLED_AT):
            return letter
    raise InputError("the query cannot be checked for SERVICE and LOAD, so it is not run")
