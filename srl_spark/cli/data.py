"""`srl-spark data`: fetch the open corpora."""

from pathlib import Path
from typing import Annotated

import typer

from srl_spark.settings import CHECKOUT, read_toml

_CORPORA = CHECKOUT / "conf" / "corpora.toml"


def data(
    config: Annotated[
        Path, typer.Option(metavar="FILE", help="The list of corpora.", show_default="conf/corpora.toml")
    ] = _CORPORA,
    mirror: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Take each REPO-COMMIT.tar.gz from here, not from GitHub.")
    ] = None,
) -> None:
    """Fetch the corpora for training and evaluation into $SRL_SPARK_DATA (default ~/.cache/srl-spark)."""
    from srl_spark.corpora.fetch import Corpora, fetch

    fetch(Corpora.of(read_toml(config)), mirror)
