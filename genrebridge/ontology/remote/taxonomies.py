"""The AcousticBrainz taxonomies, downloaded on first use: their licence keeps them out of the package."""

import hashlib
import logging
import os
from pathlib import Path

from genrebridge.errors import GenrebridgeError, InputError
from genrebridge.files import cache_folder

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

_log = logging.getLogger("genrebridge")


def taxonomy_path(name: str) -> Path:
    """The cached `.stats` file of a built-in taxonomy, downloaded if it is absent or damaged.

    `GENREBRIDGE_CACHE` moves the cache, and `GENREBRIDGE_TAXONOMY_URL` names a mirror of the folder.
    """
    if name not in _CHECKSUMS:
        raise InputError(f"no taxonomy is called {name!r}: choose from {', '.join(TAXONOMIES)}", [name])
    path = cache_folder() / f"acousticbrainz-mediaeval2017-{name}-train.stats"
    if not (path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == _CHECKSUMS[name]):
        _download(name, path)
    return path


def _download(name: str, path: Path) -> None:
    import pooch  # slow to import, and needed once
    import requests

    url = f"{(os.environ.get('GENREBRIDGE_TAXONOMY_URL') or SOURCE).rstrip('/')}/{path.name}"
    pooch_log = pooch.get_logger()
    level = pooch_log.level
    pooch_log.setLevel(logging.WARNING)
    try:
        pooch.retrieve(
            url,
            f"sha256:{_CHECKSUMS[name]}",
            path.name,
            path.parent,
            downloader=pooch.HTTPDownloader(timeout=30),
        )
    except requests.RequestException as error:
        cause = "no connection" if error.response is None else f"status {error.response.status_code}"
        raise GenrebridgeError(
            f"cannot download the {name} taxonomy ({cause}). If this machine is offline, save {url} as {path}"
        ) from error
    except ValueError as error:
        raise GenrebridgeError(
            f"{url} does not match the {name} taxonomy's checksum, and was not kept"
        ) from error
    finally:
        pooch_log.setLevel(level)
    _log.warning(
        "Downloaded the %s taxonomy of the AcousticBrainz Genre Dataset to %s. Licence: %s",
        name,
        path,
        LICENCE,
    )
