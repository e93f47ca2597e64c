"""Frames as HTML: a report's page, and a labelled text in a notebook. Jinja escapes every value."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined
from rich.console import Console

from srl_spark.display.terminal import print_sentences
from srl_spark.display.views import SentenceView, Srl, hue, view_text
from srl_spark.errors import SrlError

if TYPE_CHECKING:
    from srl_spark.display.report import Report

_TEMPLATES = Environment(
    loader=PackageLoader("srl_spark.display"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)
_TEMPLATES.filters["hue"] = hue


def report_to_html(report: "Report") -> str:
    frames = [frame for sentence in report.samples for frame in sentence.frames]
    roles = {span.role for frame in frames for span in frame.spans} - {"V"} | {bar.name for bar in report.roles}
    names = {frame.name for frame in frames}
    return _TEMPLATES.get_template("report.html").render(report=report, roles=sorted(roles), names=sorted(names))


@dataclass(frozen=True, repr=False)
class Rendering:
    """HTML in a notebook, and plain tables anywhere else."""

    sentences: list[SentenceView]

    def _repr_html_(self) -> str:
        return _TEMPLATES.get_template("notebook.html").render(sentences=self.sentences)

    def __repr__(self) -> str:
        console = Console(color_system=None, force_jupyter=False)
        with console.capture() as capture:
            print_sentences(console, self.sentences)
        return capture.get().rstrip()


def render(text: str | None, srl: Srl) -> Rendering:
    """Show `text` with its `srl` value, which may come from `Labeler.label`, a Spark `Row` or a pandas row."""
    if srl["error"]:
        raise SrlError(f"This text has no labels to show. {srl['error']['message']}")
    return Rendering(view_text(text or "", srl))
