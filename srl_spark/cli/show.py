"""`srl-spark show`: see what a labelled folder holds, without Spark."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from srl_spark.errors import SrlError


def show(
    output: Annotated[str, Argument(metavar="OUTPUT", help="The annotate job's output, or any labelled Parquet.")],
    html: Annotated[Path | None, Option(metavar="FILE", help="Write one self-contained page.")] = None,
    samples: Annotated[
        int | None, Option(min=1, help="How many sentences to show.", show_default="5, or 300 with --html")
    ] = None,
    predicate: Annotated[str | None, Option(help="Sample frames with this lemma or roleset.")] = None,
    role: Annotated[str | None, Option(help="Sample frames with this role, such as ARGM-TMP.")] = None,
    min_score: Annotated[
        float, Option(min=0, max=1, help="Sample frames in which that role, or any, scores at least this.")
    ] = 0,
    max_frames: Annotated[int, Option(min=1, help="Stop reading after about this many frames.")] = 2_000_000,
    text_column: Annotated[str | None, Option(help="The texts.", show_default="the job's, or text")] = None,
    srl_column: Annotated[str | None, Option(help="The labels.", show_default="the job's, or srl")] = None,
) -> None:
    """Summarise a labelled folder and show sample frames. Needs neither Spark nor Java."""
    from rich.console import Console

    from srl_spark.display.folder import Folder
    from srl_spark.display.page import report_to_html
    from srl_spark.display.report import make_report
    from srl_spark.display.survey import Choice, Survey
    from srl_spark.display.terminal import print_report

    survey = Survey(Choice(predicate, role, min_score), samples or (300 if html else 5))
    with Console(stderr=True).status("Reading"):
        report = make_report(output, Folder(output, text_column, srl_column), survey, max_frames)
    if html is None:
        print_report(Console(), report)
        return
    try:
        html.write_text(report_to_html(report), encoding="utf-8")
    except OSError as error:
        raise SrlError(f"Cannot write {html}: {error.strerror}. Give --html a file in a folder that exists.") from None
    print(f"Wrote {html}, with {len(report.samples):,} sample sentence(s).")
