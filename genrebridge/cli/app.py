"""The command's frame: which subcommands there are, and how errors end a run."""

import sys
from collections import Counter
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import genrebridge
from genrebridge.cli.start_up import import_numpy_lightly, set_up_process
from genrebridge.errors import GenrebridgeError
from genrebridge.files import separate_run

# Each is a module beside this one, with a function of its name or a group called `app`.
COMMANDS = {
    "translate": "Translate tags, or a table of items, into a vocabulary.",
    "build": "Map sources to a target, and save the bridge.",
    "rebuild": "Take new versions of vocabularies, and keep the decisions.",
    "diff": "Show what changed between two bridges.",
    "fit": "Learn from items that are tagged on both sides.",
    "explain": "Show why a tag gets its scores.",
    "evaluate": "Cross-validate the methods on annotated items.",
    "export": "Write the alignment as SKOS, OWL or SSSOM, or the graph.",
    "decide": "Put reviewed pairs in force.",
    "compare": "Score the alignment against a reference.",
    "query": "Run SPARQL on a bridge.",
    "update": "Change a bridge's graph with SPARQL.",
    "serve": "Serve a review page, a JSON API and a SPARQL endpoint.",
    "retag": "Translate the genres of audio files.",
    "fetch": "Download a genre graph or a vocabulary.",
    "discover": "Score songs for every tag, and search them by text.",
}


class _Command(TyperCommand):
    """Refuses a second value for an option that takes one, where the parser would keep only the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                ctx.fail(f"{max(option.opts, key=len)} takes one value, and is given {times} times")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        import_numpy_lightly()
        return super().invoke(ctx)


def make_app(arguments: list[str]) -> typer.Typer:
    """The command line. Only the subcommand that `arguments` ask for is imported."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_genrebridge)
    for name in [name for name in COMMANDS if [name] == arguments[:1]] or COMMANDS:
        module = import_module(f"genrebridge.cli.{name}")
        if hasattr(module, "app"):
            for command in module.app.registered_commands:
                command.cls = _Command
            app.add_typer(module.app, name=name, short_help=COMMANDS[name])
        else:
            app.command(name, cls=_Command, short_help=COMMANDS[name])(getattr(module, name))
    return app


def main(arguments: list[str] | None = None) -> None:
    """Exit with 0 when done, 1 on bad input and 2 on bad usage."""
    if arguments is None:
        arguments = sys.argv[1:]
        set_up_process(next(iter(arguments), ""))
    try:
        with separate_run():
            make_app(arguments)(arguments, prog_name="genrebridge")
    except SystemExit as stop:
        if not isinstance(stop.__context__, BrokenPipeError):  # a reader such as `head` has seen enough
            raise
    except GenrebridgeError as error:
        sys.exit(_failed(str(error)))
    except OSError as error:
        sys.exit(_failed(": ".join(str(part) for part in (error.filename, error.strerror or error) if part)))


def _failed(message: str) -> int:
    print(f"genrebridge: {message}", file=sys.stderr)
    return 1


def _show_version(asked: bool) -> None:
    if asked:
        print(f"genrebridge {genrebridge.__version__}")
        raise typer.Exit


def _genrebridge(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Translate music genre tags between tag systems.

    Try: genrebridge translate "drum'n'bass" hiphop stoner --to id3v1
    """
