"""`srl-spark evaluate`: score a model, or another system's props file, against a gold corpus."""

import logging
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from srl_spark.cli.options import with_settings
from srl_spark.corpora.source import Format, ReadSettings, Source
from srl_spark.settings import LabelSettings

logger = logging.getLogger(__name__)


class _Comparison(ReadSettings):
    model: str | None = Field(default=None, description="en, zh or a model's folder.")
    predicted: Path | None = Field(default=None, description="A CoNLL-2005 props file to score, in place of a model.")
    gold_format: Format = Field(description="The gold corpus's format.")
    gold: Path | None = Field(default=None, description="Its file or folder. The open corpora are found without it.")
    without_examples: bool = Field(default=False, description="Leave out sentences that PropBank's frame files quote.")
    baseline: str | None = Field(
        default=None, description="A second model: report the gain over it, with a 95% interval."
    )
    report: Path | None = Field(default=None, description="Write every figure to this JSON file.")
    write_props: Path | None = Field(default=None, description="Write gold.props and predicted.props to this folder.")

    @model_validator(mode="after")
    def _one_system(self) -> Self:
        if (self.model is None) == (self.predicted is None):
            raise ValueError("give either --model or --predicted")
        return self

    def source(self) -> Source:
        """On the command line a relative path starts at the working folder, not at the data folder."""
        values = {name: getattr(self, name) for name in ReadSettings.model_fields} | {"path": self.gold}
        for name, value in values.items():
            if isinstance(value, Path) and not str(value).startswith("nltk:"):
                values[name] = value.expanduser().absolute()
        return Source.of(values | {"format": self.gold_format})


class EvaluateSettings(_Comparison, LabelSettings):
    tokens: bool = Field(default=True, description="Score the tokens too.")


@with_settings(EvaluateSettings)
def evaluate(settings: EvaluateSettings) -> None:
    """Print precision, recall and F1 per role against a gold corpus."""
    import srl_spark
    from srl_spark.corpora.conll import read_props
    from srl_spark.corpora.overlap import without_overlap
    from srl_spark.corpora.registry import read_source
    from srl_spark.errors import SrlError
    from srl_spark.evaluation import printing, report

    keywords = {"tokens": True} | settings.model_dump(include=set(LabelSettings.model_fields), exclude_unset=True)
    labeler, baseline = (
        srl_spark.load(name, **keywords) if name else None for name in (settings.model, settings.baseline)
    )
    gold = whole = read_source(settings.source())
    if settings.without_examples:
        gold = without_overlap(whole, read_source(Source(format="frame-examples")))
        logger.info("Left out %d of %d sentences, which the frame files quote", len(whole) - len(gold), len(whole))
        if not gold:
            raise SrlError("The frame files quote every gold sentence. Leave out --without-examples.")
    if settings.predicted:
        frames = read_props(settings.predicted, [len(sentence.words) for sentence in gold], settings.encoding)
        result = report.evaluate_frames(str(settings.predicted), gold, frames)
    else:
        assert labeler
        result = report.evaluate(labeler, gold)
    if baseline:
        result = result.against(report.evaluate(baseline, gold))
    printing.print_report(result)
    if settings.report:
        result.write_json(settings.report)
    if settings.write_props:
        result.write_props(settings.write_props)
