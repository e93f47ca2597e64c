"""Kill `spark-submit` with SIGKILL at seeded moments, run again, and compare with a clean run. Needs `make data`.

python benchmarks/nightly_crashes.py [--runs 20] [--seed 0]
"""

import argparse
import itertools
import random
import shutil
import tempfile
import time
from pathlib import Path

from nightly_support import Process, compare, documents, read_output, submit, wait_for, write_corpus
from pyspark.sql import SparkSession

from srl_spark.job_settings import JobSettings
from srl_spark.labeler import Kit
from srl_spark.spark.job import run_job
from srl_spark.spark.session import spark_session

SETTINGS = {"language": "en", "batch_files": 2, "lease_seconds": 2}
RELABEL = {"relabel": True, "min_score": 0.5}
VICTIMS = {
    "the JVM": "SparkSubmit",
    "Python": "python\0" + str(Path(__file__).resolve().parents[1] / "jobs"),
    "both": "",
}
# What shows on disk while a commit is under way.
COMMIT_MOMENTS = ["_staging/*/_manifest.json", "_staging/*.intent", "_staging/*.replaced"]
QUICK_START = ("--master", "local[2]", "--driver-java-options", "-XX:TieredStopAtLevel=1")


def run_here(spark: SparkSession, corpus: Path, output: Path, extra: dict[str, object]) -> None:
    """Runs that are not killed share this process's Spark, which saves their start-up."""
    settings = JobSettings.of({"input": str(corpus), "output": str(output), **SETTINGS, **extra})
    assert run_job(spark, settings, Kit.gather(None, settings.labelling())).exit_code == 0


def wait_for_moment(job: Process, output: Path, moments: list[str], rng: random.Random) -> str:
    def appears(pattern: str) -> bool:
        try:
            return any(output.glob(pattern)) or job.popen.poll() is not None
        except FileNotFoundError:  # renamed while it was listed
            return False

    wait_for(lambda: appears("_srl/lease/*"))
    if rng.random() < 0.5:
        time.sleep(delay := rng.uniform(0, 10))
        return f"{delay:.1f} s after it took the lease"
    moment = rng.choice(moments)
    wait_for(lambda: appears(moment), pause=0.0005)
    return f"on the sight of {moment}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as scratch, spark_session("crashes") as spark:
        folder, texts = Path(scratch), documents(30_000)
        corpus, output, before = write_corpus(folder / "in", texts, 6), folder / "out", folder / "before"
        run_here(spark, corpus, before, {})
        # Of each batch's two files one changes, and the other is carried over; one of those has vanished.
        for file in sorted(write_corpus(folder / "other", texts[::-1], 6, first_id=10**6).iterdir())[::2]:
            file.replace(corpus / file.name)
        (corpus / "00001.parquet").unlink()
        scenarios = {"first run": (None, {}), "changed files": (before, {}), "--relabel": (before, RELABEL)}

        def reset(start: Path | None) -> None:
            shutil.rmtree(output, ignore_errors=True)
            if start:
                shutil.copytree(start, output)

        clean = {}
        for name, (start, extra) in scenarios.items():
            reset(start)
            run_here(spark, corpus, output, extra)
            clean[name] = read_output(output)

        killed, cases = 0, itertools.cycle(itertools.product(VICTIMS, scenarios))
        while killed < arguments.runs:
            victim, name = next(cases)
            start, extra = scenarios[name]
            reset(start)
            flags = [f"--{k.replace('_', '-')}{'' if v is True else f'={v}'}" for k, v in (SETTINGS | extra).items()]
            job = submit(corpus, output, *flags, spark=QUICK_START)
            try:
                moment = wait_for_moment(job, output, COMMIT_MOMENTS if start else COMMIT_MOMENTS[:2], rng)
                job.kill(VICTIMS[victim])
                wait_for(lambda job=job: not any(job.family()), seconds=60)  # the survivors end by themselves
            finally:
                job.kill()
            if job.popen.wait() == 0:
                continue  # it had finished
            killed += 1
            ids = read_output(output)["id"].to_pylist() if any(output.glob("srl_batch=*")) else []
            assert len(ids) == len(set(ids)), "a reader saw duplicates"
            in_commit = ", leaving a commit to finish" if any(output.glob("_staging/*.intent")) else ""
            run_here(spark, corpus, output, extra)
            print(f"{killed}. {name}, killed {victim} {moment}{in_commit}: {compare(read_output(output), clean[name])}")


if __name__ == "__main__":
    main()
