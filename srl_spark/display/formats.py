"""One labelled text as the lines of a format that programs read."""

import json
import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any

from srl_spark.corpora.columns import characters_to_frame
from srl_spark.corpora.conll import frames_to_props
from srl_spark.corpora.sentence import Frame, Sentence, Span, spans_to_iob
from srl_spark.display.views import Srl, escape_controls, frames_by_sentence

_extent = itemgetter("start", "end")


def to_jsonl(text: str, srl: Srl) -> str:
    return _json_line({"text": text, "srl": srl})


def to_allennlp(text: str, srl: Srl) -> str:
    """One object a text, however many sentences it has, so that line N of the output belongs to text N."""
    if srl["error"]:
        return _json_line({"verbs": [], "words": [], "error": srl["error"]})
    whole = _on_words(text, srl["tokens"], srl["frames"])
    return _json_line({"verbs": [_verb(whole.words, frame) for frame in whole.frames], "words": whole.words})


def to_conll2005(text: str, srl: Srl) -> str:
    """A column of words before the columns of a props file."""
    if srl["error"]:
        return ""
    lines = []
    for extent, frames in frames_by_sentence(srl):
        first, last = (bisect_left(srl["tokens"], edge, key=itemgetter("start")) for edge in _extent(extent))
        sentence = _on_words(text, srl["tokens"][first:last], frames)
        sentence.words = [escape_controls(re.sub(r"\s", "_", word)) for word in sentence.words]
        props = frames_to_props(sentence, sentence.frames).split("\n")
        lines += [f"{word}\t{row}\n" for word, row in zip(sentence.words, props, strict=False)]
        lines.append("\n")
    return "".join(lines)


WRITERS: dict[str, Callable[[str, Srl], str]] = {"jsonl": to_jsonl, "allennlp": to_allennlp, "conll2005": to_conll2005}


def _json_line(value: dict[str, Any]) -> str:
    return escape_controls(json.dumps(value, ensure_ascii=False)) + "\n"


def _on_words(text: str, tokens: Sequence[Srl], frames: Sequence[Srl]) -> Sentence:
    """Frames that count in tokens, not in characters."""
    words = [_extent(token) for token in tokens]
    sentence = Sentence([text[start:end] for start, end in words])
    for frame in frames:
        spans = [Span(argument["role"], *_extent(argument)) for argument in frame["arguments"]]
        sentence.frames.append(characters_to_frame(words, _extent(frame["predicate"]), frame["roleset"], spans))
    return sentence


def _verb(words: list[str], frame: Frame) -> dict[str, Any]:
    spans = [Span("V", frame.predicate, frame.predicate + 1), *frame.arguments]
    marked = list(words)
    for role, start, end in spans:
        marked[start] = f"[{role}: {marked[start]}"
        marked[end - 1] += "]"
    return {"verb": words[frame.predicate], "description": " ".join(marked), "tags": spans_to_iob(spans, len(words))}
