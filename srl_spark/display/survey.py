"""One pass over labelled rows that counts them and draws sample sentences, in bounded memory."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from srl_spark.display.views import SentenceView, view_sentence

_MOST_PREDICATES = 200_000


class Choice(NamedTuple):
    """Which frames are sampled. The page's own filters follow the same rule."""

    predicate: str | None = None
    """A lemma or a roleset."""
    role: str | None = None
    min_score: float = 0
    """Some argument, or one with `role`, must score at least this."""

    def matches(self, frames: pa.StructArray) -> np.ndarray:
        chosen = np.ones(len(frames), bool)
        if self.predicate:
            names = frames.field("roleset"), frames.field("predicate").field("lemma")
            chosen = np.logical_or(*(_equal(name, self.predicate) for name in names))
        if self.role or self.min_score:
            arguments = frames.field("arguments").flatten()
            fit = np.asarray(arguments.field("score")) >= self.min_score
            if self.role:
                fit &= _equal(arguments.field("role"), self.role)
            owners = np.asarray(pc.list_parent_indices(frames.field("arguments")))
            chosen &= np.bincount(owners[fit], minlength=len(frames)) > 0
        return chosen


class Survey:
    def __init__(self, choice: Choice, samples: int) -> None:
        self.rows = self.sentences = self.frames = 0
        self.languages: Counter[str] = Counter()
        self.models: Counter[str] = Counter()
        self.errors: Counter[str] = Counter()
        self.roles: Counter[str] = Counter()
        self.predicates: Counter[str] = Counter()
        self._choice, self._wanted = choice, samples
        self._random = np.random.default_rng(0)
        self._drawn: list[tuple[float, SentenceView]] = []

    @property
    def samples(self) -> list[SentenceView]:
        return [sentence for _, sentence in self._drawn]

    def add(self, texts: pa.Array | None, labels: pa.StructArray) -> None:
        frames = labels.field("frames").flatten()
        self.rows += len(labels)
        self.sentences += len(labels.field("sentences").flatten())
        self.frames += len(frames)
        _count(self.languages, labels.field("language"))
        _count(self.models, labels.field("model"))
        _count(self.errors, pc.struct_field(labels, ["error", "code"]))
        _count(self.roles, frames.field("arguments").flatten().field("role"))
        _count(self.predicates, pc.coalesce(frames.field("roleset"), frames.field("predicate").field("lemma")))
        if len(self.predicates) > _MOST_PREDICATES:  # unseen lemmas have no end; only the commonest are shown
            self.predicates = Counter(dict(self.predicates.most_common(_MOST_PREDICATES // 2)))
        self._draw(texts, labels, frames)

    def _draw(self, texts: pa.Array | None, labels: pa.StructArray, frames: pa.StructArray) -> None:
        """Each sentence with a matching frame gets a random key, and the lowest keys are the sample."""
        (matching,) = self._choice.matches(frames).nonzero()
        rows = np.asarray(pc.list_parent_indices(labels.field("frames")))[matching]
        places = rows << 32 | np.asarray(frames.field("sentence"))[matching]
        candidates = np.unique(places)
        keys = self._random.random(len(candidates))
        lowest = keys.argsort()[: self._wanted]
        if len(self._drawn) == self._wanted:
            lowest = lowest[keys[lowest] < self._drawn[-1][0]]
        for key, place in zip(keys[lowest].tolist(), candidates[lowest].tolist(), strict=True):
            row, number = divmod(place, 1 << 32)
            own = frames.take(matching[places == place]).to_pylist()
            sentence, language = labels[row]["sentences"][number].as_py(), labels[row]["language"].as_py()
            self._drawn.append((key, view_sentence(_text(texts, row), language, sentence, own)))
        self._drawn = sorted(self._drawn)[: self._wanted]


def _text(texts: pa.Array | None, row: int) -> str | None:
    value = None if texts is None else texts[row].as_py()
    if isinstance(value, list):
        return " ".join(token or "" for token in value)
    return value.decode(errors="replace") if isinstance(value, bytes) else value if isinstance(value, str) else None


def _equal(strings: pa.Array, wanted: str) -> np.ndarray:
    return np.asarray(pc.equal(pc.utf8_lower(strings), wanted.lower()).fill_null(False))


def _count(counts: Counter[str], values: pa.Array) -> None:
    names, numbers = pc.value_counts(values.drop_null()).flatten()
    counts.update(dict(zip(names.to_pylist(), numbers.to_pylist(), strict=True)))
