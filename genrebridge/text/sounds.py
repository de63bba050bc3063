"""Loanwords, by how other scripts respell them."""

import re
from collections.abc import Iterable, Mapping
from itertools import groupby

from genrebridge.text.spelling import romanised, script

# By a run of romanised letters, then by the English letters that it may stand for: the evidence of a loan,
# as a log-odds. Either run may be empty.
Respellings = Mapping[str, Mapping[str, float]]
Pairing = tuple[float, str, str, "Pairing | None"]  # the evidence so far, the last two runs, and those before

LONGEST_RUN = 2
UNSEEN = -5.0  # the evidence of a letter that no respelling accounts for
_CANDIDATES, _LONGEST_WORD = 12, 48
_ROUGHLY, _ROUGHLY_SPELLED = (
    0.55,
    0.72,
)  # how alike a candidate's rough sound must be; more so in plain letters
_ALIKE = str.maketrans("LFBJX0", "RPPSSS", "WYH")
_STYLES = {"HIRAGANA": "KATAKANA", "HEBREW": "ARABIC", "BENGALI": "DEVANAGARI", "TAMIL": "DEVANAGARI"}
_OWN_STYLE = ("KATAKANA", "HANGUL", "THAI", "ARABIC", "DEVANAGARI", "LATIN")

# Thai writes some vowels before their consonants. Romanising drops some vowels of other scripts.
_VOWEL_FIRST = re.compile(r"([เแโใไ])([กขคตทปพฟบด][รลว](?=.)|ส[กตปมนวค]|.)")
_AS_SPOKEN = str.maketrans(dict.fromkeys("اآאע", "a") | {"ו": "w", "ー": "h"})


def style(word: str) -> str:
    """The script whose way with loanwords the word's script shares."""
    name = _STYLES.get(name := script(word[0]), name)
    return name if name in _OWN_STYLE else "CYRILLIC"


def spoken(word: str) -> str:
    """The word in Latin letters, in the order in which they are said."""
    return word if word.isascii() else romanised(_VOWEL_FIRST.sub(r"\2\1", word).translate(_AS_SPOKEN))


def rough_sound(letters: str) -> str:
    """A key that is near for words that sound alike: Metaphone's consonants, some merged, and then the letters."""
    from jellyfish import metaphone

    return "".join(2 * each for each, _ in groupby(metaphone(letters).translate(_ALIKE))) + letters


def pairing(loan: str, english: str, respellings: Respellings) -> Pairing:
    """The best way to pair the letters of a spoken word with those of an English one (Viterbi's method)."""
    best: list[list[Pairing | None]] = [[None] * (len(english) + 1) for _ in range(len(loan) + 1)]
    best[0][0] = (0.0, "", "", None)
    theirs = [_runs(english, at) for at in range(len(english) + 1)]
    for at, row in enumerate(best):
        ours = [(run, respellings.get(run, {}), best[end]) for run, end in _runs(loan, at)]
        for start, runs in enumerate(theirs):
            before = row[start]
            assert before
            for run, known, after in ours:
                for other, end in runs:
                    step = known.get(other, UNSEEN if len(run) + len(other) == 1 else None)
                    if step is not None and ((rival := after[end]) is None or before[0] + step > rival[0]):
                        after[end] = (before[0] + step, run, other, before)
    assert best[-1][-1]
    return best[-1][-1]


def _runs(word: str, start: int) -> list[tuple[str, int]]:
    return [(word[start:end], end) for end in range(start, min(start + LONGEST_RUN, len(word)) + 1)]


class Loanwords:
    """Finds the English words that a word may be a loan of. `sounds` has the `rough_sound` of each."""

    def __init__(self, sounds: Mapping[str, str], respellings: Mapping[str, Respellings]) -> None:
        self._words, self._sounds, self._respellings = list(sounds), list(sounds.values()), respellings

    @classmethod
    def of(cls, words: Iterable[str], respellings: Mapping[str, Respellings]) -> "Loanwords":
        return cls({word: rough_sound(word) for word in words}, respellings)

    def best(self, word: str, least: float, least_a_letter: float) -> str | None:
        """The word with the most evidence, if it has so much in all and for each of its letters."""
        from rapidfuzz.distance import Indel
        from rapidfuzz.process import extract

        if not self._words or script(word) == "CJK" or len(letters := spoken(word)) > _LONGEST_WORD:
            return None
        near = extract(
            rough_sound(letters),
            self._sounds,
            scorer=Indel.normalized_similarity,
            limit=_CANDIDATES,
            score_cutoff=_ROUGHLY_SPELLED if word.isascii() else _ROUGHLY,
        )
        respellings = self._respellings.get(style(word), {})
        candidates = (self._words[at] for _, _, at in near)
        evidence, found = max(
            ((pairing(letters, each, respellings)[0], each) for each in candidates), default=(0, "")
        )
        return found if found and evidence >= max(least, least_a_letter * len(found)) else None
