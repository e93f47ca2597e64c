"""Labelling settings: the same names are keywords in Python, flags on the command line and keys in TOML."""

import difflib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from srl_spark.errors import SrlError

CHECKOUT = Path(__file__).parents[1]
"""Holds `conf/` and `corpus/`, which an installed package lacks."""

PredicateType = Literal["verb", "noun", "adjective"]


class Settings(BaseModel):
    """The base of every settings model: frozen, and strict about unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, Mapping) else ():
            if key not in cls.model_fields:
                nearest = difflib.get_close_matches(key, cls.model_fields, n=1, cutoff=0)
                raise ValueError(f"unknown setting {key!r}; the nearest valid one is {nearest[0]!r}")
        return values

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """Validate `values`, and report the first fault in one line."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))
            cause = fault["msg"].removeprefix("Value error, ")
            raise SrlError(f"Setting {place!r}: {cause}." if place else f"Settings: {cause}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SrlError(f"Cannot read {path}: {error}. Give the path of a TOML file in UTF-8.") from None


class LabelSettings(Settings):
    """Everything but the models that decides what labels a text gets."""

    language: Literal["auto", "en", "zh"] = Field("auto", description="The text's language; auto decides by row.")
    min_score: float = Field(0.0, ge=0, le=1, description="Leave out arguments that score less.")
    predicate_types: tuple[PredicateType, ...] = Field(
        ("verb", "noun", "adjective"), min_length=1, description="The kinds of predicate to keep."
    )
    auxiliaries: bool = Field(True, description="Keep the frames of auxiliary verbs.")
    tokens: bool = Field(False, description="Add every token, with lemma and POS tag, to the output.")
    split_sentences: bool = Field(True, description="Find sentences; turn off where each row is one sentence.")
    user_dict: tuple[Path, ...] = Field((), description="jieba user dictionaries, for Chinese words.")
