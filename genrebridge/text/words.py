"""A text as folded words."""

import html
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from genrebridge.text.lists import is_plain

Words = tuple[str, ...]

AND = "and"  # what `&`, `+` and `'n'` spell
JOINTS = frozenset({AND, "n"})
LAST_FEW = 1 << 13  # a text is looked at in several steps, a block of texts at a time

# Latin, Greek and Cyrillic accents, and the optional vowel signs of Hebrew and Arabic.
_ACCENTS = dict.fromkeys([*range(0x300, 0x370), *range(0x5B0, 0x5BE), *range(0x64B, 0x656), 0x640])
_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"})
_LETTERS |= {0x6CC: "\u064a", 0x6A9: "\u0643"}  # keyboards mix Persian's yeh and kaf with Arabic's
# A Latin letter typed for the Cyrillic one that it looks like, in a word with no other Latin letter.
_LOOKALIKES = str.maketrans("aceiopxy", "асеіорху")
_MOSTLY_CYRILLIC = re.compile(r"\b(?=\w*[aceiopxy])(?=\w*[а-џ])[aceiopxyа-џ]+\b")
_APOSTROPHES = str.maketrans(dict.fromkeys("’‘`´ʻʼ", "'"))
_POSSESSIVE = re.compile(r"(?<=\w)'s\b")
_CAMEL_JOINT = re.compile(r"(?<=[a-z])And(?=[A-Z])")
_ENTITY = re.compile(r"&#?\w+;")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
# Thai, Lao, Myanmar, Khmer, kana, Chinese and Hangul, which take no space beside a Latin word or a number.
_UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_SCRIPT_CHANGE = f"(?<=[a-z0-9])(?={_UNSPACED})|(?<={_UNSPACED})(?=[a-z0-9])"


def unescaped(text: str) -> str:
    """Text without the HTML entities that feeds leave in it: `Drum &amp; Bass`."""
    while "&" in text and (plain := _ENTITY.sub(lambda match: html.unescape(match[0]), text)) != text:
        text = plain
    return text


def fold(text: str) -> str:
    """Text without case, accents, invisible characters or differences of Unicode form or lookalike letters.

    >>> fold("Forró"), fold("ＲＯＣＫ"), fold("演歌")
    ('forro', 'rock', '演歌')
    """
    text = unescaped(text)
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize(
        "NFKD", unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold()
    ).translate(_ACCENTS)
    text = _MOSTLY_CYRILLIC.sub(lambda word: word[0].translate(_LOOKALIKES), text)
    if not text.isprintable():
        text = "".join(char for char in text if unicodedata.category(char) != "Cf")
    return unicodedata.normalize("NFC", text.translate(_LETTERS).translate(_APOSTROPHES))


@lru_cache(LAST_FEW)
def joined_words(text: str) -> Words:
    """The words of a text in order, with each joint as `and`. Between two initials it makes one word.

    >>> joined_words("Drum'n'Bass"), joined_words("d+b"), joined_words("Children's")
    (('drum', 'and', 'bass'), ('dnb',), ('childrens',))
    """
    if "And" in text:
        text = _CAMEL_JOINT.sub(" and ", text)
    if (
        text.isascii()
        and is_plain(text)
        and JOINTS.isdisjoint(words := text.lower().replace("-", " ").split())
    ):
        return tuple(words)
    text = fold(text).replace("&", " and ").replace("+", " and ")
    if "'" in text or "`" in text:
        text = _POSSESSIVE.sub("s", text.replace("`", "'"))
    words = _ASCII_WORD.findall(text) if text.isascii() else letter_runs(text)
    return tuple(words) if JOINTS.isdisjoint(words) else _with_joints(words)


def basic_words(text: str) -> Words:
    """The words of a text in order, without its joints.

    >>> basic_words("drum & bass")
    ('drum', 'bass')
    """
    words = joined_words(text)
    return tuple(word for word in words if word != AND) if AND in words else words


def letter_runs(text: str) -> list[str]:
    """The runs of letters and digits in lower-case text, with the marks that are the vowels of many scripts.

    >>> letter_runs("华语hip-hop音乐")
    ['华语', 'hip', 'hop', '音乐']
    """
    text = re.sub(_SCRIPT_CHANGE, " ", text)  # compiled on first use, which English tags never pay for
    if text.replace(" ", "").isalnum():
        return text.split()
    return "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in text).split()


def spelled_in(text: str, word: str) -> str:
    """A folded word of the text, with the accents that it has there."""
    if text.isascii():
        return word
    return next((raw for raw in letter_runs(text.lower()) if fold(raw) == word), word)


def form_of(words: Iterable[str]) -> str:
    """Words as a normal form, in which their order is lost."""
    return " ".join(sorted(words))


@lru_cache(LAST_FEW)
def singular(word: str) -> str:
    """A stem that a word shares with its regular plural in English and the western Romance languages.

    >>> [singular(word) for word in ("waltzes", "marches", "shanties", "shanty", "rondeaux", "bass")]
    ['waltz', 'march', 'shantie', 'shantie', 'rondeau', 'bass']
    """
    if len(word) < 4 or word[-1] not in "sxy" or word.endswith(("ss", "us")):
        return word
    if word.endswith(("sses", "tzes", "ches", "shes")):
        return word[:-2]
    if word.endswith(("s", "aux", "eux")):
        return word[:-1]
    return word[:-1] + "ie" if word[-1] == "y" and word[-2] not in "aeiou" else word


def _with_joints(words: list[str]) -> Words:
    kept: list[str] = []
    after_joint = False
    for word in words:
        if word in JOINTS:
            after_joint = bool(kept)
            continue
        if after_joint and _is_initial(word) and _is_initial(kept[-1]):
            kept[-1] += "n" + word
        else:
            kept += (AND, word) if after_joint else (word,)
        after_joint = False
    return tuple(kept)


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.isascii() and word.isalpha()
