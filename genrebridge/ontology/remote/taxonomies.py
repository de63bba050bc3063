"""The AcousticBrainz taxonomies, downloaded on first use: their licence keeps them out of the package."""

import hashlib
import logging
import os
from pathlib import Path

from genrebridge.errors import GenrebridgeError, InputError
from genrebridge.files import atomic_write, cache_folder

_CHECKSUMS = {
    "discogs": "d1b54efcc2643c440f290497ddb54fb7f486b5c716130b36a634d8c1565c2a0b",
    "lastfm": "a800943555dabea620e301718e974e8838cdd6422d9b417790a9b18aa42a042d",
    "tagtraum": "2cd2991b27d7a10db81cfe4d5cdb6952c9876d9b9a27dd07f2913df6b36c7521",
}
TAXONOMIES = tuple(_CHECKSUMS)
SOURCE = (
    "https://raw.githubusercontent.com/MTG/acousticbrainz-genre-dataset/"
    "1822e4222dedcf23b85c8f6c51d8f15c12235954/data_stats"
)
LICENCE = "CC BY-NC-SA 4.0 (non-commercial use only): https://creativecommons.org/licenses/by-nc-sa/4.0/"

_MOST_BYTES = 1 << 24
_log = logging.getLogger("genrebridge")


def taxonomy_path(name: str) -> Path:
    """The cached `.stats` file of a built-in taxonomy, downloaded if it is absent or damaged.

    `GENREBRIDGE_CACHE` moves the cache, and `GENREBRIDGE_TAXONOMY_URL` names a mirror of the folder.
    """
    if name not in _CHECKSUMS:
        raise InputError(f"no taxonomy is called {name!r}: choose from {', '.join(TAXONOMIES)}", [name])
    path = cache_folder() / f"acousticbrainz-mediaeval2017-{name}-train.stats"
    if not (path.is_file() and _is_whole(name, path.read_bytes())):
        _download(name, path)
    return path


def _is_whole(name: str, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == _CHECKSUMS[name]


def _download(name: str, path: Path) -> None:
    from http.client import HTTPException  # slow to import, and needed once
    from urllib.error import HTTPError
    from urllib.request import urlopen

    url = f"{(os.environ.get('GENREBRIDGE_TAXONOMY_URL') or SOURCE).rstrip('/')}/{path.name}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GenrebridgeError(
            f"cannot keep the {name} taxonomy in {path.parent}: set GENREBRIDGE_CACHE to a writable folder"
        ) from error
    try:
        with urlopen(url, timeout=30) as reply:
            content = reply.read(_MOST_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        cause = f"status {error.code}" if isinstance(error, HTTPError) else "no connection"
        raise GenrebridgeError(
            f"cannot download the {name} taxonomy ({cause}). If this machine is offline, save {url} as {path}"
        ) from error
    if not _is_whole(name, content):
        raise GenrebridgeError(f"{url} does not match the {name} taxonomy's checksum, and was not kept")
    with atomic_write(path) as stream:
        stream.write(content)
    _log.warning(
        "Downloaded the %s taxonomy of the AcousticBrainz Genre Dataset to %s. Licence: %s",
        name,
        path,
        LICENCE,
    )
