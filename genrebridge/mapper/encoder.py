"""Sentence embeddings, from a Sentence Transformers model."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebridge.errors import InputError
from genrebridge.extras import needs_extra
from genrebridge.files import PathLike

with needs_extra("embeddings", "a sentence encoder"):
    import huggingface_hub as hub
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import set_tqdm_hook


class Encoder:
    """A model in a folder, or `owner/name` with an optional `@revision` on the Hugging Face hub.

    `name` loads the same weights again: for a hub model it ends in `@` and the commit.
    """

    def __init__(self, model: PathLike) -> None:
        given, folder = os.fspath(model), Path(model).expanduser()
        is_path = not isinstance(model, str) or folder.exists() or given.startswith((".", "/", "~"))
        if is_path and not folder.is_dir():
            raise InputError(f"the encoder {given} is not a folder", [given])
        source, commit = (str(folder.resolve()), None) if is_path else _pinned(given)
        self.name = f"{source}@{commit}" if commit else source
        hook = set_tqdm_hook(lambda bar, arguments, options: bar(*arguments, **options | {"disable": True}))
        try:
            self._model = SentenceTransformer(source, revision=commit)
        except Exception as error:  # each kind of model and file has errors of its own
            raise InputError(f"cannot use the encoder {given}: {_first_line(error)}", [given]) from error
        finally:
            set_tqdm_hook(hook)

    def encode(self, texts: Iterable[str]) -> NDArray[np.float32]:
        """A row of length 1 for each text."""
        valid = [text.encode(errors="replace").decode() for text in texts]  # no lone surrogates
        vectors = self._model.encode(valid, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, np.float32)


def _pinned(name: str) -> tuple[str, str]:
    """A hub model's repository and commit. One that is in the cache needs no request."""
    repository, _, revision = name.partition("@")
    repository = repository if "/" in repository else f"sentence-transformers/{repository}"
    where: dict[str, Any] = {"repo_id": repository, "filename": "config.json", "revision": revision or None}
    try:
        cached = hub.try_to_load_from_cache(**where)
        return repository, Path(
            cached if isinstance(cached, str) else hub.hf_hub_download(**where)
        ).parent.name
    except Exception as error:  # the hub lets its HTTP client's own errors through
        raise InputError(
            f"the encoder {name} is not a folder, and cannot be downloaded from the Hugging Face hub. "
            f"Name one in full, as in sentence-transformers/all-MiniLM-L6-v2. {_first_line(error)}",
            [name],
        ) from error


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
