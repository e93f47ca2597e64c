"""The Spark session of a job, whether `spark-submit` or `srl-spark` started it."""

import logging
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

from srl_spark.errors import SrlError

OLDEST_JAVA = 17

# Each yields to --conf and spark-defaults.conf.
_DEFAULTS = {
    "spark.driver.maxResultSize": "0",
    # Labelling is single-threaded, and pyarrow's own allocator holds on to what it frees.
    "spark.executorEnv.OMP_NUM_THREADS": "1",
    "spark.executorEnv.ARROW_DEFAULT_MEMORY_POOL": "system",
    # Else glibc returns each batch's arrays to the kernel, and the next batch takes page faults to get them back.
    "spark.executorEnv.MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "spark.executorEnv.MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}
# A local run has no reason to listen on the network.
_LOCAL = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}
# These take effect only where Python starts the JVM.
_LAUNCH = {"spark.driver.memory": "2g", "spark.ui.showConsoleProgress": "false"}


def check_java() -> None:
    """Spark's own failure without a fit Java is a stack trace that does not name the cause."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(str(Path(home, "bin", "java")) if home else "java")
    remedy = f"Install Java {OLDEST_JAVA} or newer (Debian: apt install default-jre-headless), or set JAVA_HOME to it."
    if java is None:
        raise SrlError(f"Spark needs Java, and there is none {f'in JAVA_HOME={home}' if home else 'on PATH'}. {remedy}")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    version = re.search(r'version "(?:1\.)?(\d+)', banner)
    if version is None or int(version[1]) < OLDEST_JAVA:
        raise SrlError(f"{java} {f'is Java {version[1]}, too old for Spark' if version else 'does not run'}. {remedy}")


@contextmanager
def spark_session(app_name: str, defaults: Mapping[str, str] | None = None) -> Iterator[SparkSession]:
    """The active session, or a new one that is stopped on leaving."""
    if active := SparkSession.getActiveSession():
        yield active
        return
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    if "PYSPARK_GATEWAY_PORT" not in os.environ:
        check_java()
    SparkContext._ensure_initialized(conf=SparkConf(loadDefaults=False).setAll(list(_LAUNCH.items())))
    conf = SparkConf()
    if not conf.contains("spark.log.level"):
        _silence_jvm()
    local = _LOCAL if conf.get("spark.master", "local").startswith("local") else {}
    for key, value in {**_DEFAULTS, **local, **(defaults or {})}.items():
        conf.setIfMissing(key, value)
    spark = SparkSession.builder.config(conf=conf).appName(app_name).getOrCreate()
    try:
        yield spark
    finally:
        with suppress(Py4JError, ConnectionError):  # the JVM may be dead already
            spark.stop()


def _silence_jvm() -> None:
    """Failures reach Python as exceptions. Spark's log of them can quote corpus text."""
    jvm = SparkContext._jvm
    assert jvm is not None
    # Spark installs its default profile on first use, which would undo the level set below.
    utils = getattr(getattr(jvm.org.apache.spark.util, "Utils$"), "MODULE$")
    utils.initializeForcefully(False, True)
    utils.setLogLevel(jvm.org.apache.logging.log4j.Level.OFF)
    logging.getLogger("DataFrameQueryContextLogger").disabled = True


if __name__ == "__main__":
    try:
        check_java()
    except SrlError as error:
        sys.exit(f"error: {error}")
