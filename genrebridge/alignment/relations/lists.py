"""Labels that list several genres, and are broader than each."""

from collections.abc import Set

from genrebridge.alignment.relations.genres import Genres
from genrebridge.alignment.relations.names import Name, reduced
from genrebridge.mapper.normaliser import Normaliser
from genrebridge.text.words import Words


def members(name: Name, genres: Genres, normaliser: Normaliser, tag_keys: Set[str]) -> list[Words]:
    """What a label lists, or nothing. Each member is known to the pivot, or is one of `tag_keys`."""
    if not name.has_separator:
        return []
    whole = normaliser.bare_form(name.label.text)
    listed = [tuple(form.split()) for form in normaliser.listed(name.label.text) if form != whole]
    if whole in normaliser.names and not listed:  # Singer/Songwriter and Drum & Bass are names
        return []
    pieces = name.pieces(normaliser)
    if len(pieces) == 2 and all(pieces):
        first, last = pieces
        if len(first) == 1 and len(last) > 1 and genres.named(first + last[-1:]):
            return [first + last[-1:], last]  # Speed/Thrash Metal
        if len(first) > 1 and len(last) == 1:
            shared = (*first[:-1], *last)
            if genres.named(shared) or genres.named((first[-1], *last)):
                return [first, shared]  # Swedish Pop/Rock
    known = len(pieces) > 1 and all(genres.named(words) or reduced(words) in tag_keys for words in pieces)
    return listed or (pieces if known else [])
