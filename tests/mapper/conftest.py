from functools import cache

import pytest

import genrebridge as gb

SHELVES = (
    *("Rock", "Metal", "Punk", "Pop", "Hip Hop", "R&B", "Electronic", "Jazz", "Blues", "Country", "Folk"),
    *("Reggae", "Latin", "World", "Classical", "Soundtrack", "Christmas", "Spoken Word", "Gospel"),
)


@pytest.fixture(scope="session")
def to():
    """A cold bridge from any tags to these, or to a built-in name or a file."""
    return cache(lambda *target: gb.Bridge.build(target=list(target) if len(target) > 1 else target[0]))


@pytest.fixture(scope="session")
def shelves(to):
    return to(*SHELVES)
