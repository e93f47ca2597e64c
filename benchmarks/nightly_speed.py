"""Time the annotate job on local[2]. Needs `make data`, Linux and an otherwise idle machine.

python benchmarks/nightly_speed.py [throughput] [scale] [skew] [listing] [--size 0.01]
"""

import argparse
import contextlib
import re
import shutil
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.dataset as ds
from nightly_support import documents, last_summary, submit, write_corpus

import srl_spark
from srl_spark.spark.session import spark_session


class Run(NamedTuple):
    seconds: float
    words: int
    worker_mb: int


def timed(name: str, corpus: Path, output: Path) -> Run:
    """Seconds from the start of `spark-submit` to its end."""
    started, peak = time.monotonic(), 0
    job = submit(corpus, output)
    while job.popen.poll() is None:
        for pid in job.family("pyspark.daemon"):
            with contextlib.suppress(OSError):
                peak = max([peak, *map(int, re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text()))])
        time.sleep(0.25)
    job.finish()
    run = Run(time.monotonic() - started, last_summary(output)["words"], round(peak * 1024 / 1e6))
    print(
        f"{name}: {run.words:,} words in {run.seconds:.1f} s, {run.words / run.seconds:,.0f} words/s; "
        f"a Python worker's peak {run.worker_mb} MB"
    )
    return run


def throughput(folder: Path, size: float) -> None:
    labeler, texts = srl_spark.load("en", language="auto"), pa.array(documents(int(3e6 * size)))
    labeler.label_arrow(texts[:100])
    started = time.monotonic()
    one_core = labeler.label_counted(texts)[1].sum() / (time.monotonic() - started)
    run = timed("throughput", write_corpus(folder / "in", documents(int(50e6 * size)), 40), folder / "out")
    print(
        f"one core: {one_core:,.0f} words/s; the job reaches {run.words / run.seconds / 2 / one_core:.0%} of twice that"
    )


def scale(folder: Path, size: float) -> None:
    texts = documents(int(10e6 * size))
    small = timed("small", write_corpus(folder / "in", texts, 8), folder / "out")
    large = timed("large", write_corpus(folder / "in10", texts * 10, 80), folder / "out10")
    print(f"ten times the words take {large.seconds / small.seconds:.2f} times as long")
    sizes = [sum(file.stat().st_size for file in (folder / name).rglob("*.parquet")) for name in ("in", "out")]
    print(f"bytes a word: {sizes[0] / small.words:.1f} in, {sizes[1] / small.words:.1f} out")
    _check_spans(folder / "out", len(texts))


def _check_spans(output: Path, rows: int) -> None:
    checked = wrong = 0
    for batch in ds.dataset(output).to_batches(columns=["text", "srl"], batch_size=200, batch_readahead=1):
        for text, frames in zip(batch["text"].to_pylist(), batch["srl"].field("frames").to_pylist(), strict=True):
            for frame in frames or ():
                spans = [frame["predicate"], *frame["arguments"], *(found["head"] for found in frame["arguments"])]
                checked += len(spans)
                wrong += sum(text[span["start"] : span["end"]] != span["text"] for span in spans)
    with spark_session("read back") as spark:
        read = spark.read.parquet(str(output)).selectExpr("count(*)", "sum(size(srl.frames))").collect()[0]
    print(f"pyarrow: {wrong} of {checked:,} spans differ from their slice; Spark: {read[0]:,} of {rows:,} rows")
    if wrong or tuple(read) != (rows, last_summary(output)["frames"]):
        raise SystemExit("The output is wrong.")


def skew(folder: Path, size: float) -> None:
    texts = documents(int(20e6 * size))
    short, rest = texts[: len(texts) // 2], texts[len(texts) // 2 :]
    long = ["\n\n".join(rest[start : start + 99]) for start in range(0, len(rest), 99)]
    even = timed("even, 16 files", write_corpus(folder / "even", texts, 16), folder / "even-out")
    cases = {
        "one file with one row group": (texts, 1),
        "5,000 tiny files": (texts, int(5000 * size)),
        "1% of the rows, side by side, hold half the text": (long + short, 16),
    }
    for name, (rows, files) in cases.items():
        run = timed(name, write_corpus(folder / "in", rows, files), folder / "out")
        print(f"  {run.seconds / even.seconds:.2f} times the even case")
        shutil.rmtree(folder / "in")
        shutil.rmtree(folder / "out")


def listing(folder: Path, size: float) -> None:
    files = int(10_000 * size)
    sentence = documents(1)[0][:80]
    for day in range(10):
        write_corpus(folder / f"in/dt={day}", [sentence] * (files // 10), files // 10, first_id=day * files)
    submit(folder / "in", folder / "out").finish()
    submit(folder / "in", folder / "out").finish()
    print(f"{files:,} labelled files and nothing new: {last_summary(folder / 'out')['seconds']} s once Spark is up")
    write_corpus(folder / "in/dt=10", [sentence], 1, first_id=-1)
    submit(folder / "in", folder / "out").finish()
    summary = last_summary(folder / "out")
    print(f"{summary['files']} new file found, labelled and committed: {summary['seconds']} s once Spark is up")


def main() -> None:
    benchmarks = {run.__name__: run for run in (throughput, scale, skew, listing)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=benchmarks, help=", ".join(benchmarks))
    parser.add_argument("--size", type=float, default=1.0, help="scale every corpus by this")
    arguments = parser.parse_args()
    srl_spark.load("en", language="auto").label(documents(1)[0])  # no timed run pays for compiling
    for name in arguments.names:
        with tempfile.TemporaryDirectory() as folder:
            benchmarks[name](Path(folder), arguments.size)


if __name__ == "__main__":
    main()
