"""The errors that genrebridge raises on purpose. The command line prints them and exits with 1."""

from collections.abc import Iterable


class GenrebridgeError(Exception):
    """Something the user can put right. The message names the cause."""


class InputError(GenrebridgeError, ValueError):
    """A file, table, name or value cannot be used. `offenders` holds the values at fault."""

    def __init__(self, message: str, offenders: Iterable[object] = ()) -> None:
        super().__init__(message)
        self.offenders = tuple(offenders)


class MissingExtraError(GenrebridgeError, ImportError):
    """A feature needs an optional dependency that is not installed."""


def check_unicode(text: str) -> None:
    """Refuse half a character, as a JSON escape or a terminal with another encoding may give."""
    try:
        text.encode()
    except UnicodeError as error:
        raise InputError(f"{text[:60]!a} is not valid Unicode text", [text]) from error
