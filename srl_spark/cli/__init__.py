"""The `srl-spark` command. Each subcommand imports what is heavy inside its function, so `--help` is instant."""

import logging
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from srl_spark import __version__
from srl_spark.cli.annotate import annotate
from srl_spark.cli.data import data
from srl_spark.cli.evaluate import evaluate
from srl_spark.cli.experiments import experiments
from srl_spark.cli.label import label
from srl_spark.cli.show import show
from srl_spark.cli.train import train
from srl_spark.errors import SrlError

# Plain help: at 80 columns, rich's panels cut long flags short.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(label)
app.command()(annotate)
app.command()(show)
app.command()(data)
app.command()(train)
app.command()(evaluate)
app.command()(experiments)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"srl-spark {__version__}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Semantic roles (who did what to whom) for English and Chinese text."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command line and exit. A job script passes `["annotate", *sys.argv[1:]]`."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("srl_spark").setLevel(logging.INFO)
    try:
        app(arguments, prog_name="srl-spark")
    except SrlError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(getattr(error, "exit_code", 1))
