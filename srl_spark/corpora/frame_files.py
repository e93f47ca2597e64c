"""PropBank's frame files: the roleset inventory and its example sentences."""

import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from srl_spark.corpora.columns import BRACKETS, spans_to_frame
from srl_spark.corpora.sentence import Sentence, Span, spans_overlap
from srl_spark.errors import SrlError

_TRACE = re.compile(r"\[?\*.*|\[\d?\].*")


class Roleset(NamedTuple):
    id: str
    aliases: list[tuple[str, str]]
    """Lemmas, each with `v`, `n` or `j` for its part of speech."""
    functions: dict[str, str]
    """Each numbered role's function tag, such as `PAG` for an agent."""
    verb_class: str
    """The number of its first VerbNet class, if it has one."""


def _rolesets(folder: Path) -> Iterator[ElementTree.Element]:
    paths = sorted(folder.glob("*.xml"))
    if not paths:
        raise SrlError(f"{folder} holds no frame files. Run `make data`.")
    for path in paths:
        try:
            yield from ElementTree.parse(path).iter("roleset")
        except ElementTree.ParseError:  # the release has two such files
            continue


def read_rolesets(folder: Path) -> Iterator[Roleset]:
    for roleset in _rolesets(folder):
        classes = [link.get("class", "") for link in roleset.iter("rolelink") if link.get("resource") == "VerbNet"]
        number = re.search(r"\d+(\.\d+)?", classes[0]) if classes else None
        yield Roleset(
            roleset.attrib["id"],
            [(alias.text.strip().lower(), alias.get("pos", "")) for alias in roleset.iter("alias") if alias.text],
            {role.get("n", ""): role.get("f", "").upper() for role in roleset.iter("role")},
            number.group() if number else "",
        )


def read_examples(folder: Path) -> Iterator[Sentence]:
    """Each example whose offsets agree with its words, without trace tokens."""
    for roleset in _rolesets(folder):
        for example in roleset.iter("example"):
            try:
                yield _read_example(example, roleset.attrib["id"])
            except ValueError:
                continue


def _read_example(example: ElementTree.Element, roleset: str) -> Sentence:
    words = example.findtext("text", "").split()
    (relation,) = example.iter("rel")
    positions = [int(position) for position in relation.get("relloc", "").split()]
    spans = [Span("V", position, position + 1) for position in positions]
    if not positions or max(positions) >= len(words) or [words[p] for p in positions] != (relation.text or "").split():
        raise ValueError("the predicate's offset is wrong")
    for argument in example.iter("arg"):
        span = Span(argument.get("type", ""), int(argument.get("start", "")), int(argument.get("end", "")) + 1)
        quoted = "".join((argument.text or "").split())
        if not 0 <= span.start < span.end <= len(words) or "".join(words[span.start : span.end]) != quoted:
            raise ValueError("an argument's offsets are wrong")
        spans.append(span)
    if spans_overlap(spans):
        raise ValueError("spans overlap")

    kept = [not _TRACE.fullmatch(word) for word in words]
    moved = list(accumulate(kept, initial=0))
    spans = [Span(label, moved[start], moved[end]) for label, start, end in spans if moved[start] < moved[end]]
    return Sentence(
        words=[BRACKETS.get(word, word) for word, keep in zip(words, kept, strict=True) if keep],
        id=roleset,
        frames=[spans_to_frame(moved[positions[0]], roleset, spans)],
        all_predicates=False,
    )
