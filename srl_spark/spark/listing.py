"""Which files the input holds."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from pyspark.sql import SparkSession

from srl_spark.errors import SrlError
from srl_spark.job_settings import JobSettings
from srl_spark.spark.storage import Entry, Storage

# In these the files on disk are not the table: some are old versions, or were never committed.
_TABLES = {"_delta_log": "a Delta table", ".hoodie": "a Hudi table", "_spark_metadata": "a streaming query's sink"}


class InputFile(NamedTuple):
    source: str
    """The path below `root`, which names the file in manifests and in `srl_source`."""
    root: str
    size: int
    modified: int

    @property
    def path(self) -> str:
        return f"{self.root}/{self.source}"


def list_inputs(spark: SparkSession, settings: JobSettings) -> dict[str, InputFile]:
    """By source, in its order."""
    output_storage = Storage(spark, settings.output)
    output = output_storage.resolve(output_storage.qualify(settings.output))
    files: dict[str, InputFile] = {}
    for given in settings.input:
        storage = Storage(spark, given)
        pattern = storage.qualify(given)
        matches = storage.match(pattern)
        if not matches:
            raise SrlError(f"There is nothing at {given}. Give --input an existing folder or file.")
        for match in matches:
            _refuse_nesting(storage.resolve(match.path), output)
        root = _root(pattern, matches[0])
        if matches[0].path != pattern:  # a glob may pick the files out of a table
            _refuse_table(storage, root or "/", storage.children(root + "/"))
        for entry in _walk(storage, [match for match in matches if match.path == root or _is_visible(match)]):
            if fnmatchcase(entry.name, settings.include):
                file = InputFile(entry.path[len(root) + 1 :], root, entry.size, entry.modified)
                if files.setdefault(file.source, file) != file:
                    raise same_source(files[file.source].path, file)
    _refuse_overlap(files)
    return dict(sorted(files.items()))


def same_source(path: str, other: InputFile) -> SrlError:
    return SrlError(
        f"{path} and {other.path} are both known as {other.source!r}. Give both as one glob, "
        "such as --input '/data/{a,b}', or use one output folder for each; if one is a stale copy, remove it."
    )


def _root(pattern: str, first: Entry) -> str:
    """A folder itself, a file's folder, or the folder above a glob's first wildcard."""
    if first.path == pattern:
        return pattern if first.is_folder else pattern.rpartition("/")[0]
    return re.split(r"[*?\[{\\]", pattern)[0].rpartition("/")[0]


def _walk(storage: Storage, entries: list[Entry]) -> Iterator[Entry]:
    for entry in entries:
        if entry.is_folder:
            children = storage.children(entry.path)
            _refuse_table(storage, entry.path, children)
            yield from _walk(storage, [child for child in children if _is_visible(child)])
        else:
            yield entry


def _is_visible(entry: Entry) -> bool:
    """Spark's rule, and the markers of uploads and of object stores."""
    if entry.name.startswith("_"):
        return entry.is_folder and "=" in entry.name
    return not entry.name.startswith(".") and not entry.name.endswith(("._COPYING_", "_$folder$"))


def _refuse_table(storage: Storage, folder: str, children: list[Entry]) -> None:
    for child in children:
        kind = _TABLES.get(child.name)
        if child.name == "metadata" and any(".metadata.json" in file.name for file in storage.children(child.path)):
            kind = "an Iceberg table"
        if kind:
            raise SrlError(
                f"{folder} is {kind}, whose files may hold old or deleted rows. "
                "Read it with Spark and call srl_spark.annotate(df)."
            )


def _refuse_nesting(source: str, output: str) -> None:
    if f"{output}/".startswith(f"{source}/") or source.startswith(f"{output}/"):
        raise SrlError(f"The output {output} and the input {source} lie one inside the other. Choose another --output.")


def _refuse_overlap(files: dict[str, InputFile]) -> None:
    seen: dict[str, InputFile] = {}
    for file in files.values():
        if seen.setdefault(file.path, file) != file:
            raise SrlError(f"{file.path} lies in two inputs and would be stored twice. Give only the outer one.")
