"""`srl-spark experiments`: rerun the papers' experiments, and write their tables."""

from pathlib import Path
from typing import Annotated

import typer

from srl_spark.cli.train import make_folder, training_extra
from srl_spark.errors import SrlError

OPEN_EXPERIMENTS = ("aziz-ewt", "yang-ewt", "yang-zh")


def experiments(
    config: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="An experiment, such as conf/experiments/aziz-ewt.toml. Repeat the flag for more.",
            show_default="the three on open data",
        ),
    ] = None,
    output: Annotated[
        Path, typer.Option(metavar="FOLDER", help="For the reports, and the finished trials that a rerun skips.")
    ] = Path("out/experiments"),
    page: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A Markdown page whose marked tables are rewritten.")
    ] = None,
) -> None:
    """Rerun the papers' experiments as Spark tasks, resuming where an earlier run stopped."""
    with training_extra():
        from srl_spark.experiments import report
    from srl_spark.spark.tasks import spark_runner

    chosen = report.read_experiments(config or [report.FOLDER / f"{name}.toml" for name in OPEN_EXPERIMENTS])
    if page and not page.is_file():
        raise SrlError(f"There is no page {page}. Give a Markdown file, such as docs/experiments.md.")
    make_folder(output)
    with spark_runner("srl-spark experiments") as run:
        report.report_experiments(chosen, output, page, run)
