import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import genrebridge

INNER = "from genrebridge.numeric.compiling import inline\n@inline\ndef inner(): return {}\n"
OUTER = (
    "from genrebridge.numeric.compiling import kernel\nfrom genrebridge.inner import inner\n"
    "@kernel\ndef outer(): return inner()\n"
)


@pytest.fixture
def package(tmp_path):
    """A copy of the package, with a kernel that calls into another file."""
    copy = tmp_path / "genrebridge"
    shutil.copytree(Path(genrebridge.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "inner.py").write_text(INNER.format(1))
    (copy / "outer.py").write_text(OUTER)
    return copy


def call(package, **environment):
    """What the kernel returns in a new process, and what that says."""
    command = [sys.executable, "-B", "-c", "from genrebridge.outer import outer; print(outer())"]
    environment = os.environ | {"NUMBA_CACHE_DIR": ""} | environment
    done = subprocess.run(command, cwd=package.parent, env=environment, capture_output=True, text=True)
    return done.stdout.strip(), done.stderr


def test_code_is_compiled_once_and_again_after_any_kernel_source_changes(package):
    assert "compiling for this processor" in call(package)[1]
    assert call(package) == ("1", "")
    (package / "inner.py").write_text(INNER.format(2))
    assert call(package)[0] == "2"


def test_a_read_only_install_with_no_writable_home(package):
    blocked = package / "__pycache__"
    blocked.touch()  # a file in a folder's place stops even root
    result, said = call(package, HOME=str(blocked), XDG_CACHE_HOME="", GENREBRIDGE_CACHE=str(blocked))
    assert (result, "until GENREBRIDGE_CACHE names a writable folder" in said) == ("1", True)
