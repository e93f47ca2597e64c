"""The annotated sentence that every reader gives. Spans count tokens from 0, end exclusive."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

Extent = tuple[int, int]


class Span(NamedTuple):
    label: str
    start: int
    end: int


@dataclass(frozen=True)
class Frame:
    """`arguments` are in text order, with PropBank's names (`ARG0`, `R-ARG1`). A particle is `C-V`; there is no `V`."""

    predicate: int
    roleset: str | None
    arguments: tuple[Span, ...]


@dataclass
class Sentence:
    """A layer that the corpus lacks is None."""

    words: list[str]
    id: str = ""
    document: str = ""
    text: str | None = None
    """The raw text, in which the words stand in order."""
    tags: list[str] | None = None
    lemmas: list[str] | None = None
    heads: list[int] | None = None
    """Each word's head, or -1 for the root."""
    relations: list[str] | None = None
    phrases: list[Span] | None = None
    """The constituents above the POS tags, parents before children, without empty elements or function tags."""
    entities: list[Span] | None = None
    frames: list[Frame] = field(default_factory=list)
    all_predicates: bool = True
    """False where a word without a frame may still be a predicate."""
    all_roles: bool = True
    """False where only the core roles are labelled."""
    finer_words: bool = False
    """True where the words are cut finer than labelling cuts them, as UD's Chinese ones are."""

    @property
    def is_labelled(self) -> bool:
        """False for text that has syntax at most."""
        return self.all_predicates or bool(self.frames)


def is_core(role: str) -> bool:
    """Whether `role` is a numbered one: `ARG0` and `R-ARG1` are, `ARGM-TMP` is not."""
    return role.partition("ARG")[2][:1].isdigit()


def spans_overlap(spans: Iterable[Span]) -> bool:
    return any(left.end > right.start for left, right in pairwise(sorted(spans, key=lambda span: span.start)))


def iob_to_spans(column: Sequence[str]) -> list[Span]:
    """`["B-LOC", "I-LOC", "O"]` gives `LOC` 0-2. An `I-` that continues nothing opens a span."""
    spans: list[Span] = []
    for position, cell in enumerate(column):
        if cell.startswith("I-") and spans and (spans[-1].label, spans[-1].end) == (cell[2:], position):
            spans[-1] = spans[-1]._replace(end=position + 1)
        elif cell.startswith(("B-", "I-")):
            spans.append(Span(cell[2:], position, position + 1))
        elif cell != "O":
            raise ValueError(f"word {position + 1} has {cell!r} where O, B-X or I-X belongs")
    return spans


def words_to_extents(words: Iterable[str], text: str) -> list[Extent]:
    """Each word's characters: `["I", "'m", "in"]` in `"I'm in"` gives 0-1, 1-3 and 4-6."""
    extents, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0:
            raise ValueError(f"the word {word!r} is not in the text")
        extents.append((start, end := start + len(word)))
    return extents


def spans_to_iob(spans: Iterable[Span], length: int) -> list[str]:
    labels = ["O"] * length
    for label, start, end in spans:
        labels[start:end] = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)]
    return labels
