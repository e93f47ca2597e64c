"""Tables as Markdown, and their places in a page."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

Cell = str | int | float | None
_PLACE = re.compile(r"(<!-- table (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


class Table(NamedTuple):
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    names: int = 1
    """How many columns name a row. The others hold figures."""

    def to_markdown(self) -> str:
        rule = ["---" if column < self.names else "--:" for column in range(len(self.header))]
        lines = [" | ".join(map(_text, row)) for row in (self.header, rule, *self.rows)]
        return f"**{self.caption}**\n\n" + "".join(f"| {line} |\n" for line in lines)


def _text(cell: Cell) -> str:
    if isinstance(cell, str | None):
        return cell or ""
    return f"{cell:.2f}" if isinstance(cell, float) else f"{cell:,}"


def signed(value: float | None) -> str | None:
    return None if value is None else f"{value:+.2f}"


def interval(value: float, low: float, high: float) -> str:
    return f"{value:+.1f} ({low:+.1f}, {high:+.1f})"


def fill_page(page: str, tables: Mapping[str, Table]) -> str:
    """Put each table between `<!-- table NAME -->` and `<!-- end -->`. The places of other tables stay as they are."""

    def filled(place: re.Match[str]) -> str:
        return f"{place[1]}{tables[place[2]].to_markdown()}\n{place[3]}" if place[2] in tables else place[0]

    return _PLACE.sub(filled, page)
