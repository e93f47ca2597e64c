"""Fits, on dev, the map from a role model's scores to probabilities, and the least score worth keeping."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from srl_spark.corpora.sentence import Frame, Sentence, Span, is_core
from srl_spark.evaluation.scorer import score_frames
from srl_spark.roles.arguments import Arguments, Finisher, logits
from srl_spark.roles.predicates import Predicates
from srl_spark.training.fitting import Part
from srl_spark.training.predicates import Gold

_FLOORS = np.arange(0, 0.5, 0.05)


def calibrate(
    roles: Sequence[str], arguments: Arguments, predicates: Predicates, gold: Gold, dev: list[Sentence]
) -> tuple[Part, float]:
    """The calibration part, and dev F1 with it. `predicates` and `gold` are those of `dev`."""
    from sklearn.linear_model import LogisticRegression

    spans = _spans(roles, arguments, gold)
    right = np.array(
        [span in gold.frames[frame].arguments for frame, span in zip(arguments.frames, spans, strict=True)]
    )
    part = {"slopes": np.ones(len(roles)), "intercepts": np.zeros(len(roles))}
    if 0 < right.sum() < len(right):
        # Each role has its own intercept; core roles and adjuncts each share a slope.
        core, scores = np.array(list(map(is_core, roles))), logits(arguments.scores)
        inputs = np.column_stack([scores, scores * core[arguments.roles], np.eye(len(roles))[arguments.roles]])
        regression = LogisticRegression(C=0.3, max_iter=1000).fit(inputs, right)
        weights = regression.coef_[0].round(4)
        part = {"slopes": weights[0] + weights[1] * core, "intercepts": weights[2:] + regression.intercept_.round(4)}

    def f1(floor: float) -> float:
        kept = Finisher(roles, part | {"floor": np.array(floor)}).finish(arguments, predicates, 0)
        return score_frames(dev, arguments_to_frames(roles, kept, gold, dev)).overall.f1

    best, floor = max((f1(floor), floor) for floor in _FLOORS)
    return part | {"floor": np.array(floor)}, best


def _spans(roles: Sequence[str], arguments: Arguments, gold: Gold) -> list[Span]:
    starts = gold.starts[arguments.frames]
    columns = (arguments.roles, arguments.starts - starts, arguments.ends - starts)
    return [Span(roles[role], start, end) for role, start, end in zip(*(c.tolist() for c in columns), strict=True)]


def arguments_to_frames(
    roles: Sequence[str], arguments: Arguments, gold: Gold, sentences: list[Sentence]
) -> list[list[Frame]]:
    """The frames of `sentences`, with the predicted arguments in place of the gold ones."""
    spans, bounds = _spans(roles, arguments, gold), arguments.frames.searchsorted(np.arange(len(gold.frames) + 1))
    frames = (replace(frame, arguments=tuple(spans[bounds[i] : bounds[i + 1]])) for i, frame in enumerate(gold.frames))
    return [[next(frames) for _ in sentence.frames] for sentence in sentences]
