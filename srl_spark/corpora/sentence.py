"""The annotated sentence that every reader gives. Spans count tokens from 0, end exclusive."""

from dataclasses import dataclass, field
from typing import NamedTuple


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
    starts_paragraph: bool = False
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


def is_core(role: str) -> bool:
    """Whether `role` is a numbered one: `ARG0` and `R-ARG1` are, `ARGM-TMP` is not."""
    return role[-1].isdigit()
