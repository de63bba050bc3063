"""Folding and splitting, on seeded texts."""

import random
import unicodedata

import pytest

from genrebridge.text.lists import LIST_MARKS, PATH_MARKS, split, split_path
from genrebridge.text.words import basic_words, fold

NAMES = [
    "Forró",
    "Drum & Bass",
    "Русский рок",
    "演歌",
    "Straße",
    "Oi!",
    "Hip-Hop",
    "재즈",
    "Ρεμπέτικο",
    "R&B/Soul",
]
MARKS = [mark for marks in LIST_MARKS for mark in marks]


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_folding_ignores_case_and_unicode_form(form):
    for name in NAMES:
        variants = (unicodedata.normalize(form, each) for each in (name, name.upper(), name.lower()))
        assert set(map(fold, variants)) == {fold(name)} == {fold(fold(name))}


def test_folding_keeps_the_marks_that_make_another_word():
    for one, other in ("ハウス", "バウス"), ("ポップ", "ボップ"), ("राग", "रोग"):
        assert basic_words(one) != basic_words(other)


@pytest.mark.parametrize("mark", MARKS)
def test_a_joined_list_splits_into_its_items_and_never_inside_brackets(mark):
    rng = random.Random(mark)
    for _ in range(20):
        items = [*rng.sample(NAMES, rng.randint(1, 4)), f"House (Deep{mark}Soulful)"]
        rng.shuffle(items)
        assert split((mark + " " * rng.randrange(3)).join(items), tuple(MARKS)) == items


@pytest.mark.parametrize("mark", PATH_MARKS)
def test_a_joined_path_splits_into_its_labels(mark):
    for joint in mark, f" {mark} ":
        assert split_path(joint.join(NAMES)) == tuple(NAMES)
