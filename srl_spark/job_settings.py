"""The settings of the annotate job. They lie outside `spark/`, so that `--help` need not import pyspark."""

from typing import Any, Literal

from pydantic import Field, field_validator

from srl_spark.settings import LabelSettings, Settings

# These make Spark pass over files or rows that the job would then record as labelled.
_LOSSY_OPTIONS = {"ignorecorruptfiles", "ignoremissingfiles", "modifiedafter", "modifiedbefore", "pathglobfilter"}


class _Job(Settings):
    input: tuple[str, ...] = Field(min_length=1, description="A folder, file or glob, at any URI that Spark reads.")
    output: str = Field(min_length=1, description="The output folder: new, or that of an earlier run.")
    include: str = Field("*", description="Read only the files whose name matches, such as '*.parquet'.")
    input_format: Literal["parquet", "json", "csv", "text"] = Field("parquet", description="json is JSON Lines.")
    input_option: dict[str, str] = Field({}, description="An option of Spark's reader, such as 'sep=;'.")
    text_column: str = Field("text", description="A column of text or of tokens; doc.body for a nested one.")
    output_column: str = Field("srl", min_length=1, description="The name of the column of labels.")
    keep_columns: tuple[str, ...] = Field((), description="Keep only these input columns, such as id,url.")
    model: tuple[str, ...] = Field((), description="en, zh or a model folder. By default, the shipped models.")
    on_missing: Literal["stop", "keep", "drop"] = Field(
        "stop", description="What becomes of a vanished file's rows where its folder also has new files."
    )
    relabel: bool = Field(False, description="Also label again what other models or settings labelled.")
    dry_run: bool = Field(False, description="List the work, and write nothing.")
    batch_mb: float = Field(1024, gt=0, description="The most megabytes of input files in one commit.")
    batch_files: int = Field(5000, gt=0, description="The most input files in one commit.")
    max_error_rate: float = Field(0.01, ge=0, le=1, description="Fail above this share of rows with internal errors.")
    lease_seconds: int = Field(60, gt=0, description="A run that is silent for this long counts as dead.")

    @field_validator("input", "model", mode="before")
    @classmethod
    def _allow_one(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    @field_validator("keep_columns")
    @classmethod
    def _split_at_commas(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(part for name in names for part in name.split(","))

    @field_validator("input_option", mode="before")
    @classmethod
    def _parse_options(cls, given: Any) -> Any:
        if isinstance(given, list):
            if bad := [pair for pair in given if "=" not in str(pair)]:
                raise ValueError(f"{bad[0]!r} has no value; write KEY=VALUE")
            given = dict(pair.split("=", 1) for pair in given)
        if not isinstance(given, dict):
            return given
        if lossy := [key for key in given if key.lower() in _LOSSY_OPTIONS]:
            raise ValueError(f"{lossy[0]} would skip input silently; choose files with --include")
        return {key.lower(): str(value) for key, value in given.items()}


class JobSettings(LabelSettings, _Job):
    """The order of the bases puts --input and --output first in the help."""

    def reading(self) -> dict[str, Any]:
        """What shapes the output's rows, besides the models and the labelling settings."""
        names = {"input_format", "input_option", "text_column", "output_column", "keep_columns"}
        return self.model_dump(mode="json", include=names)

    def labelling(self) -> LabelSettings:
        return LabelSettings(**self.model_dump(include=set(LabelSettings.model_fields)))
