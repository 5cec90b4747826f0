"""The `cardtally` command."""

import io
import os
import sys
from typing import Annotated

import typer

from cardtally import __version__
from cardtally.cli import batch, datasets, decks, read, scan, score, serve, train
from cardtally.cli.common import say
from cardtally.errors import InputError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    serve.serve,
    read.read,
    scan.scan,
    score.score,
    batch.batch,
    score.rules,
    score.sample,
    decks.teach,
    datasets.evaluate,
    train.train,
):
    app.command()(command)
app.add_typer(decks.app, name="decks")
app.add_typer(datasets.app, name="dataset")


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Photograph the hands at the end of a round, and keep the score."""
    if show_version or context.invoked_subcommand is None:
        print(__version__ if show_version else context.get_help())
        raise typer.Exit


def main(arguments: list[str]) -> int:
    """Run a command and return its exit status. A refusal is one line and status 2."""
    try:
        return int(app(arguments, prog_name="cardtally", standalone_mode=False) or 0)
    except InputError as error:
        say(f"cardtally: {error}", errors=True)
    except typer.TyperException as error:
        say(f"cardtally: {error.format_message()} (see --help)", errors=True)
    except OSError as error:
        say(f"cardtally: {error}", errors=True)
    except (typer.Abort, KeyboardInterrupt):
        return 130
    return 2


def run() -> None:
    # numpy only multiplies tiny matrices here; its thread pool would cost start-up time and cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    sys.exit(main(sys.argv[1:]))
