"""The labeler that users call: sends each row to its model, and gives every row a value."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from srl_spark import output, schema
from srl_spark.bundle import LANGUAGES, Bundle
from srl_spark.corpora.sentence import Sentence, iob_to_spans
from srl_spark.errors import SrlError
from srl_spark.lang.detect import FOREIGN, NO_LETTERS, detect_languages
from srl_spark.linear.templates import runs
from srl_spark.pipeline import Pipeline
from srl_spark.rows import MAX_CHARACTERS, Rows, check_rows
from srl_spark.settings import LabelSettings
from srl_spark.text.tokens import token_array

_RUN_BYTES = 1 << 20
_MESSAGES = {
    "invalid_utf8": "The text is not valid UTF-8. Decode it from its real encoding and write it again.",
    "too_long": f"The text has more than {MAX_CHARACTERS:,} characters. Split it into several rows.",
    "unsupported_language": "No loaded model is for the text's language. Set the language to label it anyway.",
}


def load(model: str | Path = "auto", **settings: Any) -> "Labeler":
    """`model` is `en`, `zh`, `auto` or a model folder; `settings` are those of `LabelSettings`."""
    if model == "auto":
        return Kit.gather(None, LabelSettings.of(settings)).open()
    bundle = Bundle.read(model)
    return Kit.of([bundle], LabelSettings.of({"language": bundle.language, **settings})).open()


@dataclass(frozen=True)
class Kit:
    """All that a labeler is made of, read from files and checked. It can be pickled; a labeler cannot."""

    bundles: dict[str, Bundle]
    settings: LabelSettings
    user_dicts: tuple[str, ...]

    @classmethod
    def gather(cls, models: Sequence[str | Path] | None, settings: LabelSettings) -> Self:
        """Without `models`, the shipped ones that the language setting needs."""
        shipped = LANGUAGES if settings.language == "auto" else [settings.language]
        return cls.of([Bundle.read(model) for model in models or shipped], settings)

    @classmethod
    def of(cls, bundles: Sequence[Bundle], settings: LabelSettings) -> Self:
        by_language = {bundle.language: bundle for bundle in bundles}
        if len(by_language) < len(bundles):
            raise SrlError("Two of the models are for the same language. Give one model a language.")
        if settings.language != "auto":
            if settings.language not in by_language:
                raise SrlError(f"None of the models is for {settings.language}. Add one, or change the language.")
            by_language = {settings.language: by_language[settings.language]}
        try:
            user_dicts = tuple(path.read_text(encoding="utf-8-sig") for path in settings.user_dict)
        except (OSError, UnicodeError) as error:
            raise SrlError(f"Cannot read a user dictionary: {error}. Give the path of a UTF-8 file.") from None
        return cls(by_language, settings, user_dicts)

    @property
    def model_ids(self) -> dict[str, str]:
        return {language: bundle.id for language, bundle in self.bundles.items()}

    @property
    def fingerprint(self) -> dict[str, Any]:
        """The settings as JSON, with each user dictionary known by its content."""
        digests = [hashlib.sha256(content.encode()).hexdigest()[:16] for content in self.user_dicts]
        return self.settings.model_dump(mode="json") | {"user_dict": digests}

    def open(self) -> "Labeler":
        return Labeler(self)


class _Piece(NamedTuple):
    rows: np.ndarray
    values: pa.StructArray
    words: np.ndarray | int = 0


class Labeler:
    def __init__(self, kit: Kit) -> None:
        self.kit = kit
        self.pipeline = cache(self._open_pipeline)
        """A language's pipeline, opened when its first row comes."""
        self._identity = {
            language: (pa.scalar(language), pa.scalar(model)) for language, model in kit.model_ids.items()
        }

    def label(self, text: str | None) -> dict[str, Any]:
        """One text's `srl` value."""
        if not isinstance(text, str | None):
            raise SrlError(f"Expected one text, not {type(text).__name__}. For many texts, use label_arrow.")
        # Lone surrogates pass through, to be reported as invalid UTF-8.
        return dict(
            self.label_arrow(pa.array([(text or "").encode(errors="surrogatepass")], pa.large_binary()))[0].as_py()
        )

    def label_tokens(self, tokens: Sequence[str], predicates: Sequence[int] | None = None) -> dict[str, Any]:
        """The `srl` value of one sentence's tokens, with offsets into `" ".join(tokens)`."""
        if isinstance(tokens, str):
            raise SrlError("Expected a list of tokens, not a string. For raw text, use label.")
        return dict(self.label_token_lists([list(tokens)], None if predicates is None else [predicates])[0].as_py())

    def label_token_lists(
        self, sentences: list[list[str]], predicates: Sequence[Sequence[int]] | None = None
    ) -> pa.StructArray:
        """`label_tokens` for many sentences."""
        if predicates is not None:
            for words, positions in zip(sentences, predicates, strict=True):
                if wrong := [position for position in positions if not 0 <= position < len(words)]:
                    raise SrlError(f"There is no token {wrong[0]} among {len(words)}. Count predicates from 0.")
        return self._label(check_rows(token_array(sentences)), predicates)[0]

    def label_arrow(self, texts: pa.Array | pa.ChunkedArray) -> pa.StructArray:
        """An `srl` value for each text, or for each list of tokens."""
        return self.label_counted(texts)[0]

    def label_counted(self, texts: pa.Array | pa.ChunkedArray) -> tuple[pa.StructArray, np.ndarray]:
        """`label_arrow`, and the number of tokens in each row."""
        return self._label(check_rows(texts), None)

    def analyse(self, sentences: list[list[str]]) -> list[Sentence]:
        """The predicted syntax of tokenised sentences, by the first model."""
        pipeline = self.pipeline(next(iter(self.kit.bundles)))
        tags, lemmas, heads, relations, entities = [], [], [], [], []
        for offset, analysis in pipeline.analyse(*pipeline.tokenize(token_array(sentences))):
            tags += analysis.tags.strings()
            lemmas += analysis.lemmas.to_pylist()
            heads += [head + offset if head >= 0 else -1 for head in analysis.tree.heads.tolist()]
            relations += analysis.relations.strings()
            entities += analysis.entities.strings()
        return [
            Sentence(
                words,
                tags=tags[start:end],
                lemmas=lemmas[start:end],
                heads=[max(head - start, -1) for head in heads[start:end]],
                relations=relations[start:end],
                entities=iob_to_spans(entities[start:end]),
            )
            for words, (start, end) in zip(sentences, pairwise(accumulate(map(len, sentences), initial=0)), strict=True)
        ]

    def _open_pipeline(self, language: str) -> Pipeline:
        return Pipeline(language, self.kit.bundles[language].parts(), self.kit.settings, self.kit.user_dicts)

    def _label(self, rows: Rows, predicates: Sequence[Sequence[int]] | None) -> tuple[pa.StructArray, np.ndarray]:
        pieces = list(self._pieces(rows, predicates))
        words = np.zeros(len(rows.sizes), np.int32)
        for piece in pieces:
            words[piece.rows] = piece.words
        if len(pieces) == 1:
            return pieces[0].values, words
        values = pa.concat_arrays([pa.nulls(0, schema.SRL), *(piece.values for piece in pieces)])
        order = np.concatenate([np.empty(0, np.int64), *(piece.rows for piece in pieces)])
        return values.take(order.argsort()) if (order[1:] < order[:-1]).any() else values, words

    def _pieces(self, rows: Rows, predicates: Sequence[Sequence[int]] | None) -> Iterator[_Piece]:
        readable = np.ones(len(rows.sizes), bool)
        for code in set(rows.faults.values()):
            faulty = np.array([row for row, fault in rows.faults.items() if fault == code])
            readable[faulty] = False
            yield _failed(faulty, code, _MESSAGES[code])
        (remaining,) = readable.nonzero()
        languages = self._languages(rows, remaining)
        for number in set(languages.tolist()):
            chosen = remaining[languages == number]
            if number == FOREIGN or LANGUAGES[number] not in self.kit.bundles:
                yield _failed(chosen, "unsupported_language", _MESSAGES["unsupported_language"])
                continue
            for first, last in runs(np.concatenate(([0], (rows.sizes[chosen] + 1).cumsum())), _RUN_BYTES):
                yield from self._label_run(LANGUAGES[number], rows, chosen[first:last], predicates)

    def _languages(self, rows: Rows, chosen: np.ndarray) -> np.ndarray:
        default = LANGUAGES.index(next(iter(self.kit.bundles)))
        if self.kit.settings.language != "auto":
            return np.full(len(chosen), default)
        languages = detect_languages(_take(rows.texts, chosen))
        return np.where(languages == NO_LETTERS, default, languages)

    def _label_run(
        self, language: str, rows: Rows, chosen: np.ndarray, predicates: Sequence[Sequence[int]] | None
    ) -> Iterator[_Piece]:
        """A run that fails is halved until the failure costs one row."""
        pipeline, items, given = self.pipeline(language), _take(rows.items, chosen), None
        if predicates is not None:
            starts = accumulate(items.value_lengths().to_pylist(), initial=0)
            positions = {start + p for start, row in zip(starts, chosen, strict=False) for p in predicates[row]}
            given = np.array(sorted(positions), np.int64)
        try:
            sentences, tokens, frames, words = pipeline.label(items, given)
        except Exception as error:
            if len(chosen) == 1:
                # Only the type: an exception's text may quote the corpus.
                yield _failed(chosen, "internal", f"Labelling raised {type(error).__name__}. Please report this row.")
            else:
                for half in np.array_split(chosen, 2):
                    yield from self._label_run(language, rows, half, predicates)
            return
        identity = [pa.repeat(name, len(chosen)) for name in self._identity[language]]
        if not words.all():  # a blank row is in no language
            identity = [names.take(pa.array(np.zeros(len(words), np.int32), mask=words == 0)) for names in identity]
        errors = pa.nulls(len(chosen), schema.ERROR)
        yield _Piece(chosen, output.struct(schema.SRL, *identity, errors, sentences, tokens, frames), words)


def _take(array: pa.Array, rows: np.ndarray) -> pa.Array:
    """`rows` are ascending; a run without gaps is not copied."""
    return array[rows[0] : rows[-1] + 1] if len(rows) and rows[-1] - rows[0] < len(rows) else array.take(rows)


def _failed(rows: np.ndarray, code: str, message: str) -> _Piece:
    return _Piece(rows, pa.repeat(pa.scalar({"error": {"code": code, "message": message}}, schema.SRL), len(rows)))
