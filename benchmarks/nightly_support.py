"""What the benchmarks of the annotate job share: a corpus of real text, job processes, and checks of an output."""

import contextlib
import itertools
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from srl_spark.corpora.ewt import read_ewt
from srl_spark.evaluation.passages import document_passages
from srl_spark.training.cache import data_folder

CHECKOUT = Path(__file__).resolve().parents[1]
Found = TypeVar("Found")


@cache
def _ewt_documents() -> list[tuple[str, int]]:
    sentences = (sentence for split in ("test", "dev", "train") for sentence in read_ewt(data_folder(), split))
    return [(found.text, sum(map(len, found.words))) for found in document_passages(sentences, " ", "\n\n")]


def documents(words: int) -> list[str]:
    """EWT's documents, repeated until they hold that many words."""
    texts = []
    for text, length in itertools.cycle(_ewt_documents()):
        if words <= 0:
            break
        texts.append(text)
        words -= length
    return texts


def write_corpus(folder: Path, texts: Sequence[str], files: int, first_id: int = 0) -> Path:
    """One row group a file, and no dictionary, which would shrink repeated text as no real corpus shrinks."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(files):
        start, end = (len(texts) * n // files for n in (number, number + 1))
        table = pa.table({"id": range(first_id + start, first_id + end), "text": texts[start:end]})
        pq.write_table(table, folder / f"{number:05}.parquet", use_dictionary=False, row_group_size=len(table))
    return folder


def submit(corpus: Path, output: Path, *flags: str, spark: Sequence[str] = ("--master", "local[2]")) -> "Process":
    job = [str(CHECKOUT / "jobs/annotate.py"), "--input", str(corpus), "--output", str(output)]
    command = [str(Path(sys.executable).with_name("spark-submit")), *spark, *job, "--model", "en", *flags]
    return Process(command, output.with_suffix(".log"), os.environ | {"PYSPARK_DRIVER_PYTHON": sys.executable})


class Process:
    """A command in a session of its own, which is how its descendants are told from all other processes."""

    def __init__(self, command: Sequence[str], log: Path, env: dict[str, str]) -> None:
        self.log = log
        with log.open("w") as stream:
            self.popen = subprocess.Popen(
                command, stdout=stream, stderr=stream, env=env, cwd=log.parent, start_new_session=True
            )

    def family(self, word: str = "") -> Iterator[int]:
        """The live processes of the session with `word` in their command line."""
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                state, _, _, session = (folder / "stat").read_text().rpartition(")")[2].split()[:4]
                if int(session) == self.popen.pid and state != "Z" and word in (folder / "cmdline").read_text():
                    yield int(folder.name)

    def kill(self, word: str = "") -> None:
        for pid in list(self.family(word)):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def finish(self) -> None:
        if self.popen.wait():
            sys.exit(f"The job failed:\n{self.log.read_text()}")


def wait_for(find: Callable[[], Found], seconds: float = 300, pause: float = 0.05) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(pause)
    return found


def last_summary(output: Path) -> dict[str, Any]:
    return dict(json.loads(max(output.glob("_runs/*.json")).read_text()))


def read_output(output: Path) -> pa.Table:
    """In the order of the ids, without the one column that differs from run to run."""
    return pq.read_table(output).drop_columns("srl_batch").sort_by("id")


def compare(found: pa.Table, clean: pa.Table) -> str:
    """Say what was lost or duplicated, and exit unless `found` equals `clean` in every value."""
    ids = found["id"].to_pylist()
    report = f"{len(set(clean['id'].to_pylist()) - set(ids))} rows lost, {len(ids) - len(set(ids))} duplicated"
    if found != clean:
        sys.exit(f"The output differs from a clean run's: {report}")
    return f"{report}, all {len(ids):,} equal to a clean run's"
