import random

import pytest

from genrebridge import Bridge

SOURCES = {
    "radio": ["rock", "doom", "stoner rock", "deep house", "dnb", "bebop", "seen live"],
    "store": ["Rock", "Techno", "Hip-Hop", "Fado"],
}
TARGET = [
    *("Rock", "Metal", "Doom Metal", "Stoner Rock", "Punk", "Pop", "Jazz", "Swing", "Blues", "Soul", "Funk"),
    *("House", "Techno", "Trance", "Drum & Bass", "Electronic", "Hip Hop", "Reggae", "Ska", "Folk", "World"),
]
TEXTS = [
    *((system, tag) for system, tags in SOURCES.items() for tag in tags),
    *((None, tag) for tag in ("rock", "detroit rap", "Dub; rock; favourites", "(17)", "zzz")),
]


@pytest.fixture(scope="session")
def cold():
    return Bridge.build(SOURCES, TARGET, target_name="shop")


@pytest.fixture(scope="session")
def rows():
    """Items in shuffled rows, with repeated rows, equal items, lists, junk and tags that no source lists."""
    rng = random.Random(0)
    rows = [(f"i{n}", *text) for n in range(150) for text in rng.choices(TEXTS, k=rng.randint(1, 4))]
    rng.shuffle(rows)
    return [dict(zip(("item", "system", "tag"), row, strict=True)) for row in rows]


@pytest.fixture(scope="session", params=["cold", "fitted"])
def bridge(request, cold):
    if request.param == "cold":
        return cold
    rng = random.Random(1)
    pairs = [
        ("doom", "Metal"),
        ("dnb", "Drum & Bass"),
        ("bebop", "Jazz"),
        ("rock", "Rock"),
        ("deep house", "House"),
    ]
    chosen = [rng.sample(pairs, 2) for _ in range(80)]
    return cold.fit([{"radio": [tag for tag, _ in two], "shop": [tag for _, tag in two]} for two in chosen])
