"""Options that name an output. Each is checked before any work, so that a slip costs no input and no result."""

from pathlib import Path

import typer

from genrebridge.errors import InputError
from genrebridge.files import plan_output


def output_option(
    *flags: str, help: str, metavar: str = "FILE", kind: str | None = None
) -> typer.models.OptionInfo:
    """`kind` is as in `atomic_write`."""

    def check(context: typer.Context, path: Path | None) -> Path | None:
        if path is not None and str(path) != "-":
            plan_output(path, kind)
            taken = context.meta.setdefault(__name__, set())
            if path.resolve() in taken and not path.is_char_device():
                raise InputError(f"{path} is named for two outputs: give each its own file", [path])
            taken.add(path.resolve())
        return path

    option: typer.models.OptionInfo = typer.Option(*flags, metavar=metavar, help=help, callback=check)
    return option
