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
    by_real_path: dict[str, InputFile] = {}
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
            _children(storage, f"{root}/", settings.include)
        wanted = [match for match in matches if match.path == root or _is_wanted(match, settings.include)]
        for entry in _walk(storage, wanted, settings.include):
            file = InputFile(entry.path[len(root) + 1 :], root, entry.size, entry.modified)
            if files.setdefault(file.source, file) != file:
                raise same_source(files[file.source].path, file)
            if (first := by_real_path.setdefault(storage.resolve(file.path), file)) != file:
                raise SrlError(
                    f"{first.source!r} and {file.source!r} are both {file.path}, which would be stored twice. "
                    "Give only the outer of two inputs, or start the name of a link with _."
                )
    return dict(sorted(files.items()))


def same_source(path: str, other: InputFile) -> SrlError:
    return SrlError(
        f"{path} and {other.path} are both known as {other.source!r}. Give both as one glob, "
        "such as --input '/data/{a,b}', or use one output folder for each; if one is a stale copy, remove it."
    )


def _root(pattern: str, first: Entry) -> str:
    """A folder itself, a file's folder, or the folder above a glob's first wildcard. Never with a last slash."""
    if first.path == pattern:
        return pattern.removesuffix("/") if first.is_folder else pattern.rpartition("/")[0]
    return re.split(r"[*?\[{\\]", pattern)[0].rpartition("/")[0]


def _walk(storage: Storage, entries: list[Entry], include: str) -> Iterator[Entry]:
    for entry in entries:
        if entry.is_folder:
            yield from _walk(storage, _children(storage, entry.path, include), include)
        else:
            yield entry


def _children(storage: Storage, folder: str, include: str) -> list[Entry]:
    """The wanted ones. A folder whose listing is not its rows is refused."""
    children = storage.children(folder)
    _refuse_table(storage, folder, children)
    for entry in storage.unlistable(folder):
        if _is_wanted(entry, include):
            raise SrlError(
                f"Java cannot read the name of {entry.path}. "
                "Run with LC_ALL=C.UTF-8, and rename it if its name is not UTF-8."
            )
    return [child for child in children if _is_wanted(child, include)]


def _is_wanted(entry: Entry, include: str) -> bool:
    """--include, Spark's rule, and the markers of uploads and of object stores."""
    if not entry.is_folder and not fnmatchcase(entry.name, include):
        return False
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
    outer, inner = sorted(path.removesuffix("/") + "/" for path in (source, output))
    if inner.startswith(outer):
        raise SrlError(f"The output {output} and the input {source} lie one inside the other. Choose another --output.")
