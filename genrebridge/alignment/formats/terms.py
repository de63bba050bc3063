"""The terms that mapping files use, and how other people spell the relations."""

import math
import zlib
from decimal import Decimal
from difflib import get_close_matches

from genrebridge.alignment.formats.pairs import Justification, Relation
from genrebridge.errors import InputError
from genrebridge.ontology.namespaces import OWL, RDFS, SKOS
from genrebridge.text.numbers import finite_number

SSSOM = "https://w3id.org/sssom/"
SEMAPV = "https://w3id.org/semapv/vocab/"
ALIGN = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
TOOL = "genrebridge"
NO_TERM = SSSOM + "NoTermFound"
ANY_RELATION = SKOS + "mappingRelation"
DIFFERENT = (OWL + "differentFrom", "!=")  # these deny an exact match, and no other

SKOS_RELATIONS = {relation.iri: relation for relation in Relation}
LOGICAL_RELATIONS = {
    OWL + "equivalentClass": Relation.EXACT,
    OWL + "sameAs": Relation.EXACT,
    RDFS + "subClassOf": Relation.BROAD,
}
_SPELLINGS = {
    **SKOS_RELATIONS,
    **LOGICAL_RELATIONS,
    SSSOM + "superClassOf": Relation.NARROW,
    SKOS + "broader": Relation.BROAD,
    SKOS + "narrower": Relation.NARROW,
    SKOS + "related": Relation.RELATED,
    **{word: relation for relation in Relation for word in (relation, f"{relation}Match", relation.curie)},
    ANY_RELATION: Relation.EXACT,
    "broader": Relation.BROAD,
    "narrower": Relation.NARROW,
    "=": Relation.EXACT,
    "<": Relation.BROAD,
    ">": Relation.NARROW,
}
_FOLDED_SPELLINGS = {spelling.lower(): relation for spelling, relation in _SPELLINGS.items()}
_DENIALS = {spelling.lower() for spelling in ("notvalid", "%", OWL + "disjointWith", *DIFFERENT)}
_JUSTIFICATIONS = {justification.lower(): justification for justification in Justification}
_NO_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
BY_A_PERSON = (Justification.MANUAL, Justification.REVIEW)


def read_relation(text: str, place: str) -> tuple[Relation, bool]:
    """The relation that a file's IRI, word or symbol stands for, and whether it denies the pair.

    >>> read_relation("<", "cell 1"), read_relation("notvalid", "cell 2")
    ((<Relation.BROAD: 'broad'>, False), (<Relation.EXACT: 'exact'>, True))
    """
    folded = _folded(text)
    if is_denial(text):
        return Relation.EXACT, True
    if folded not in _FOLDED_SPELLINGS:
        known = ", ".join(relation.curie for relation in Relation)
        raise InputError(f"{place}: the relation {text!r} is not known. Use one of {known}", [text])
    return _FOLDED_SPELLINGS[folded], False


def is_denial(predicate: str) -> bool:
    return _folded(predicate) in _DENIALS


def is_relation(text: str) -> bool:
    return _folded(text) in _FOLDED_SPELLINGS or is_denial(text)


def _folded(text: str) -> str:
    return "".join(text.lower().split())


def is_other_predicate(text: str) -> bool:
    """Whether it is an IRI that stands for no relation of ours, and is no slip in typing one."""
    if ":" not in text or is_relation(text):
        return False
    names = [f"{relation}Match" for relation in Relation]
    return not (text.startswith(SKOS) and get_close_matches(text.removeprefix(SKOS), names))


def read_justification(text: str) -> Justification:
    """The justification for an IRI, a CURIE or a bare term. Terms outside SSSOM 1.0 are unspecified."""
    term = text.replace(":", "/").rpartition("/")[2]
    return _JUSTIFICATIONS.get(term.lower(), Justification.UNSPECIFIED)


def read_score(text: str, name: str, place: str, least: int = 0, most: float = 1.001) -> float | None:
    """A number up to 1, as a spreadsheet in any locale writes it. Matchers overshoot, so up to `most` is 1.

    >>> read_score("0,85", "confidence", "row 1"), read_score("85%", "confidence", "row 1")
    (0.85, 0.85)
    """
    if not text.strip():
        return None
    number = finite_number(text.replace(",", ".").removesuffix("%"))
    if number is None or not least <= (score := number / (100 if text.endswith("%") else 1)) <= most:
        raise InputError(f"{place}: the {name} {text!r} is not a number from {least} to 1", [text])
    return min(score, 1.0)


def matcher_confidence(measure: str, place: str) -> str:
    """A matcher's measure, which has no upper bound, as a confidence."""
    score = read_score(measure, "measure", place, most=math.inf)
    return "" if score is None else score_text(score)


def label_check(label: str) -> str:
    """A few characters that change when a label does."""
    return f"{zlib.crc32(label.strip().encode()) & 0xFFFF:04x}"


def comment_check(comment: str) -> str:
    """The same for a comment, but blind to the accents and punctuation that a spreadsheet may garble."""
    letters = comment.encode("ascii", "ignore").translate(None, _NO_LETTERS).decode()
    return label_check(letters + ("." if comment else ""))


def score_text(score: float) -> str:
    """A score as a plain decimal, which every format allows."""
    return f"{Decimal(f'{score:.15g}'):f}" if score % 1 else f"{score:.1f}"
