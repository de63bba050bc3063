"""What the command sets for its whole process, which a library may not."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec

from genrebridge.collector import collect_rarely

_WITH_SMALL_PRODUCTS = ("translate", "build", "explain", "retag", "export", "query", "rebuild", "diff")
_UNUSED_BY_NUMPY = ("f2py", "testing", "polynomial")


def set_up_process(command: str) -> None:
    collect_rarely()
    atexit.register(gc.freeze)  # the last collection would only delay the exit
    # Typer checks options with pydantic, which would search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    os.environ.setdefault("PYTHONSAFEPATH", "1")  # or a worker process would import from the user's folder
    if command in _WITH_SMALL_PRODUCTS:  # where the threads of BLAS would only spin, beside our own
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe or a file gets UTF-8, whatever the code page
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    signal.signal(signal.SIGTERM, _stop)


def import_numpy_lightly() -> None:
    """SciPy takes every name of NumPy's, which would load a Fortran parser and a test kit. They load on use."""
    if "numpy" in sys.modules:
        return
    import numpy

    for name in _UNUSED_BY_NUMPY:
        if name not in vars(numpy) and (spec := find_spec(f"numpy.{name}")) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            module = sys.modules[spec.name] = vars(numpy)[name] = module_from_spec(spec)
            spec.loader.exec_module(module)


def _stop(signal_number: int, frame: object) -> None:
    """By an exception, so that partial files are removed."""
    sys.exit(128 + signal_number)
