"""What an output folder records about itself, as JSON."""

import secrets
from datetime import UTC, datetime
from functools import reduce
from typing import Any

from pydantic import BaseModel
from pyspark.sql.types import StructType

from srl_spark.spark.columns import merge_schemas
from srl_spark.spark.labelling import Counts

FORMAT_VERSION = 1


def new_id() -> str:
    """Ids sort by time. The letters keep every reader from taking `srl_batch` for a number or a date."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}"[:-3] + f"Z-{secrets.token_hex(3)}"


class Recipe(BaseModel):
    """All that decides which rows an input file gives."""

    models: dict[str, str]
    settings: dict[str, Any]


class Labelled(BaseModel):
    """An input file as it was when it was labelled."""

    root: str
    size: int
    modified: int
    recipe: int
    """An index into the manifest's recipes."""


class Totals(BaseModel):
    rows: int = 0
    words: int = 0
    frames: int = 0
    languages: dict[str, int] = {}
    errors: dict[str, int] = {}

    @classmethod
    def of(cls, counts: Counts) -> "Totals":
        def by(kind: str) -> dict[str, int]:
            return {key.removeprefix(kind): n for key, n in sorted(counts.items()) if key.startswith(kind)}

        rows, words, frames = counts["rows"], counts["words"], counts["frames"]
        return cls(rows=rows, words=words, frames=frames, languages=by("language:"), errors=by("error:"))


class Manifest(BaseModel):
    """`srl_batch=ID/_manifest.json`."""

    format_version: int = FORMAT_VERSION
    id: str
    inputs: dict[str, Labelled]
    recipes: list[Recipe]
    columns: dict[str, Any]
    """The Spark schema of the columns that come from the input."""
    labelled: Totals
    """Without the rows that were carried over from a replaced batch."""
    parts: dict[str, int]
    """The size of each Parquet file."""


def known_columns(batches: list[Manifest]) -> StructType:
    schemas = (StructType.fromJson(batch.columns) for batch in batches)
    return reduce(lambda a, b: merge_schemas(a, b)[0], schemas, StructType())


class Intent(BaseModel):
    """`_staging/ID.intent`: the batch is whole, and is to be moved in."""

    batch: Manifest
    replaces: str | None


class State(BaseModel):
    """`_srl/state-N.json`; the highest number counts."""

    format_version: int = FORMAT_VERSION
    settings: dict[str, Any] = {}
    kept: list[str] = []
    """Vanished files whose rows `--on-missing keep` has kept for good."""
    dropped: list[str] = []
    """Those whose rows `--on-missing drop` is removing. After an interruption nothing else may show it."""
    compared: list[str] = []
    """Those whose rows were not found in the files beside them."""


class Summary(BaseModel):
    """`_runs/ID.json`. Counts are of what this run committed."""

    format_version: int = FORMAT_VERSION
    run: str
    exit_code: int = 0
    failure: str | None = None
    seconds: float = 0
    files: int = 0
    rows: int = 0
    words: int = 0
    frames: int = 0
    words_per_second: int = 0
    languages: dict[str, int] = {}
    errors: dict[str, int] = {}
    batches: list[str] = []
    new_columns: list[str] = []
    files_left: dict[str, str] = {}
    files_missing: list[str] = []
    files_dropped: list[str] = []
    files_outdated: int = 0
    files_by_models: dict[str, int] = {}
    """Over the whole output."""
