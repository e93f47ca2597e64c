"""An experiment's config. docs/experiments.md explains each key."""

from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from srl_spark.errors import SrlError
from srl_spark.settings import Settings
from srl_spark.training.cache import digest
from srl_spark.training.config import Config, overlay, read_with_base, with_base

_ROLE_MODELS = ("crf", "ggm")


class Condition(Settings):
    share: float = Field(1.0, gt=0, le=1)
    """Of the training sentences, for the role model. The stages before it learn from all."""
    changes: dict[str, Any] = Field(default_factory=dict)


class Design(Settings):
    """Paths start at the config's folder."""

    title: str
    paper: Literal["aziz", "yang"]
    upstream: Path
    """A training config. It gives the corpora, and every stage but the role model."""
    corpora: tuple[str, ...] = Field(min_length=2)
    """A name for the upstream's dev data, and one for each of its test sources."""
    variants: dict[str, dict[str, Any]] = Field(min_length=1)
    """Training configs, of which only the role model counts."""
    conditions: dict[str, Condition] = Field(min_length=1)
    comparisons: tuple[tuple[str, str], ...] = Field(min_length=1)
    """A variant, and the one that it is said to beat."""

    @model_validator(mode="after")
    def _compares_its_own_variants(self) -> Self:
        if unknown := {name for pair in self.comparisons for name in pair} - set(self.variants):
            raise ValueError(f"`comparisons` names {min(unknown)!r}, which is not among `variants`")
        return self


class Trial(NamedTuple):
    """One variant under one condition."""

    config: Config
    share: float

    @property
    def key(self) -> str:
        return digest(self.config.model_dump(mode="json", exclude_defaults=True), self.share)


class Experiment(NamedTuple):
    path: Path
    design: Design
    upstream: Config
    trials: dict[tuple[str, str], Trial]
    """By condition and variant."""

    @property
    def name(self) -> str:
        return self.path.stem


def read_experiment(path: Path) -> Experiment:
    design = Design.of(read_with_base(path))
    shared = {k: v for k, v in read_with_base(path.parent / design.upstream).items() if k not in _ROLE_MODELS}
    upstream = Config.of(shared)
    if len(design.corpora) != 1 + len(upstream.test):
        raise SrlError(f"{path} names {len(design.corpora)} `corpora`. Name dev and {len(upstream.test)} test sources.")
    trials = {}
    for condition, settings in design.conditions.items():
        for variant, values in design.variants.items():
            own = overlay(with_base(values, path.parent), settings.changes)
            config = Config.of(shared | {key: own[key] for key in _ROLE_MODELS if key in own})
            trials[condition, variant] = Trial(config, settings.share)
    return Experiment(path, design, upstream, trials)
