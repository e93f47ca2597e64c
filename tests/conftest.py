from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


@pytest.fixture(scope="session")
def spark() -> Iterator["SparkSession"]:
    """One session for the whole run. Jobs that are called in this process use it too."""
    from srl_spark.spark.session import spark_session

    with pytest.MonkeyPatch.context() as patch:
        # The optimising compiler does not earn back its cost on jobs this short.
        options = "--master local[2] --driver-java-options '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC'"
        patch.setenv("PYSPARK_SUBMIT_ARGS", f"{options} pyspark-shell")
        with spark_session("tests", {"spark.sql.shuffle.partitions": "2"}) as session:
            patch.undo()
            yield session
