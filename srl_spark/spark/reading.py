"""Input files as one DataFrame, without those that cannot be read right."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, TypeVar

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StringType, StructField, StructType

from srl_spark.errors import SrlError
from srl_spark.job_settings import JobSettings
from srl_spark.spark.columns import (
    column,
    find_field,
    find_text,
    list_names,
    merge_schemas,
    refuse_taken,
    stack,
    void_to_string,
    with_known_types,
)
from srl_spark.spark.footers import Footers
from srl_spark.spark.listing import InputFile
from srl_spark.spark.storage import JVM_ERRORS, causes, literal_reader
from srl_spark.spark.strictness import find_fault

SOURCE = "srl_source"
BATCH = "srl_batch"

# Strict, so that a file is either read right or named. Keys are in lower case, as the user's are.
_OPTIONS = {
    "parquet": {},
    "text": {},
    "json": {"mode": "FAILFAST"},
    "csv": {
        "mode": "FAILFAST",
        "header": "true",
        "multiline": "true",
        "escape": '"',
        "unescapedquotehandling": "RAISE_ERROR",
    },
}
_REMEDIES = {
    "parquet": "Replace the file; if it is not Parquet, set --input-format or --include.",
    "text": "Replace the file, or convert it to UTF-8.",
    "json": "Each line must be one JSON object in UTF-8; else set --input-option multiLine=true or encoding=NAME.",
    "csv": "For another separator, encoding or quoting, set --input-option 'sep=;', encoding=NAME or 'escape=\\'; "
    "the header must be the first line (or skip a title with comment=ITS_FIRST_CHARACTER).",
}
# The driver's footer reads wait on the store, not on the processor.
_FOOTER_THREADS = 8
# Each look at a file with no footer is a Spark job. If this many fail before any fits, the command is at fault.
_MISFITS_TO_GIVE_UP = 20
_ANY_SCHEMA = StructType([StructField("any", StringType())])

Item = TypeVar("Item")


class Group(NamedTuple):
    """Files that Spark can read in one go. Those with neither a header nor rows have an empty schema."""

    files: list[InputFile]
    schema: StructType


class Reader:
    """Collects, over a run, the input's columns and what is wrong with each file that it turns down."""

    def __init__(self, spark: SparkSession, settings: JobSettings, columns: StructType) -> None:
        self.columns = columns
        self.faults: dict[str, str] = {}
        self.misfits: set[str] = set()
        """The faults that lie in a file's columns rather than in its bytes."""
        self._spark = spark
        self._settings = settings
        self._format = settings.input_format
        self._footers = Footers(spark)

    def admit(self, files: Sequence[InputFile], scan: bool = False) -> list[Group]:
        """Group the readable files. Parquet is judged by its footer, unless `scan` asks to decode every page."""
        with ThreadPoolExecutor(_FOOTER_THREADS) as threads:
            keys = list(threads.map(self._likeness, files))
        alike = _group_by(zip(keys, files, strict=True), lambda pair: pair[0])
        groups = [group for pairs in alike for group in self._sift([file for _, file in pairs], scan)]
        same = _group_by(groups, lambda group: (_layout(group.files[0]), group.schema.json()))
        return [Group([file for part in parts for file in part.files], parts[0].schema) for parts in same]

    def read(self, groups: Sequence[Group]) -> DataFrame:
        """The rows of `groups`, with every column seen so far, and their source."""
        self.columns = StructType([StructField(field.name, void_to_string(field.dataType)) for field in self.columns])
        blank = self._spark.range(0).select(*(F.lit(None).cast(f.dataType).alias(f.name) for f in self.columns))
        return stack([blank, *map(self._with_origin, groups)])

    def text_path(self, schema: StructType) -> tuple[str, ...]:
        remedy = f"Set --text-column. {_REMEDIES['csv'] if self._format == 'csv' else ''}".strip()
        return find_text(schema, self._settings.text_column, remedy)

    def kept(self, names: Iterable[str]) -> list[str]:
        wanted = {name.lower() for name in self._settings.keep_columns}
        return [name for name in names if not wanted or name.lower() in wanted]

    def _likeness(self, file: InputFile) -> Hashable:
        signature = (self._footers.signature(file.path) or file.source) if self._format == "parquet" else None
        return _layout(file), signature

    def _sift(self, files: list[InputFile], scan: bool) -> list[Group]:
        """Halve a failing group until the fault is one file's, or is shared by all."""
        schema = None
        try:
            schema = self._schema(files)
            return [self._accept(Group(files, schema), scan)]
        except SrlError as error:
            fault = str(error)
            misfit = True
        except JVM_ERRORS as error:
            found = f"; its columns are {list_names(schema.names)}" if schema and self._format == "csv" else ""
            fault = f"Cannot be read as {self._format} ({_reason(error)}){found}. {_REMEDIES[self._format]}"
            misfit = False
        if len(files) > 1 and not (misfit and self._format == "parquet"):
            return self._sift(files[: len(files) // 2], scan) + self._sift(files[len(files) // 2 :], scan)
        self.faults |= {file.source: fault for file in files}
        self.misfits.update(file.source for file in files if misfit)
        if self._format != "parquet" and not self.columns and len(self.misfits) >= _MISFITS_TO_GIVE_UP:
            raise SrlError(f"{files[0].source}: {fault}")
        return []

    def _schema(self, files: list[InputFile]) -> StructType:
        if self._format == "text":
            return StructType([StructField(self._settings.text_column, StringType())])
        if self._format == "csv" and any(re.search(r"[*?\[\]{}\\]", file.path) for file in files):
            # For the header, Spark's multi-line reader takes the path for a glob, and would read another file's.
            return self._load(files, None, multiline="false").schema
        if self._format != "parquet":
            return self._load(files, None).schema
        schema, unreadable = self._footers.schema(files[0].path)
        if refused := self.kept(unreadable):
            raise SrlError(
                f"Spark cannot read the type of column {list_names(refused)}. "
                "Cast it, or name the other columns in --keep-columns."
            )
        return schema

    def _accept(self, group: Group, scan: bool) -> Group:
        files, schema = group
        if not schema and self._format != "parquet" and self._load(files, _ANY_SCHEMA).isEmpty():
            return group
        text = self.text_path(schema)
        refuse_taken([], schema.names, "Names that differ only in letter case clash in Spark; rename one.")
        fields = [*schema, *(StructField(name, StringType()) for name in _partitions(group))]
        names = [field.name for field in fields]
        for name in self._settings.keep_columns:
            if not find_field(StructType([*fields, *self.columns]), name):
                raise SrlError(f"There is no column {name!r}; the columns are {list_names(names)}. Set --keep-columns.")
        needed = {text[0], *self.kept(names)}
        refuse_taken(
            needed,
            [self._settings.output_column, SOURCE, BATCH],
            "Name the other columns in --keep-columns, or rename the labels with --output-column.",
        )
        columns, changes = merge_schemas(self.columns, StructType([f for f in fields if f.name in needed]))
        if self._format == "json":  # its reader matches keys in their own letter case only
            group = Group(files, with_known_types(schema, columns))
        if changes and not (self._format == "json" and self._fits(*group)):
            raise SrlError(
                f"Column {changes[0]}. Rewrite the file with the earlier type, or label it into a new output folder."
            )
        if self._format != "parquet":
            self._check_lines(group, text)
        elif scan:
            self._decode(files, StructType([field for field in schema if field.name in needed]))
        self.columns = columns
        return group

    def _fits(self, files: list[InputFile], schema: StructType) -> bool:
        """JSON's types are guesses: 1 suits a column of doubles, and null suits any."""
        try:
            self._decode(files, schema)
        except JVM_ERRORS:
            return False
        return True

    def _decode(self, files: list[InputFile], schema: StructType) -> None:
        self._load(files, schema).write.format("noop").mode("overwrite").save()

    def _check_lines(self, group: Group, text: tuple[str, ...]) -> None:
        """Parse every row of JSON, CSV or text files. Among CSV files, a different header fails the group."""
        df = self._load(group.files, group.schema, enforceSchema=str(len(group.files) == 1))
        lines = partial(literal_reader(self._spark).text, [file.path for file in group.files])
        if fault := find_fault(self._format, self._settings.input_option, df, text, lines):
            raise SrlError(f"{fault}; its columns are {list_names(df.columns)}. {_REMEDIES[self._format]}")

    def _load(self, files: list[InputFile], schema: StructType | None, **extra: str) -> DataFrame:
        options = _OPTIONS[self._format] | self._settings.input_option | extra
        return literal_reader(self._spark).options(**options).load([file.path for file in files], self._format, schema)

    def _with_origin(self, group: Group) -> DataFrame:
        df = self._load(group.files, group.schema)
        scheme = r"^[^:/]+:(//[^/]*)?"
        path = _percent_decode(F.regexp_replace(df.metadataColumn("_metadata")["file_path"], scheme, ""))
        source = F.substr(path, F.lit(len(re.sub(scheme, "", group.files[0].root)) + 2))
        partitions = [_partition_value(source, index).alias(name) for name, index in _partitions(group).items()]
        df = df.select(*map(column, group.schema.names), *partitions, source.alias(SOURCE))
        return df.select(*(column(name) for name in df.columns if find_field(self.columns, name)), SOURCE)


def _group_by(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def _layout(file: InputFile) -> tuple[str, tuple[tuple[str, int], ...]]:
    """The root, and the name and depth of each `name=value` folder."""
    folders = file.source.split("/")[:-1]
    return file.root, tuple((part.partition("=")[0], depth) for depth, part in enumerate(folders) if "=" in part[1:])


def _partitions(group: Group) -> dict[str, int]:
    """Polars and DuckDB can write a partition column into the file too, and then that one stands."""
    return {name: depth for name, depth in _layout(group.files[0])[1] if not find_field(group.schema, name)}


def _partition_value(source: Column, depth: int) -> Column:
    value = F.regexp_extract(F.split(source, "/")[depth], "=(.*)", 1)
    return F.when(value != "__HIVE_DEFAULT_PARTITION__", _percent_decode(value))


def _percent_decode(text: Column) -> Column:
    return F.coalesce(F.try_url_decode(F.replace(text, F.lit("+"), F.lit("%2B"))), text)


def _reason(error: Exception) -> str:
    """Only the name of the root cause: its message may quote the corpus."""
    chain = causes(error)
    message = str(chain[-1].getMessage()) if chain else ""
    if named := re.match(r"\[([A-Z_.]+)]", message) or re.search(r"(not a Parquet file|Permission denied)", message):
        return named[1]
    return str(chain[-1].getClass().getSimpleName()) if chain else type(error).__name__
