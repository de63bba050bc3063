"""The decorators of numba kernels, and the cache of their compiled code."""

import hashlib
import logging
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba
from numba.core.caching import FunctionCache, NullCache

from genrebridge.files import cache_folder

_Function = TypeVar("_Function", bound=Callable[..., Any])
_PACKAGE = Path(__file__).parent.parent


def kernel(function: _Function, **options: Any) -> _Function:
    """Compile on first use, cache on disk where a folder is writable, and run without the GIL."""
    compiled = _compiled(function, nogil=True, **options)
    compiled._cache = _Cache(function)
    return cast(_Function, compiled)


def loop(function: _Function) -> _Function:
    """A kernel that makes no array, and so counts no references. It compiles in a fraction of the time."""
    return kernel(function, _nrt=False)


def inline(function: _Function) -> _Function:
    """Compile into each kernel that calls it. It may not make or return an array, and so counts no references."""
    return cast(_Function, _compiled(function, forceinline=True, no_cpython_wrapper=True, _nrt=False))


def thread_count() -> int:
    """How many threads may run kernels: one for each core, or `NUMBA_NUM_THREADS`."""
    return int(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


def _compiled(function: Callable[..., Any], **options: Any) -> Any:
    options.update(error_model="numpy", no_cfunc_wrapper=True)
    return numba.njit(**options)(function)


class _Cache(NullCache):
    """numba's cache, in our own folder. A failure to read or write it only costs time."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError):
            if (code := self._on_disk(signature).load_overload(signature, context)) is not None:
                return code
        _say_why_it_is_slow()
        return None

    def save_overload(self, signature: Any, code: Any) -> None:
        with suppress(OSError):
            self._on_disk(signature).save_overload(signature, code)

    def _on_disk(self, signature: Any) -> Any:
        """A folder for each signature: numba numbers its files, and two processes could take one number."""
        if (folder := _kernel_folder()) is None:
            return NullCache()
        config: Any = numba.config
        theirs, config.CACHE_DIR = config.CACHE_DIR, str(folder / f"{crc32(str(signature).encode()):08x}")
        try:
            return FunctionCache(self._function)
        finally:
            config.CACHE_DIR = theirs


@cache
def _kernel_folder() -> Path | None:
    """The first writable place, under a name that changes with any kernel's source.

    numba watches only a kernel's own file, and would keep the old code of what it calls in others.
    """
    sources = (path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py")))
    key = hashlib.sha256(b"".join(source for source in sources if __name__.encode() in source))
    key.update(Path(__file__).read_bytes())
    chosen = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    for place in filter(None, (chosen, _PACKAGE / "__pycache__", cache_folder())):
        folder = Path(place, f"kernels-{key.hexdigest()[:16]}")
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


@cache
def _say_why_it_is_slow() -> None:
    again = "once" if _kernel_folder() else "on each run, until GENREBRIDGE_CACHE names a writable folder"
    logging.getLogger("genrebridge").warning(
        "compiling for this processor: it takes a few seconds, %s", again
    )
