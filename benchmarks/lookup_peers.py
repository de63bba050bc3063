"""What people would write instead: each text's nearest target tag, by spelling or by meaning.

python lookup_peers.py rapidfuzz|embeddings TEXTS TARGETS OUTPUT
"""

import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def by_spelling(texts: Sequence[str], labels: Sequence[str]) -> list[int]:
    from rapidfuzz import fuzz, process, utils

    scores = process.cdist(texts, labels, scorer=fuzz.WRatio, processor=utils.default_process, workers=-1)
    return scores.argmax(axis=1).tolist()


def by_meaning(texts: Sequence[str], labels: Sequence[str]) -> list[int]:
    asked, known = (
        _encoder().encode([text.lower() for text in each], batch_size=128, normalize_embeddings=True)
        for each in (texts, labels)
    )
    return (asked @ known.T).argmax(axis=1).tolist()


@cache
def _encoder():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(ENCODER, device="cpu")


def available() -> dict:
    """The peers by name. The second needs the `embeddings` extra."""
    from importlib.util import find_spec

    return {"rapidfuzz": by_spelling} | (
        {"embeddings": by_meaning} if find_spec("sentence_transformers") else {}
    )


TITLES = {"rapidfuzz": "RapidFuzz WRatio", "embeddings": "Nearest multilingual MiniLM"}

if __name__ == "__main__":
    peer, *paths = sys.argv[1:]
    texts, labels = (Path(path).read_text(encoding="utf-8").splitlines() for path in paths[:2])
    nearest = available()[peer](texts, labels)
    rows = (f"{text}\t{labels[place]}\n" for text, place in zip(texts, nearest, strict=True))
    Path(paths[2]).write_text("".join(rows), encoding="utf-8")
