"""One model's stages, from Arrow strings to the lists of an `srl` value."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from srl_spark import output, schema
from srl_spark.lang import open_language
from srl_spark.linear.model import Arrays
from srl_spark.linear.templates import runs
from srl_spark.roles import open_role_model
from srl_spark.roles.arguments import Arguments, Finisher, RoleModel
from srl_spark.roles.predicates import PredicateFinder, Predicates
from srl_spark.settings import LabelSettings
from srl_spark.syntax.analysis import Analyser, Analysis, TrainedPredictor
from srl_spark.text.batch import Column, Kind, make_batch
from srl_spark.text.characters import Alphabet, Text, read_text
from srl_spark.text.tokens import Tokens, given_tokens

BATCH_TOKENS = 16_384
"""Enough to hide Python's share and to warm each stage's tables; few enough that the columns stay in cache."""


class Labelled(NamedTuple):
    """One entry a row."""

    sentences: pa.ListArray
    tokens: pa.ListArray
    frames: pa.ListArray
    words: np.ndarray


def find_arguments(model: RoleModel, bare: np.ndarray, analysis: Analysis, predicates: Predicates) -> Arguments:
    """Auxiliaries, a sixth of English predicates, have no arguments to look for."""
    (full,) = (~bare[predicates.rolesets]).nonzero()
    arguments = model.label(analysis, predicates.where(full))
    return arguments._replace(frames=full[arguments.frames])


class Pipeline:
    def __init__(
        self, language: str, parts: Mapping[str, Arrays], settings: LabelSettings, user_dicts: Sequence[str] = ()
    ) -> None:
        self.alphabet = Alphabet(**parts["alphabet"])
        self._settings = settings
        self._language = open_language(language, parts, user_dicts)
        self._analyser = Analyser(parts, self._language, TrainedPredictor(parts))
        self._finder = PredicateFinder(parts)
        self._roles = open_role_model(parts)
        self._finisher = Finisher(self._roles.roles, parts["calibration"])
        rolesets = [name or None for name in parts["inventory"]["names"].tolist()]
        names = (parts["tagger"]["labels"].tolist(), rolesets, self._roles.roles)
        self._names = output.Names(*(pa.array(strings, pa.string()) for strings in names))
        types = {Kind.NOUN: "noun", Kind.NAME: "noun", Kind.ADJECTIVE: "adjective"}
        self._wanted_kinds = np.array([types.get(kind, "verb") in settings.predicate_types for kind in Kind])
        self._wanted_rolesets = ~self._finder.bare | settings.auxiliaries

    def tokenize(self, rows: pa.Array) -> tuple[Text, Tokens]:
        """`rows` is `large_string` or `large_list<large_string>`, valid and without nulls."""
        if pa.types.is_large_list(rows.type):
            return given_tokens(rows, self.alphabet)
        text = read_text(rows, self.alphabet)
        return text, self._language.tokenize(text, self._settings.split_sentences)

    def analyse(self, text: Text, tokens: Tokens) -> Iterator[tuple[int, Analysis]]:
        """A batch at a time, each with the offset of its first token."""
        for first, last in runs(tokens.sentences, BATCH_TOKENS):
            batch = make_batch(text, tokens, self.alphabet, first, last)
            yield int(tokens.sentences[first]), self._analyser.analyse(batch)

    def label(self, rows: pa.Array, given: np.ndarray | None = None) -> Labelled:
        """`given` names the predicates, in order, by their tokens' positions over all rows."""
        text, tokens = self.tokenize(rows)
        frames, token_structs, predicate_tokens = [], [], [np.empty(0, np.int64)]
        for offset, analysis in self.analyse(text, tokens):
            predicates = self._predicates(analysis, None if given is None else given - offset)
            if tokens.scores is not None:
                predicates.scores[:] *= tokens.scores[predicates.tokens + offset]
            arguments = find_arguments(self._roles, self._finder.bare, analysis, predicates)
            arguments = self._finisher.finish(arguments, predicates, self._settings.min_score)
            predicate_tokens.append(predicates.tokens + offset)
            sentences = tokens.sentences.searchsorted(predicate_tokens[-1], "right") - 1
            sentences -= tokens.rows[tokens.rows.searchsorted(sentences, "right") - 1]
            frames.append(output.frame_structs(analysis, predicates, arguments, sentences, self._names))
            if self._settings.tokens:
                token_structs.append(output.token_structs(analysis, self._names))
        first_tokens = tokens.sentences[tokens.rows]
        return Labelled(
            output.sentence_lists(text, tokens),
            output.lists(first_tokens, _joined(token_structs, schema.TOKEN))
            if self._settings.tokens
            else pa.nulls(len(rows), schema.SRL.field("tokens").type),
            output.lists(np.concatenate(predicate_tokens).searchsorted(first_tokens), _joined(frames, schema.FRAME)),
            first_tokens[1:] - first_tokens[:-1],
        )

    def _predicates(self, analysis: Analysis, given: np.ndarray | None) -> Predicates:
        columns = analysis.batch.columns
        if given is not None:
            return self._finder.find(analysis, given[(given >= 0) & (given < len(columns))])
        found = self._finder.find(analysis)
        return found.where(
            self._wanted_kinds[columns[found.tokens, Column.kind]] & self._wanted_rolesets[found.rolesets]
        )


def _joined(pieces: list[pa.Array], kind: pa.DataType) -> pa.Array:
    return pieces[0] if len(pieces) == 1 else pa.concat_arrays([pa.nulls(0, kind), *pieces])
