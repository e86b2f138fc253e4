"""The `rarevec` command."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from rarevec.cli import (
    adapting,
    cache,
    comparing,
    evaluation,
    files,
    inference,
    installing,
    searching,
    senses,
    terms,
    training,
    trends,
    updating,
)
from rarevec.cli.terminal import show, tell, with_flags
from rarevec.errors import CancelledError, RareVecError
from rarevec.files.cache import tidy_cache
from rarevec.runtime.processes import collect_garbage_seldom

_SWITCH_SECONDS = 0.0002
"""A thread that is back from compiled code waits so long for Python's lock. The default is 5 ms."""
_INTERRUPTED = 130

app = typer.Typer(
    help="Good vectors for rare and unseen words, with the evidence for each.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    adapting.adapt,
    searching.search,
    terms.terms,
    terms.synonyms,
    senses.senses,
    training.train,
    files.index,
    inference.infer,
    updating.update,
    comparing.compare,
    trends.trend,
    evaluation.evaluate,
    evaluation.experiment,
    files.convert,
    files.info,
    cache.cache,
    installing.download,
    installing.install_launcher,
):
    app.command()(command)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        show(f"rarevec {version('rarevec')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version."),
    ] = False,
) -> None:
    tidy_cache()  # The copy of a deleted text goes, whatever the command is.


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit. A user's error is one message, never a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    collect_garbage_seldom()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        app(arguments, prog_name="rarevec")
    except CancelledError as error:
        tell(str(error))
        sys.exit(_INTERRUPTED)
    except RareVecError as error:
        tell(f"Error: {with_flags(error.details)}")
        sys.exit(1)
    except OSError as error:  # Such as a full disk under redirected output.
        tell(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        tell("Error: there is not enough memory. Close other programs, or use smaller inputs.")
        sys.exit(1)
