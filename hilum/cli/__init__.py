"""The commands, which only parse and print. Each imports what it needs when it runs, so that help is quick.

A command's docstring is its help. options.py has the options that commands share, and terminal.py their output.
"""

import atexit
import gc
import io
import logging
import signal
import sys
from typing import Annotated

import typer

from hilum.cli import (
    captions,
    evaluate,
    explain,
    export,
    finetune,
    label,
    labels,
    query,
    remove,
    reviewers,
    score,
    studies,
    tasks,
    ui,
    vision,
    workspace,
)
from hilum.errors import HilumError, reason_of

__all__ = ["app", "main"]

# Reading makes millions of small objects and few cycles, so the default of 700 wastes much time.
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
_DEBUG = "--debug"
_COMMANDS = (  # in the order of the help
    label.label,
    explain.explain,
    workspace.init,
    workspace.add,
    labels.labels,
    query.query,
    ui.ui,
    export.export,
    export.diff,
    finetune.finetune,
    vision.train,
    vision.predict,
    evaluate.evaluate,
    captions.caption,
    score.score,
    workspace.status,
    remove.remove,
    workspace.reread,
    workspace.move,
    workspace.ontology,
)

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in _COMMANDS:
    app.command()(command)
app.add_typer(reviewers.app, name="reviewers")
app.add_typer(tasks.app, name="tasks")
app.add_typer(studies.app, name="studies")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"hilum {version('hilum')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
    debug: Annotated[bool, typer.Option(_DEBUG, help="With any command: show the traceback of a failure.")] = False,
) -> None:
    """Turn chest X-ray reports into training labels."""


def _on_interrupt(*_: object) -> None:
    print("\nStopped. Nothing is lost, and repeating an add or a training resumes it.", file=sys.stderr)
    raise KeyboardInterrupt


def _skip_last_collection() -> None:
    """Python would spend a second on the caches as it exits. torch, though, reports what is not collected."""
    if "torch" not in sys.modules:
        gc.freeze()


def main() -> None:
    """Run the `hilum` command. A failure ends in one message and no traceback, unless --debug is given."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(_skip_last_collection)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a table is UTF-8, whatever the system's own encoding
        sys.stdout.reconfigure(encoding="utf-8")
    signal.signal(signal.SIGINT, _on_interrupt)
    arguments = sys.argv[1:]
    is_debugging = _DEBUG in arguments
    if is_debugging:  # taken out here, so that it can stand after the command too
        arguments.remove(_DEBUG)
        logging.basicConfig(format="%(message)s")
        logging.getLogger("hilum").setLevel(logging.DEBUG)
    try:
        app(arguments)
    except Exception as error:
        if is_debugging:
            raise
        sys.exit(f"Error: {_explain(error)}")


def _explain(error: Exception) -> str:
    if isinstance(error, HilumError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, raise `ulimit -v`, or take the input in parts."
    if isinstance(error, OSError):  # as when standard output lies on a full disk
        place = f" ({error.filename})" if error.filename else ""
        return f"{error.strerror or error}{place}. Check the space and the permissions."
    if isinstance(error, ImportError | AttributeError):
        return f"A library is missing or does not fit ({reason_of(error)}). Run `pip check`, or add {_DEBUG} for more."
    # Any other message may hold a report's text, and standard error often goes to a shared log.
    return f"hilum failed with an unexpected {type(error).__name__}. Add {_DEBUG} to see where and why."
