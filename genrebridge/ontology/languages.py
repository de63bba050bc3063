"""The languages that users ask for."""

from functools import lru_cache

from pyoxigraph import Literal

from genrebridge.errors import InputError


@lru_cache(64)
def language_tag(code: str) -> str:
    """A language tag, or the name of a locale, as labels hold it.

    >>> language_tag("pt-BR"), language_tag("de_CH.UTF-8")
    ('pt-br', 'de-ch')
    """
    try:
        return str(Literal("", language=code.partition(".")[0].replace("_", "-")).language)
    except ValueError as error:
        raise InputError(f"{code!r} is not a language code, such as en or pt-BR", [code]) from error
