"""`srl-spark annotate`, which is also `jobs/annotate.py`."""

import typer

from srl_spark.cli.options import with_settings
from srl_spark.job_settings import JobSettings


@with_settings(JobSettings)
def annotate(settings: JobSettings) -> None:
    """Label the new and changed files of a corpus, and add them to a Parquet folder."""
    from srl_spark.labeler import Kit
    from srl_spark.spark.job import run_job
    from srl_spark.spark.session import spark_session

    kit = Kit.gather(settings.model or None, settings.labelling())
    with spark_session("srl-spark annotate") as spark:
        summary = run_job(spark, settings, kit)
    raise typer.Exit(summary.exit_code)
