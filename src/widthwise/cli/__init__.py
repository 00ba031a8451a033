"""The command line. Each command imports what it needs when it runs, so that `--help` is instant."""

import atexit
import gc
import signal
import sys
from typing import Annotated

import typer

from widthwise.cli.certify import certify
from widthwise.cli.cover import cover
from widthwise.cli.demo import demo
from widthwise.cli.fit import fit
from widthwise.cli.inspect import inspect
from widthwise.cli.predict import predict

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (demo, fit, predict, certify, inspect, cover):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"widthwise {version('widthwise')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Learn a classifier from distances alone, and certify how often it will be wrong."""


def main() -> None:
    # Unwind as for Ctrl-C, so that a job ended by its scheduler leaves no draft of an output behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Looking for garbage among the libraries' objects, as they load and at exit, is a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    app(prog_name="widthwise")
