"""One chart of all experiments: each gain that a paper claims, beside what was measured."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from srl_spark.experiments.claims import Claim
from srl_spark.experiments.config import Design

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")


def draw_chart(panels: Sequence[tuple[Design, list[Claim]]], path: Path) -> None:
    figure = Figure(figsize=(9, 2.9 * len(panels)), layout="constrained")
    for axes, (design, claims) in zip(figure.subplots(len(panels), squeeze=False)[:, 0], panels, strict=True):
        _draw_panel(axes, design, [claim for claim in claims if claim.published is not None] or claims)
    figure.supxlabel("Gain in F1, with 95% interval", fontsize=10)
    figure.savefig(path, dpi=110)


def _draw_panel(axes: Axes, design: Design, claims: list[Claim]) -> None:
    """A colour for each test corpus; a hollow mark for any condition but the first."""
    series, rows = list(product(enumerate(design.conditions), enumerate(design.corpora[1:]))), np.arange(len(claims))
    for place, ((later, condition), (number, corpus)) in enumerate(series):
        gains, lows, highs = np.array([claim.gains[condition, corpus] for claim in claims]).T
        heights, colour = rows + 0.17 * (place - (len(series) - 1) / 2), _COLOURS[number % len(_COLOURS)]
        axes.hlines(heights, lows, highs, colour, linewidth=1.2)
        face = "white" if later else colour
        axes.plot(gains, heights, "o", color=colour, markerfacecolor=face, markersize=5, label=f"{corpus}, {condition}")
    published = [np.nan if claim.published is None else claim.published for claim in claims]
    axes.plot(published, rows, "D", color="black", markersize=6, label="the paper, in domain")
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.set_yticks(rows, [claim.name for claim in claims])
    axes.set_ylim(len(claims) - 0.5, -0.5)
    axes.set_title(design.title, loc="left", fontweight="bold", fontsize=11)
    axes.grid(axis="x", color="0.92")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=9)
