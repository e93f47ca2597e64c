"""Run the job on a standalone master and two workers, on loopback, and kill an executor in the middle of a task.

The executors get srl-spark only from the archive of `make dist`, made read-only, and have an empty home folder.
Needs `make data` and Linux.
"""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pyspark
from nightly_support import CHECKOUT, Process, compare, documents, read_output, submit, wait_for, write_corpus

# Root writes anywhere, unless it gives up its capabilities.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


def locking_python(folder: Path) -> Path:
    """The archive's Python, started once the executor's unpacked copy is read-only."""
    script = folder / "python"
    script.write_text('#!/bin/sh\nchmod -R a-w environment && exec ./environment/bin/python "$@"\n')
    script.chmod(0o755)
    return script


def start_daemon(folder: Path, name: str, *arguments: str) -> Process:
    home = folder / f"{name}-home"
    home.mkdir()
    spark_home = Path(pyspark.__file__).parent
    env = {
        "HOME": str(home),
        "TMPDIR": str(folder),
        "PATH": f"{sys.base_prefix}/bin:/usr/bin:/bin",
        "SPARK_HOME": str(spark_home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
    } | {key: os.environ[key] for key in ["JAVA_HOME"] if key in os.environ}
    command = [*UNPRIVILEGED, str(spark_home / "bin/spark-class"), *arguments, "--host", "127.0.0.1"]
    return Process([*command, "--webui-port", "0"], folder / f"{name}.log", env)


def start_cluster(folder: Path, stack: contextlib.ExitStack) -> tuple[str, list[Process]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"spark://127.0.0.1:{port}"
    master = start_daemon(folder, "master", "org.apache.spark.deploy.master.Master", "--port", str(port))
    stack.callback(master.kill)
    wait_for(lambda: "ALIVE" in master.log.read_text())
    workers = []
    for name in "worker-1", "worker-2":
        sizes = ["--cores", "1", "--memory", "2g", "--work-dir", str(folder / name)]
        workers.append(start_daemon(folder, name, "org.apache.spark.deploy.worker.Worker", url, *sizes))
        stack.callback(workers[-1].kill)
    wait_for(lambda: master.log.read_text().count("Registering worker") == 2)
    return url, workers


def loaded_files(worker: Process) -> str:
    """The memory maps of the worker's Python processes."""
    with contextlib.suppress(OSError):
        return "".join(Path(f"/proc/{pid}/maps").read_text() for pid in worker.family("pyspark.daemon"))
    return ""


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as stack:
        folder = Path(scratch)
        corpus = write_corpus(folder / "in", documents(60_000), 4)
        submit(corpus, folder / "clean").finish()
        url, workers = start_cluster(folder, stack)
        conf = {
            "spark.pyspark.python": str(locking_python(folder)),
            "spark.pyspark.driver.python": sys.executable,
            "spark.driver.host": "127.0.0.1",
            "spark.executor.cores": "1",
            "spark.ui.enabled": "false",
            "spark.eventLog.enabled": "true",
            "spark.eventLog.dir": scratch,
            "spark.eventLog.compress": "false",
            "spark.eventLog.rolling.enabled": "false",
        }
        options = ["--master", url, "--archives", f"{CHECKOUT}/dist/srl-spark-env.tar.gz#environment"]
        options += ["--properties-file", str(CHECKOUT / "conf/spark-defaults.conf"), "--load-spark-defaults"]
        options += [f"--conf={key}={value}" for key, value in conf.items()]
        job = submit(corpus, folder / "out", "--batch-files", "2", spark=options)
        stack.callback(job.kill)

        wait_for(lambda: job.popen.poll() is not None or all("llvmlite" in loaded_files(w) for w in workers))
        if job.popen.poll() is not None:
            sys.exit(f"The job ended before both workers were labelling:\n{job.log.read_text()}")
        libraries = [line for worker in workers for line in loaded_files(worker).splitlines() if "llvmlite" in line]
        assert all("/environment/lib/" in line for line in libraries)
        package = next(folder.glob("worker-1/*/*/environment/lib/srl_spark"))
        assert subprocess.run([*UNPRIVILEGED, "touch", package / "probe"], capture_output=True).returncode
        print("Both workers label with the archive's libraries, and cannot write to its package folder.")
        os.kill(next(workers[0].family("CoarseGrainedExecutorBackend")), signal.SIGKILL)
        job.finish()

        events = map(json.loads, next(folder.glob("app-*")).read_text().splitlines())
        lost = sum(event.get("Task End Reason", {}).get("Reason") == "ExecutorLostFailure" for event in events)
        assert lost, "the executor died between tasks"
        print(job.log.read_text().splitlines()[-1])
        verdict = compare(read_output(folder / "out"), read_output(folder / "clean"))
        print(f"An executor was killed with {lost} task(s) running: {verdict}")
        counted = [json.loads(next(folder.glob(f"{name}/_runs/*.json")).read_text()) for name in ("out", "clean")]
        assert all(counted[0][key] == counted[1][key] for key in ("rows", "words", "frames")), "counted twice"


if __name__ == "__main__":
    main()
