"""Frames and reports on a terminal. Corpus text reaches rich as `Text`, which is never read as markup."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.console import Console, Group
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from srl_spark.display.views import SentenceView, hue

if TYPE_CHECKING:
    from srl_spark.display.report import Bar, Report

_STYLES = {"v": "bold red", "arg0": "blue", "arg1": "green", "arg2": "magenta", "core": "cyan", "modifier": "yellow"}
_BARS = 8
_BAR_CELLS = 12


def print_sentences(console: Console, sentences: Iterable[SentenceView]) -> None:
    for sentence in sentences:
        if sentence.text:
            console.print(Text(sentence.text, "bold"))
        console.print(Group(_indented(_frame_table(sentence) if sentence.frames else Text("no predicate", "dim")), ""))


def print_report(console: Console, report: "Report") -> None:
    for title, facts in report.facts.items():
        table = Table.grid(Column(style="dim"), Column(overflow="fold"), padding=(0, 2))
        for name, value in facts.items():
            table.add_row(name, Text(value))
        console.print(Group(Text(title, "bold"), _indented(table), ""))
    charts = Table.grid(padding=(0, 3))
    charts.add_row(_chart("Roles", report.roles), _chart("Commonest predicates", report.predicates))
    console.print(Group(charts, ""))
    print_sentences(console, report.samples)
    if not report.samples:
        console.print("There is no frame to show.")


def _indented(body: Table | Text) -> Padding:
    return Padding(body, (0, 0, 0, 2), expand=False)


def _frame_table(sentence: SentenceView) -> Table:
    columns = Column(overflow="fold"), Column(no_wrap=True), Column(overflow="fold"), Column(no_wrap=True, style="dim")
    table = Table.grid(*columns, padding=(0, 2))
    for frame in sentence.frames:
        for position, span in enumerate(frame.spans):
            style = _STYLES[hue(span.role)]
            name = "" if position else frame.name
            table.add_row(Text(name), Text(span.role, style), Text(span.text, style), f"{span.score:.2f}")
    return table


def _chart(title: str, bars: list["Bar"]) -> Group:
    table = Table.grid(Column(overflow="fold"), Column(justify="right"), Column(style="blue"), padding=(0, 1))
    for bar in bars[:_BARS]:
        table.add_row(Text(bar.name), f"{bar.total:,}", "■" * round(_BAR_CELLS * bar.length))
    return Group(Text(title, "bold"), _indented(table))
