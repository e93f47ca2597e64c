"""Independent Python callables, run as Spark tasks."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import Any

from pyspark import SparkContext, cloudpickle

from srl_spark.errors import SrlError
from srl_spark.runner import Result, Runner
from srl_spark.spark.progress import progress
from srl_spark.spark.session import spark_session


@contextmanager
def spark_runner(app_name: str) -> Iterator[Runner]:
    """Yield `run(description, tasks)`, which starts the tasks in their order and gives their results in it."""
    # A fresh worker a task hands a large fit's memory back.
    with spark_session(app_name, {"spark.python.worker.reuse": "false"}) as spark:
        context = spark.sparkContext

        def run(description: str, tasks: Sequence[Callable[[], Result]]) -> list[Result]:
            # One job a task, so that the JVM never holds more than a few results at once.
            with progress(description) as report, ThreadPoolExecutor(context.defaultParallelism) as threads:
                futures = [threads.submit(_run_as_job, context, task) for task in tasks]
                try:
                    for done, future in enumerate(as_completed(futures), start=1):
                        future.result()
                        report(done / len(tasks), f"{done} of {len(tasks)} tasks")
                except BaseException:
                    threads.shutdown(wait=False, cancel_futures=True)
                    context.cancelAllJobs()
                    raise
            return [future.result() for future in futures]

        yield run


def _run_as_job(context: SparkContext, task: Callable[[], Result]) -> Result:
    pickled = cloudpickle.dumps(task)  # type: ignore[no-untyped-call]
    result: Result | SrlError = context.parallelize([pickled], 1).map(_call).collect()[0]
    if isinstance(result, SrlError):
        raise result
    return result


def _call(pickled: bytes) -> Any:
    try:
        return cloudpickle.loads(pickled)()
    except SrlError as error:  # raised on the driver, so that it stays one line
        return error
