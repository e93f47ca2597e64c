"""The syntactic stages in their order. Labelling and training both run `analyse`, with different predictors."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa

from srl_spark.linear.model import Arrays, LinearModel
from srl_spark.linear.symbols import symbols
from srl_spark.linear.templates import Instances
from srl_spark.syntax.dependencies import RELATION_FIELDS, Dependencies, heads_to_dependencies, relation_instances
from srl_spark.syntax.lemmatizer import Lemmatizer
from srl_spark.syntax.parser import PARSER_FIELDS, parse
from srl_spark.syntax.tree import Tree
from srl_spark.text.batch import COLUMNS, SIMILAR, TOKEN_FIELDS, Batch, Column, Kind
from srl_spark.text.characters import Text
from srl_spark.text.lexicon import Lexicon
from srl_spark.text.tokens import Tokens

STAGE_FIELDS = {
    "tagger": TOKEN_FIELDS,
    "supertagger": TOKEN_FIELDS,
    "parser": PARSER_FIELDS,
    "relations": RELATION_FIELDS,
    "entities": TOKEN_FIELDS,
}


class Language(Protocol):
    @property
    def kinds(self) -> Mapping[str, Kind]:
        """Each POS tag's kind, where that is not `OTHER`."""

    def tokenize(self, text: Text, split_sentences: bool) -> Tokens: ...

    def enrich(self, columns: np.ndarray, tree: Dependencies) -> None:
        """Fill the columns from `normal` to `subject`, and `lexeme`; `content` and `subject` at the least."""


class Labels(NamedTuple):
    names: tuple[str, ...]
    numbers: np.ndarray

    def strings(self) -> list[str]:
        return [self.names[number] for number in self.numbers.tolist()]


class Predictor(Protocol):
    def tag(self, stage: str, instances: Instances) -> Labels:
        """A stage that the model lacks gives `O` throughout."""

    def parse(self, batch: Batch) -> np.ndarray: ...


class Analysis(NamedTuple):
    batch: Batch
    tags: Labels
    lemmas: pa.Array
    tree: Dependencies
    relations: Labels
    entities: Labels
    phrases: Tree | None = None
    """A treebank's own tree, for experiments; else role models derive one from `tree`."""


_symbols = cache(symbols)


def outside(instances: Instances) -> Labels:
    return Labels(("O",), np.zeros(len(instances.fields), np.int64))


class TrainedPredictor:
    def __init__(self, parts: Mapping[str, Arrays]) -> None:
        self._models = {s: LinearModel(parts[s], fields, COLUMNS) for s, fields in STAGE_FIELDS.items() if s in parts}
        self._width = int(parts["parser"]["width"])

    def tag(self, stage: str, instances: Instances) -> Labels:
        model = self._models.get(stage)
        return Labels(model.labels, model.tag(instances)) if model else outside(instances)

    def parse(self, batch: Batch) -> np.ndarray:
        return parse(self._models["parser"], self._width, batch.columns, batch.sentences)


class Analyser:
    def __init__(self, parts: Mapping[str, Arrays], language: Language, predictor: Predictor) -> None:
        self._language, self._predictor = language, predictor
        listed = {"clusters": Column.cluster, "dictionary": Column.listed_tag}
        self._tables = [Lexicon(parts[name], Column.word, first) for name, first in listed.items() if name in parts]
        self._lexemes = Lexicon(parts["lexemes"], Column.lexeme, SIMILAR)
        self._lemmatizer = Lemmatizer(parts["lemmas"], parts["alphabet"]["lower"])
        self._kinds = cache(lambda tags: np.array([language.kinds.get(tag, Kind.OTHER) for tag in tags], np.int64))

    def analyse(self, batch: Batch) -> Analysis:
        columns, tokens = batch.columns, batch.token_instances()
        for table in self._tables:
            table.fill(columns)
        tags = self._fill("tagger", tokens, Column.tag)
        columns[:, Column.kind] = self._kinds(tags.names)[tags.numbers]
        lemmas = self._lemmatizer.lemmatize(batch)
        self._fill("supertagger", tokens, Column.supertag)
        tree = heads_to_dependencies(self._predictor.parse(batch))
        relations = self._fill("relations", relation_instances(columns, tree), Column.relation)
        entities = self._fill("entities", tokens, Column.entity)
        self._language.enrich(columns, tree)
        self._lexemes.fill(columns)
        return Analysis(batch, tags, lemmas, tree, relations, entities)

    def _fill(self, stage: str, instances: Instances, column: Column) -> Labels:
        """Put a stage's labels into `column`, and return them in token order."""
        names, by_instance = self._predictor.tag(stage, instances)
        numbers = np.empty_like(by_instance)
        numbers[instances.fields[:, 0]] = by_instance
        instances.columns[:, column] = _symbols(names)[numbers]
        return Labels(names, numbers)
