"""DuConv's conversational roles, reduced to the core roles within the predicate's own turn."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from srl_spark.corpora.columns import UTF8, blame, read_lines, spans_to_frame
from srl_spark.corpora.sentence import Sentence, Span, iob_to_spans, is_core


def read_duconv(path: Path, skipped: Counter[str], encoding: str = UTF8) -> Iterable[Sentence]:
    """A sentence for each turn that has a predicate. The file repeats the dialogue so far for each predicate."""
    sentences: dict[tuple[str, ...], Sentence] = {}
    for place, line in read_lines(path, encoding):
        with blame(place):
            fields = line.split("|||")
            if len(fields) != 5:
                raise ValueError(f"{len(fields)} fields where 5 belong")
            dialogue, predicate = fields[0], int(fields[1])
            words, turns, tags = (field.split() for field in fields[2:])
            if not 0 <= predicate < len(words) == len(turns) == len(tags):
                raise ValueError("the predicate's index, the words, the turns and the tags do not line up")
            start = turns.index(turns[predicate]) + 1  # past the speaker's mark
            end = start - 1 + turns.count(turns[predicate])
            spans = iob_to_spans(tags)
        if tags[predicate] != "B-V":
            skipped["the predicate is not marked V"] += 1
            continue
        turn = words[start:end]
        new = Sentence(turn, f"{dialogue}:{start}", text="".join(turn), all_predicates=False, all_roles=False)
        sentence = sentences.setdefault((new.id, *turn), new)
        own = [Span(role, a - start, b - start) for role, a, b in spans if is_core(role) and start <= a and b <= end]
        sentence.frames.append(spans_to_frame(predicate - start, None, own))
    return sentences.values()
