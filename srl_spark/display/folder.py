"""A labelled Parquet folder, read by pyarrow alone."""

import json
import random
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from pyarrow import fs

from srl_spark.errors import SrlError

_BATCH_BYTES = 16 << 20
_MOST_BATCH_ROWS = 8192


class Folder:
    """The job's output, or any Parquet file or folder with a column of `srl` values."""

    def __init__(self, location: str, text_column: str | None, srl_column: str | None) -> None:
        """A column that is not named is the one that the job recorded."""
        with _reading(location):
            self._store, self._path = fs.FileSystem.from_uri(
                location if "://" in location else Path(location).resolve()
            )
            if self._store.get_file_info(self._path).type == fs.FileType.NotFound:
                raise SrlError(f"There is nothing at {location}. Give the --output folder of `srl-spark annotate`.")
            dataset = ds.dataset(self._path, filesystem=self._store)
            self.files: list[str] = sorted(dataset.files)
            # A data set's own count would keep every file's footer in memory.
            self.rows: int = sum(pq.read_metadata(path, filesystem=self._store).num_rows for path in self.files)
        self.last_run = self._newest("_runs")
        if not self.files and not self.last_run:
            raise SrlError(f"{location} holds no Parquet files. Give the --output folder of `srl-spark annotate`.")
        recorded = self._newest("_srl").get("settings", {})
        self._text_column: str = text_column or recorded.get("text_column", "text")
        self._srl_column: str = srl_column or recorded.get("output_column", "srl")
        self._needs_text = text_column is not None

    def batches(self) -> Iterator[tuple[pa.Array | None, pa.StructArray]]:
        """Texts, unless the job left them out, and labels. Files are shuffled, so a reader can stop early."""
        for path in random.Random(0).sample(self.files, len(self.files)):
            with _reading(path), self._store.open_input_file(path) as source:
                file = pq.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)
                text, frames = _find(file, self._text_column), _find(file, f"{self._srl_column}.frames")
                if not frames:
                    raise _no_column(file, f"labels {self._srl_column!r}", "Label the data first, or set --srl-column")
                if not text and self._needs_text:
                    raise _no_column(file, f"text {self._text_column!r}", "Set --text-column to one of them")
                columns = [frames.rpartition(".")[0], *([text] if text else [])]
                for batch in file.iter_batches(_batch_rows(file.metadata), columns=columns, use_threads=False):
                    yield _innermost(batch.column(1)) if text else None, batch.column(0)

    def _newest(self, folder: str) -> dict[str, Any]:
        """The job's records have names that sort by time."""
        if self._store.get_file_info(self._path).is_file:
            return {}
        entries = self._store.get_file_info(fs.FileSelector(f"{self._path}/{folder}", allow_not_found=True))
        paths = [entry.path for entry in entries if entry.extension == "json" and entry.base_name[0] != "."]
        if not paths:
            return {}
        with _reading(max(paths)), self._store.open_input_stream(max(paths)) as file:
            return dict(json.load(file))


@contextmanager
def _reading(path: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, pa.ArrowException) as error:
        cause = " ".join(str(error).split()).rstrip(".?")
        raise SrlError(f"Cannot read {path}: {cause}. Give a folder of labelled Parquet files.") from None


def _find(file: pq.ParquetFile, name: str) -> str | None:
    """The file's spelling of a column or a nested field. Spark ignores letter case, so the job does too."""
    paths = (leaf.path for leaf in file.schema)
    return next((path[: len(name)] for path in paths if f"{path}.".lower().startswith(f"{name}.".lower())), None)


def _no_column(file: pq.ParquetFile, wanted: str, remedy: str) -> SrlError:
    return SrlError(f"There is no column of {wanted}; the columns are {file.schema_arrow.names}. {remedy}.")


def _innermost(column: pa.Array) -> pa.Array:
    """A nested field is read inside its structs."""
    return _innermost(column.flatten()[0]) if pa.types.is_struct(column.type) else column


def _batch_rows(metadata: pq.FileMetaData) -> int:
    """Rows may be tweets or books. A value that Parquet packs into a few bits takes about 8 bytes in memory."""
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = (group.column(index) for group in groups for index in range(group.num_columns))
    size = sum(chunk.total_uncompressed_size + 8 * chunk.num_values for chunk in chunks)
    return int(min(max(_BATCH_BYTES * metadata.num_rows // (size + 1), 1), _MOST_BATCH_ROWS))
