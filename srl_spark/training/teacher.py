"""Syntax from a spaCy model, for the fast tagger and parser to learn from. Labelling never uses a teacher."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from srl_spark.corpora.sentence import Sentence, Span
from srl_spark.errors import SrlError
from srl_spark.training.cache import cached, digest

SHARD = 2000


class Lesson(NamedTuple):
    """What the teacher made of some sentences."""

    sentences: list[Sentence]
    vectors: dict[str, np.ndarray]
    """For each lower-cased word, the sum of its vectors in context; empty if the teacher has no transformer."""


def lessons(name: str, sentences: list[list[str]] | list[str]) -> list[Callable[[], Lesson]]:
    """The work of `teach` as independent tasks, each cached."""
    shards = [sentences[start : start + SHARD] for start in range(0, len(sentences), SHARD)]
    return [partial(cached, f"teacher-{digest(name, shard)}", partial(teach, name, shard)) for shard in shards]


@cache
def load_teacher(name: str) -> Any:
    try:
        import spacy

        return spacy.load(name, exclude=["ner"] if name.startswith("zh") else [])  # only English uses entities
    except (ImportError, OSError):
        raise SrlError(f"The teacher {name} is not installed. Run `make teachers`.") from None


def teach(name: str, sentences: list[list[str]] | list[str]) -> Lesson:
    """Parse each sentence, given as words or as text for the teacher to cut into words."""
    import torch
    from spacy.tokens import Doc

    torch.set_num_threads(1)
    teacher = load_teacher(name)
    if teacher.has_pipe("transformer"):
        _use_bfloat16(teacher)
    documents = []
    for sentence in sentences:
        words = (
            sentence if isinstance(sentence, list) else [w.text for w in teacher.make_doc(sentence) if not w.is_space]
        )
        starts = [True] + [False] * (len(words) - 1)
        documents.append(Doc(teacher.vocab, words, [teacher.lang != "zh"] * len(words), sent_starts=starts))

    parsed: dict[int, Sentence] = {}
    vectors: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(1, np.float32))
    by_length = sorted(range(len(documents)), key=lambda index: len(documents[index]))  # less padding
    for index, document in zip(by_length, teacher.pipe((documents[i] for i in by_length), batch_size=32), strict=True):
        parsed[index] = _to_sentence(document)
        if teacher.has_pipe("transformer"):
            pieces = document._.trf_data.last_hidden_layer_state
            for token, first_piece in zip(document, np.cumsum(pieces.lengths) - pieces.lengths, strict=True):
                vectors[token.lower_] = vectors[token.lower_] + pieces.data[first_piece]
            document._.trf_data = None
    return Lesson([parsed[index] for index in range(len(documents))], dict(vectors))


def _use_bfloat16(teacher: Any) -> None:
    """Run the transformer's matrix products in half precision, which about halves the time."""
    import torch

    for node in teacher.get_pipe("transformer").model.walk():
        for shim in node.shims:
            for layer in shim._model.modules():
                if isinstance(layer, torch.nn.Linear) and layer.weight.dtype != torch.bfloat16:
                    layer.to(torch.bfloat16)
                    layer.register_forward_pre_hook(lambda _, inputs: inputs[0].bfloat16())
                    layer.register_forward_hook(lambda _, __, output: output.float())


def _to_sentence(document: Any) -> Sentence:
    return Sentence(
        words=[token.text for token in document],
        tags=[token.tag_ for token in document],
        heads=[-1 if token.head.i == token.i else token.head.i for token in document],
        relations=[token.dep_ for token in document],
        entities=[Span(entity.label_, entity.start, entity.end) for entity in document.ents],
    )
