"""`srl-spark train`: train a model from a config, then evaluate it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from srl_spark.errors import SrlError


def train(
    config: Annotated[Path, typer.Option(help="A training config, such as conf/models/en.toml.")],
    output: Annotated[Path, typer.Option(help="A new or empty folder for the model.")],
) -> None:
    """Train every stage of a model as Spark tasks, write its folder, and score it."""
    with training_extra():
        from srl_spark.training import recipe
    from srl_spark.evaluation.printing import print_report
    from srl_spark.evaluation.report import evaluate
    from srl_spark.labeler import load
    from srl_spark.spark.tasks import spark_runner
    from srl_spark.training.config import read_config
    from srl_spark.training.corpus import read_sources

    settings = read_config(config)
    make_folder(output)
    if any(output.iterdir()):
        raise SrlError(f"{output} is not empty. Give a new folder: training overwrites nothing.")
    with spark_runner("srl-spark train") as run:
        recipe.train(settings, run).write(output)
    labeler = load(output, tokens=True)
    for sources in [[source] for source in settings.test] or [list(settings.dev)]:
        print(f"\n{sources[0].format} {sources[0].split or sources[0].path}")
        print_report(evaluate(labeler, read_sources(sources)))


@contextmanager
def training_extra() -> Iterator[None]:
    """For imports that a plain installation cannot satisfy."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SrlError(f"Training needs {error.name}. Install srl-spark with its `train` extra.") from None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SrlError(f"Cannot make {folder}: {error.strerror}. Choose another folder.") from None
