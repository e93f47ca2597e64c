"""The output folder and its commit protocol.

A batch is staged, its intent is recorded, the batch that it replaces is moved out, and it is moved in. Recovery
repeats the last two steps, with the same code, for every intent that it finds.
"""

import json
import logging
import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TypeVar

import pyarrow as pa
from pydantic import BaseModel
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from srl_spark.errors import SrlError
from srl_spark.spark.columns import column
from srl_spark.spark.lease import hold_lease
from srl_spark.spark.reading import BATCH, SOURCE
from srl_spark.spark.records import FORMAT_VERSION, Intent, Manifest, State, Summary, new_id
from srl_spark.spark.storage import Entry, Storage, literal_reader

MANIFEST = "_manifest.json"
_BATCH_FOLDER = re.compile(rf"{BATCH}=\d{{8}}T\d{{9}}Z-[0-9a-f]{{6}}")
log = logging.getLogger(__name__)

Record = TypeVar("Record", bound=BaseModel)


class Output:
    def __init__(self, spark: SparkSession, path: str) -> None:
        """Refuse a folder that is not this job's. Nothing is written yet."""
        self._spark, self._storage = spark, Storage(spark, path)
        self.path = self._storage.qualify(path)
        self._staging = f"{self.path}/_staging"
        entries = [entry for entry in self._storage.children(self.path) if not entry.name.startswith(".")]
        is_ours = any(entry.name == "_srl" for entry in entries)
        for entry in entries:
            if not is_ours or not (entry.name.startswith("_") or _BATCH_FOLDER.fullmatch(entry.name)):
                raise _foreign(entry)
        self.state()  # a newer format is refused before anything is touched

    def lease(self, run: str, seconds: int) -> AbstractContextManager[Callable[[], None]]:
        return hold_lease(self._storage, f"{self.path}/_srl/lease", run, seconds)

    def live(self, batch: str) -> str:
        return f"{self.path}/{BATCH}={batch}"

    def staged(self, batch: str) -> str:
        return f"{self._staging}/{batch}"

    def parts(self, folder: str) -> dict[str, int]:
        return {entry.name: entry.size for entry in self._storage.children(folder) if entry.name[0] not in "._"}

    def rows_of(self, batch: Manifest, sources: list[str]) -> DataFrame:
        rows = literal_reader(self._spark).parquet(self.live(batch.id))
        wanted = self._spark.createDataFrame(pa.table({SOURCE: pa.array(sources, pa.string())}))
        return rows.join(F.broadcast(wanted), SOURCE, "semi").select(*map(column, rows.columns))

    def state(self) -> State:
        files = self._state_files()
        return self._read(files[-1].path, State) if files else State()

    def save_state(self, state: State) -> None:
        """Always a new file, as not every store can replace one atomically."""
        if state != self.state():
            number = max((int(re.sub(r"\D", "", file.name)) for file in self._state_files()), default=0) + 1
            self._storage.publish(f"{self.path}/_srl/state-{number:06}.json", state.model_dump_json(indent=1))

    def save_summary(self, summary: Summary) -> None:
        self._storage.publish(f"{self.path}/_runs/{summary.run}.json", summary.model_dump_json(indent=1))

    def batches(self, repair: bool) -> list[Manifest]:
        """The whole batches, the oldest first. `repair` moves the others aside, so their inputs count as new."""
        whole = []
        for entry in self._storage.children(self.path):
            if not _BATCH_FOLDER.fullmatch(entry.name):
                continue
            if manifest := self._manifest_if_whole(entry.path):
                whole.append(manifest)
            elif repair:
                aside = f"{self.path}/_damaged/{new_id()}"
                log.warning("%s is incomplete; it moves to %s, and its inputs are labelled again", entry.name, aside)
                self._storage.make_folder(f"{self.path}/_damaged")
                self._storage.rename(entry.path, aside)
        return whole

    def commit(self, batch: Manifest, replaces: str | None, check_lease: Callable[[], None]) -> None:
        self._storage.write(f"{self.staged(batch.id)}/{MANIFEST}", batch.model_dump_json())
        check_lease()
        intent = Intent(batch=batch, replaces=replaces)
        self._storage.publish(f"{self.staged(batch.id)}.intent", intent.model_dump_json())
        if not self._carry_out(intent):
            raise SrlError(f"Files of {self.staged(batch.id)} vanished before its commit. Run again.")

    def intents(self) -> list[Intent]:
        files = self._storage.children(self._staging)
        return [self._read(file.path, Intent) for file in files if file.name.endswith(".intent")]

    def recover(self) -> None:
        """Finish what a dead run had decided, and clear away the rest of its work."""
        for intent in self.intents():
            log.warning("Finishing the interrupted commit of batch %s", intent.batch.id)
            self._carry_out(intent)
        self._storage.delete(self._staging)

    def _carry_out(self, intent: Intent) -> bool:
        """Safe to repeat after an interruption at any point, also inside a rename that copies file by file."""
        staged, live = self.staged(intent.batch.id), self.live(intent.batch.id)
        if self.parts(live) | self.parts(staged) != intent.batch.parts:
            return False  # the old batch goes only for a whole new one
        old = f"{staged}.replaced"
        if intent.replaces and self._storage.exists(self.live(intent.replaces)):
            self._storage.delete(old)
            self._storage.rename(self.live(intent.replaces), old)
        if not self._storage.exists(live):
            self._storage.rename(staged, live)
        for file in self._storage.children(staged):
            self._storage.delete(f"{live}/{file.name}")
            self._storage.rename(file.path, f"{live}/{file.name}")
        for leftover in (f"{staged}.intent", old, staged):
            self._storage.delete(leftover)
        return True

    def _manifest_if_whole(self, folder: str) -> Manifest | None:
        if not self._storage.exists(f"{folder}/{MANIFEST}"):
            return None
        manifest, parts = self._read(f"{folder}/{MANIFEST}", Manifest), self.parts(folder)
        if extra := sorted(parts.keys() - manifest.parts.keys()):
            raise _foreign(Entry(f"{folder}/{extra[0]}", False, 0, 0))
        return manifest if parts == manifest.parts else None

    def _state_files(self) -> list[Entry]:
        return [entry for entry in self._storage.children(f"{self.path}/_srl") if entry.name.startswith("state-")]

    def _read(self, path: str, kind: type[Record]) -> Record:
        try:
            values = json.loads(self._storage.read(path))
            if (version := values.get("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
                raise SrlError(f"{path} has format {version}, and this srl-spark writes {FORMAT_VERSION}. Upgrade it.")
            return kind.model_validate(values)
        except ValueError:
            raise SrlError(f"{path} is damaged. Restore it, or delete it to have its work done again.") from None


def _foreign(entry: Entry) -> SrlError:
    return SrlError(f"The output would hold {entry.path}, which srl-spark did not write. Move it, or change --output.")
