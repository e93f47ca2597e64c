"""Fetches the open corpora into the data folder."""

import os
from pathlib import Path


def data_folder() -> Path:
    """Where `make data` puts the corpora, and training its finished stages."""
    return Path(os.environ.get("SRL_SPARK_DATA") or Path.home() / ".cache" / "srl-spark")
