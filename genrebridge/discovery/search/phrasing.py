"""The reader of tags, taught an index's labels and the words of a request."""

from collections.abc import Iterator
from dataclasses import replace

from genrebridge.discovery.search.links import Links
from genrebridge.mapper.knowledge import Knowledge
from genrebridge.mapper.reading.lexicon import Lexicon
from genrebridge.mapper.reading.phrases import Phrases
from genrebridge.mapper.reading.terms import Part, Role
from genrebridge.text.words import basic_words, joined_words

OR = "or"


class QueryPhrases:
    """A text's parts are in English, with the roles that the lexicon gives them in any tag."""

    def __init__(self, links: Links, knowledge: Knowledge) -> None:
        self._plain, self._dictionary = knowledge.lexicon, knowledge.dictionary
        # As manners, moods and labels are corrected when misspelt, and never corrected into a genre.
        words = {
            key: (usual, roles | Role.MANNER if roles & Role.DESCRIPTOR else roles)
            for key, (usual, roles) in self._plain.words.items()
        }
        words[OR] = OR, Role.ADJUNCT  # a name may hold a filler, and `jazz or blues` is no name
        everything, labels = replace(self._plain, words=words), Lexicon()
        for request in (*links.requests, *links.likenesses):
            everything.add_word(request, request, Role.ADJUNCT)
        for name, tags in links.names.items():
            if not self.plain(" ".join(basic_words(name))).roles:
                everything.add_word(name, name, Role.MANNER)
            if max(tags.values()) == 1:
                labels.add_word(name, name, Role.MANNER)
        self._everything, self._labels = (Phrases(each, self._dictionary) for each in (everything, labels))

    def parts(self, text: str) -> list[Part]:
        """The longest phrases, unless as few labels make up the text: `folk roots`, `rock`."""
        if not (words := joined_words(text)):
            return []
        parts, labels = self._everything.parse(words, text).parts, self._labels.parts(words)
        if len(labels) <= len(parts) and all(part.roles for part in labels):
            parts = labels
        return [self.plain(part.text) for part in parts]

    def plain(self, text: str) -> Part:
        words = tuple(text.split())
        return (self._plain.part(words) if words else None) or Part(text)

    def glosses(self, part: Part) -> list[Part]:
        """What a word means in other languages."""
        return [self.plain(gloss.english) for gloss in self._dictionary.exactly(part.text)]

    def halves(self, part: Part) -> Iterator[tuple[Part, Part]]:
        """Each way to read a phrase as two, the shortest first part first."""
        words = tuple(part.text.split())
        for cut in range(1, len(words)):
            halves = [" ".join(self._plain.bare(half)) for half in (words[:cut], words[cut:])]
            if all(halves) and joined_words(part.text) == basic_words(part.text):
                yield self.plain(halves[0]), self.plain(halves[1])
