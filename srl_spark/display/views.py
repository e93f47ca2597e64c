"""An `srl` value cut into what is shown: sentences, their frames, and each frame's spans in text order."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from srl_spark.corpora.sentence import is_core

Srl = Any
"""An `srl` value or a part of one, as a dict or a Spark `Row`."""

_LONGEST = 1500
# What a terminal obeys, and what reorders or breaks a line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class SpanView(NamedTuple):
    gap: str
    """The text since the frame's previous span."""
    text: str
    role: str
    score: float


class FrameView(NamedTuple):
    name: str
    """The roleset, or the lemma where there is none."""
    lemma: str
    spans: list[SpanView]
    """The arguments, and the predicate as `V`."""


class SentenceView(NamedTuple):
    text: str
    language: str
    frames: list[FrameView]


def escape_controls(text: str) -> str:
    """The escapes are JSON's, so a line of JSON keeps its value."""
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)


def printable(text: str) -> str:
    """One line of bounded length that cannot steer a terminal."""
    return escape_controls(re.sub(r"\s+", " ", text[:_LONGEST])) + "…" * (len(text) > _LONGEST)


def hue(role: str) -> str:
    """The roles that share a colour: `R-ARG0` has that of `ARG0`."""
    plain = re.sub(r"^([CR]-)+", "", role)
    return plain.lower() if plain in ("V", "ARG0", "ARG1", "ARG2") else "core" if is_core(role) else "modifier"


def frames_by_sentence(srl: Srl) -> Iterator[tuple[Srl, list[Srl]]]:
    """Every sentence of a value without an error, with its frames."""
    frames = {number: list(group) for number, group in groupby(srl["frames"], key=lambda frame: frame["sentence"])}
    return ((sentence, frames.get(number, [])) for number, sentence in enumerate(srl["sentences"]))


def view_text(text: str, srl: Srl) -> list[SentenceView]:
    return [view_sentence(text, srl["language"], sentence, frames) for sentence, frames in frames_by_sentence(srl)]


def view_sentence(text: str | None, language: str, sentence: Srl, frames: Iterable[Srl]) -> SentenceView:
    """`text` is the whole row's. Without it, only the spans are shown."""
    own = printable((text or "")[sentence["start"] : sentence["end"]])
    return SentenceView(own, language, [_view_frame(text, frame) for frame in frames])


def _view_frame(text: str | None, frame: Srl) -> FrameView:
    predicate = frame["predicate"]
    parts = [(predicate, "V", frame["score"]), *((span, span["role"], span["score"]) for span in frame["arguments"])]
    parts.sort(key=lambda part: part[0]["start"])
    spans, end = [], parts[0][0]["start"]
    for span, role, score in parts:
        gap = text[end : span["start"]] if text else ("", " ", " … ")[min(span["start"] - end, 2)]
        spans.append(SpanView(printable(gap), printable(span["text"]), printable(role), score))
        end = span["end"]
    return FrameView(printable(frame["roleset"] or predicate["lemma"]), printable(predicate["lemma"]), spans)
