"""Deriving from a lexicon graph what the reader and the anchoring queries need of it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import reduce
from operator import or_
from typing import Any

from pyoxigraph import NamedNode

from genrebridge.errors import InputError
from genrebridge.mapper.forms import form_node
from genrebridge.mapper.knowledge import Members, packed
from genrebridge.mapper.reading.dictionary import ForeignLabel, dictionary_tables
from genrebridge.mapper.reading.lexicon import Lexicon
from genrebridge.mapper.reading.terms import Role
from genrebridge.ontology.namespaces import FORMS_GRAPH
from genrebridge.ontology.store import Graph, Statement, to_nquads
from genrebridge.ontology.tags import Label, is_english, main_label
from genrebridge.ontology.terms import gb, rdf, skos
from genrebridge.text.sounds import Respellings
from genrebridge.text.words import AND, basic_words, fold

_RESPELLING = re.compile(r"(\w*)>(\w*) (-?\d+(?:\.\d+)?)")
_DESCRIPTORS = (gb.Mood, gb.Theme, gb.Use, gb.Rating, gb.Note)
_ROLES = {
    gb.Manner: Role.MANNER,
    gb.Qualifier: Role.QUALIFIER,
    gb.Filler: Role.FILLER,
    gb.Conjunction: Role.FILLER,
    gb.CatchAll: Role.CATCH_ALL,
    gb.Influence: Role.INFLUENCE,
    gb.Adjunct: Role.ADJUNCT,
    gb.Negation: Role.NEGATION,
    gb.Subject: Role.SUBJECT,
    gb.Ending: Role.ENDING,
    gb.Departure: Role.DEPARTURE,
    gb.Holder: Role.HOLDER,
    **dict.fromkeys((gb.Place, gb.People, gb.Language), Role.PLACE),
    **dict.fromkeys(_DESCRIPTORS, Role.DESCRIPTOR),
    **dict.fromkeys((gb.Instrument, gb.Ensemble, gb.Format), Role.DESCRIPTOR | Role.SETTING),
}

Facts = Mapping[NamedNode, list[Any]]


def study_lexicon(nquads: bytes) -> Members:
    entries: dict[NamedNode, dict[NamedNode, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for entry, name, value in sorted(
        Graph(nquads).rows("graph/lexicon"), key=lambda row: tuple(map(str, row))
    ):
        entries[entry][name].append(value)
    lexicon, foreign, index = Lexicon(), list[ForeignLabel](), list[Statement]()
    places: dict[str, Any] = {"labels": {}, "within": {}, "home_markets": []}
    territories = {}
    for entry, facts in entries.items():
        roles = reduce(or_, (_ROLES.get(kind, 0) for kind in facts[rdf.type]), 0)
        preferred = [Label(each.value, each.language or "", True) for each in facts[skos.prefLabel]]
        if gb.Homonym in facts[rdf.type]:
            lexicon.homonyms += (
                " ".join(basic_words(label.text)) for label in preferred if is_english(label.language)
            )
        if not (roles and preferred):
            continue
        main = main_label(preferred)
        usual = " ".join(basic_words(main)) or AND
        foreign += _learn(lexicon, facts, main, roles | (Role.HINT if facts[gb.suggests] else 0))
        index += ((genre, gb.suggestedBy, form_node(usual)) for genre in facts[gb.suggests])
        if roles & Role.PLACE:
            index.append((entry, gb.placeForm, form_node(usual)))
            places["labels"][entry.value] = main
            places["within"][entry.value] = [place.value for place in facts[gb.within]]
            places["home_markets"] += [entry.value] * (gb.HomeMarket in facts[rdf.type])
            territories.update({code.value: usual for code in facts[gb.territoryCode]})

    fillers: dict[str, list[str]] = defaultdict(list)
    for text, language, english, _ in foreign:
        if english in lexicon.fillers:
            fillers[language.partition("-")[0]].append(fold(text))
    head_first = {code.value for code in entries[gb.HeadFirstLanguages][gb.languageCode]}
    foreign += _territory_names(territories, {label.language for label in foreign})
    manners = (key for key, (_, roles) in lexicon.words.items() if roles & Role.MANNER)
    tables = dictionary_tables(foreign, manners, fillers, head_first)
    tables["respellings"] = {
        facts[gb.script][0].value: _respellings(facts) for facts in entries.values() if facts[gb.script]
    }
    documents = {
        "graph.nq": nquads,
        "index.nq": to_nquads(FORMS_GRAPH, index),
        "words.json": {"words": lexicon.words, "places": lexicon.places, "homonyms": lexicon.homonyms},
        "places.json": places,
        "languages.json": {"head-first": sorted(head_first), "fillers": fillers},
        **{f"dictionary/{name}.json": table for name, table in tables.items()},
    }
    return packed({f"lexicon/{name}": each for name, each in documents.items()})


def _learn(lexicon: Lexicon, facts: Facts, main: str, roles: int) -> list[ForeignLabel]:
    """Teach the lexicon an entry's English labels. Gives the others, each with the English that it means."""
    foreign = []
    is_country = any(code.value.isalpha() for code in facts[gb.territoryCode])
    adjectives = [each.value for each in facts[gb.adjective] if is_english(each.language or "")]
    for name in (skos.prefLabel, skos.altLabel, skos.hiddenLabel, gb.adjective):
        is_adjective = name == gb.adjective
        for label in facts[name]:
            if is_english(label.language or "") or label.value == main:
                lexicon.add_word(
                    label.value, main, roles | (Role.NATIONALITY if is_adjective and is_country else 0)
                )
            else:
                english = _nearest(adjectives, main) if is_adjective else main
                foreign.append(
                    ForeignLabel(label.value, label.language, " ".join(basic_words(english)) or AND)
                )
    return foreign


def _respellings(facts: Facts) -> Respellings:
    found: dict[str, dict[str, float]] = defaultdict(dict)
    for each in facts[gb.respelling]:
        if not (parts := _RESPELLING.fullmatch(each.value)):
            raise InputError(f"the respelling '{each.value}' should look like 'ku>k 2.5'", [each.value])
        found[parts[1]][parts[2]] = float(parts[3])
    return found


def _nearest(adjectives: list[str], name: str) -> str:
    """A place's plainest adjective: the longest that starts as its name does, or else the longest."""
    return max(adjectives, key=lambda each: (each[:3] == name[:3], len(each)), default=name)


def _territory_names(territories: Mapping[str, str], languages: set[str]) -> Iterator[ForeignLabel]:
    """What Unicode's CLDR calls the countries and regions in these languages."""
    from babel import Locale, UnknownLocaleError

    for language in sorted(languages):
        with suppress(UnknownLocaleError, ValueError):
            names = Locale.parse(language, sep="-").territories
            for code in territories.keys() & names.keys():
                yield ForeignLabel(names[code], language, territories[code], is_exact=True)
