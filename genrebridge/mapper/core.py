"""The knowledge that comes with the package. It is derived once, and kept in the user's cache."""

import logging
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path

from genrebridge.archive import ArchiveFormat
from genrebridge.collector import collector_paused
from genrebridge.errors import InputError
from genrebridge.files import cache_folder
from genrebridge.mapper.knowledge import Knowledge, Members, shared_knowledge
from genrebridge.ontology import shipped
from genrebridge.ontology.namespaces import LEXICON_GRAPH, PIVOT_GRAPH
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.store import Graph, Statement, to_nquads

_GRAPHS = {"pivot": PIVOT_GRAPH, "lexicon": LEXICON_GRAPH}
_CACHED = ArchiveFormat("cache", 1)
_MOST_KEPT = 24  # files, for several installed versions may share the folder
_INPUTS = ("ontology", "mapper", "text", "queries")  # the packages whose files decide what is derived


def knowledge_of(pivot: Iterable[Statement], mapping: str) -> Knowledge:
    """The knowledge of a user's own pivot, with our lexicon."""
    from genrebridge.mapper.pivot_study import study_pivot

    return study_pivot(to_nquads(PIVOT_GRAPH, pivot), core_lexicon().members, mapping)


def split_knowledge(graph: Graph, known: Knowledge | None) -> tuple[Graph, Knowledge]:
    """Editable graphs without their pivot and lexicon, and the knowledge of those.

    Where the graphs have neither, `known` stands in. What is known already is not derived again.
    """
    mapping = Settings.read(graph).mapping
    given = {name: graph.nquads_of(iri) for name, iri in _GRAPHS.items()}
    if any(given.values()):
        graph = graph.without(*_GRAPHS.values())
    elif known and known.document("pivot/mapping") == mapping:
        return graph, known
    lexicon = known or core_lexicon()
    members: Members = {name: each for name, each in lexicon.members.items() if name.startswith("lexicon/")}
    if given["lexicon"] not in (b"", lexicon.nquads("graph", sources=("lexicon",))):
        from genrebridge.mapper.lexicon_study import study_lexicon

        members = study_lexicon(given["lexicon"])
    elif given["pivot"] or not known:
        # A pivot that came through a snapshot or an update is most often the one that it was.
        same = known if known and known.document("pivot/mapping") == mapping else None
        if same and same.nquads("graph", sources=("pivot",)) == given["pivot"]:
            return graph, same
    if not (pivot := given["pivot"] or (known.nquads("graph", sources=("pivot",)) if known else b"")):
        raise InputError(f"the graph <{PIVOT_GRAPH}> is empty: a bridge needs a pivot")
    from genrebridge.mapper.pivot_study import study_pivot

    return graph, study_pivot(pivot, members, mapping)


@cache
def core_knowledge(mapping: str = "diffusion") -> Knowledge:
    return shared_knowledge(_cached(mapping, lambda: knowledge_of(shipped.core_triples(), mapping).members))


@cache
def core_lexicon() -> Knowledge:
    """The knowledge of the lexicon alone."""

    def derive() -> Members:
        from genrebridge.mapper.lexicon_study import study_lexicon

        return study_lexicon(to_nquads(LEXICON_GRAPH, shipped.lexicon_triples()))

    return Knowledge(_cached("lexicon", derive))


def _cached(name: str, derive: Callable[[], Members]) -> Members:
    """A cache that is absent, damaged or read-only only costs time."""
    path = cache_folder() / f"{name}-{_fingerprint()}.knowledge"
    with suppress(InputError), _CACHED.read(path) as archive:
        return archive.members("")
    if sys.stderr and sys.stderr.isatty():
        _say_why_it_is_slow()
    with collector_paused():
        members = derive()
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        _CACHED.write(path, {}, members)
        for old in sorted(path.parent.glob("*.knowledge"), key=os.path.getmtime)[:-_MOST_KEPT]:
            old.unlink()
    return members


@cache
def _say_why_it_is_slow() -> None:
    logging.getLogger("genrebridge").warning("indexing the genre graph: it takes a few seconds, once")


@cache
def _fingerprint() -> str:
    """It changes with any file that the derivation reads or runs."""
    digest, package = blake2b(digest_size=8), Path(__file__).parents[1]
    for name in _INPUTS:
        for folder, subfolders, files in os.walk(package / name):
            subfolders[:] = sorted(each for each in subfolders if each != "__pycache__")
            for file in sorted(files):
                status = os.stat(f"{folder}/{file}")  # noqa: PTH116 (a Path for each file costs more)
                digest.update(f"{folder}/{file} {status.st_size} {status.st_mtime_ns}".encode())
    return digest.hexdigest()
