"""The names under which tables and records hold each part of a tag."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from genrebridge.tables.names import fold_name

# In order of preference, and as `field_name` gives them.
PATH = (
    "path",
    "fullpath",
    "genrepath",
    "tagpath",
    "categorypath",
    "genre/subgenre",
    "hierarchy",
    "breadcrumb",
)
LABEL = (
    *(
        "preflabel",
        "preferredlabel",
        "preferredterm",
        "label",
        "genrename",
        "tagname",
        "name",
        "tag",
        "genre",
        "title",
    ),
    *("term", "style", "category", "child", "subgenre", "genres", "tags"),
)
IRI = ("iri", "uri", "conceptiri", "concepturi", "@id", "concept")
ID = (
    "id",
    "conceptid",
    "genreid",
    "tagid",
    "categoryid",
    "childid",
    "code",
    "identifier",
    "notation",
    *IRI[:-1],
    "slug",
)
PARENT = (
    *("parentid", "parentgenreid", "parenttagid", "parentcode", "broaderid", "parent", "parentname"),
    *("parentlabel", "parentgenre", "parenttag", "parentcategory", "broader"),
    *("broaderterm", "parenturi", "parentiri", "broaderuri", "broaderiri", "parents", "parentids"),
)
PARENT_LISTS = ("parents", "parentids", "broader")
COUNT = ("count", "tracks", "#tracks", "recordings", "items", "frequency")
ALIASES = ("aliases", "alias", "synonyms", "synonym", "altlabels", "altlabel")
CHILDREN = ("children", "subgenres", "styles", "narrower", "subcategories")
CHILD_IDS = ("childids", "childrenids", "subgenreids", "narrowerids")
LANGUAGE = ("lang", "language")
# Columns that stand for a property.
PROPERTIES = {
    "hiddenLabel": ("hiddenlabel", "hiddenlabels"),
    "definition": ("definition",),
    "scopeNote": ("scopenote",),
    "deprecated": ("deprecated", "isdeprecated", "obsolete"),
    "isReplacedBy": ("isreplacedby", "replacedby", "replacedbyid"),
    **{f"{kind}Match": (f"{kind}match",) for kind in ("exact", "close", "broad", "narrow", "related")},
}
# Columns that spell a path together, the broadest first.
LEVELS = (
    ("genre", "subgenre", "subsubgenre"),
    ("genre", "subgenre", "style"),
    ("maingenre", "subgenre"),
    ("primarygenre", "subgenre"),
    ("category", "subcategory", "subsubcategory"),
    ("category", "genre", "subgenre"),
    tuple(f"level{number}" for number in range(10)),
    tuple(f"tier{number}" for number in range(10)),
)
HEADER = frozenset(
    (
        *(*PATH, *LABEL, *ID, *PARENT, *COUNT, *ALIASES, *CHILDREN, *CHILD_IDS),
        *(name for names in (*LEVELS, *PROPERTIES.values()) for name in names),
    )
)
# The last word of a key that only announces the list below it, as in {"genres": [...]} or {"genreTree": [...]}.
WRAPPERS = frozenset(
    {"genres", "tags", "categories", "concepts", "data", "results", "vocabulary", "taxonomy"}
    | {"hierarchy", "tree", "list", "items", "nodes", "terms"}
)
# Keys beside a wrapper that describe the file.
METADATA = frozenset({"metadata", "meta", "info", "links", "pagination", "paging", "license", "source"})

_NAMESPACE = re.compile(r"(?i)^\s*((skos|rdfs|dct|dcterms|owl):|<?https?://\S*[#/])|>\s*$")
_IN_LANGUAGE = re.compile(r"(?i)(.+?)\s*([@_.:(\[ -])\s*([a-z]{2,3})((?:[-_][a-z0-9]{2,4})?)[)\]]?")
_NUMBERS = ("no", "nr")
_TRANSLATED = {"prefLabel": LABEL, "altLabel": ALIASES} | {
    name: PROPERTIES[name] for name in ("hiddenLabel", "definition", "scopeNote")
}


@lru_cache(maxsize=1024)
def field_name(name: str) -> str:
    """A name as `fold_name` gives it, and without the namespace of a property.

    >>> field_name("skos:prefLabel"), field_name("Parent ID")
    ('preflabel', 'parentid')
    """
    return fold_name(_NAMESPACE.sub("", name))


def find(names: Iterable[str], wanted: Sequence[str]) -> str | None:
    """The name, as it is written, that best fits `wanted`."""
    folded = {field_name(name): name for name in names}
    return next((folded[name] for name in wanted if name in folded), None)


def in_languages(names: Iterable[str]) -> dict[str, tuple[str, str]]:
    """The property and the language of each column that names both.

    >>> in_languages(["skos:prefLabel@de", "synonyms_pt_BR", "genre_id", "tag_no"])
    {'skos:prefLabel@de': ('prefLabel', 'de'), 'synonyms_pt_BR': ('altLabel', 'pt-br')}
    """
    found, stems = {}, set()
    # `tag_no` is a number, unless it follows `tag_en`.
    for name in sorted(names, key=lambda name: name.lower().endswith(_NUMBERS)):
        if field_name(name) in HEADER or not (match := _IN_LANGUAGE.fullmatch(name)):
            continue
        stem, mark, code, region = field_name(match[1]), match[2], match[3].lower(), match[4].lower()
        property = next((property for property, known in _TRANSLATED.items() if stem in known), None)
        if property and (
            mark == "@" or (code != "id" and is_language(code) and (code not in _NUMBERS or stem in stems))
        ):
            found[name] = property, code + region.replace("_", "-")
            stems.add(stem)
    return found


def is_language(code: str) -> bool:
    """Whether it is a two-letter language code, with or without a region."""
    if not re.fullmatch(r"[a-z]{2}([-_]\w{2,4})?", code):
        return False
    from babel.localedata import exists

    return exists(code[:2])
