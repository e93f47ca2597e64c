"""A training config. docs/training.md explains each section."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from srl_spark.corpora.source import Source
from srl_spark.errors import SrlError
from srl_spark.linear.learner import Learner
from srl_spark.settings import Settings, read_toml
from srl_spark.training.perceptron import ParserLearner


class TextSource(Settings):
    """Unlabelled text for the teacher to parse."""

    format: Literal["lines", "nltk", "squad"]
    path: str
    licence: str = ""
    credit: str = ""


class CrfLearner(Learner):
    units: Literal["chunks", "phrases"] = "phrases"
    levels: int = 2
    depth: int = 1
    min_label_count: int = 20
    lexical_templates: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Further groups of templates by name, so that an experiment can empty one."""
    second_pass: tuple[str, ...] = ()
    """What a second pass has besides the first one's templates, such as `label[-2] label[-1]`."""
    senses: Literal["first", "lesk"] = "first"
    """Which WordNet sense gives a noun its categories. `lesk` is for experiments alone."""


class GgmLearner(Settings):
    """The defaults give the paper's GGM+, with backed-off coalition counts. docs/chinese.md explains each setting."""

    model: Literal["local", "global"] = "global"
    estimate: Literal["back-off", "plain"] = "back-off"
    word_classes: bool = True
    predicate_features: bool = True
    trees: Literal["predicted", "gold"] = "predicted"
    pruning: Literal["xue", "wide"] = "xue"
    min_shape_share: float = Field(0.01, ge=0, lt=1)
    joint: bool = False
    threshold: float = 0.0
    prior_weight: float = Field(1.0, ge=0, le=100)
    silver_weight: float = Field(0.0, ge=0)
    min_label_count: int = 10
    identification: Learner
    classification: Learner
    separation: Learner
    """Its templates are added to those of `classification`."""


class Config(Settings):
    language: Literal["en", "zh"]
    train: tuple[Source, ...] = Field(min_length=1)
    dev: tuple[Source, ...] = Field(min_length=1)
    test: tuple[Source, ...] = ()
    text: tuple[TextSource, ...] = ()
    teacher: str = ""
    """A spaCy model. Without one, dependencies come from the corpora, through head rules if need be."""
    keep_tags: bool = True
    """Prefer a corpus's own POS tags to the teacher's."""
    text_tags_every: int = Field(1, ge=1)
    """The tagger learns from one in this many sentences of `text`, whose tags would else drown a corpus's own."""
    frame_files: str = ""
    wordnet: bool = True
    """Compile WordNet and Lin's thesaurus into an English model."""
    folds: int = Field(3, ge=2)
    clusters: tuple[int, int] = (128, 1024)
    segmenter: Learner | None = None
    tagger: Learner
    supertagger: Learner | None = None
    parser: ParserLearner
    relations: Learner
    entities: Learner | None = None
    predicates: Learner
    rolesets: Learner | None = None
    crf: CrfLearner | None = None
    ggm: GgmLearner | None = None


def read_config(path: Path) -> Config:
    return Config.of(read_with_base(path))


def read_with_base(path: Path, children: tuple[Path, ...] = ()) -> dict[str, Any]:
    """`base = "FILE"` starts from another config. Tables merge, other values replace, and `false` drops a table."""
    if path.resolve() in children:
        raise SrlError(f"{path} is its own base. Remove the circle of `base` keys.")
    return with_base(read_toml(path), path.parent, (*children, path.resolve()))


def with_base(values: dict[str, Any], folder: Path, children: tuple[Path, ...] = ()) -> dict[str, Any]:
    own = {key: value for key, value in values.items() if key != "base"}
    return overlay(read_with_base(folder / str(values["base"]), children), own) if values.get("base") else own


def overlay(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = base | changes
    for key, value in changes.items():
        if isinstance(base.get(key), dict):
            if value is False:
                del merged[key]
            elif isinstance(value, dict) and key != "parameters":  # those belong to one algorithm
                merged[key] = overlay(base[key], value)
    return merged
