"""Run every benchmark, each in its own process, and print the tables that the docs show."""

import subprocess
import sys

DEFAULT_MAPPING = ("quality", "--pivot", "core", "--mappings", "diffusion")
RUNS = (
    ("answers", "--peers"),
    ("confidence",),
    ("translation",),
    ("unlisted",),
    ("solver",),
    ("fitting",),
    ("catalogue",),
    ("retag",),
    ("alignment",),
    ("review",),
    ("server",),
    ("page",),
    ("discovery",),
    ("discovery", "--quality"),
    ("search",),
    ("core_agreement",),
    ("quality",),
    (*DEFAULT_MAPPING, "--learners", "map", "hierarchical"),
    (
        *DEFAULT_MAPPING,
        "--learners",
        "kb",
        "--sizes",
        "0",
        "--encoder",
        "sentence-transformers/all-MiniLM-L6-v2",
    ),
)

if __name__ == "__main__":
    for module, *arguments in RUNS:
        print(f"\n## python -m benchmarks.{' '.join([module, *arguments])}", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{module}", *arguments], check=True)
