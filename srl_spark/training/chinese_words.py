"""Reconciles two ways of cutting Chinese: the teacher's words, and the corpus's finer ones (位 于, 1945 年, 湖南 省).

The teacher parses its own words far better, and labelling raw text sees those. Given tokens may be of either kind.
So trees are made on the teacher's words and carried over to the finer ones, and the stages learn from both.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, chain, pairwise

from srl_spark.corpora.sentence import Frame, Sentence, Span

Groups = list[list[str]]
"""For each of the teacher's words, the finer words that make it up."""
PART = "compound:word"
_MIN_CUT_TYPES = 3


def group_words(sentence: Sentence, words: Sequence[str], teacher_words: Sequence[str]) -> Groups:
    """Join those of the sentence's (normalised) `words` that the teacher joins, unless a label needs them apart."""
    ends = list(accumulate(map(len, words), initial=0))
    cuts = {ends.index(end) for end in accumulate(map(len, teacher_words), initial=0) if end in ends}
    spans = {tuple(span) for span in pairwise(accumulate(map(len, teacher_words), initial=0))}
    needed = {edge for frame in sentence.frames for span in frame.arguments for edge in span[1:]}
    needed |= {frame.predicate for frame in sentence.frames}
    for start, end in pairwise(sorted(cuts | {0, len(words)})):
        needed |= {start, end} if (ends[start], ends[end]) in spans else set(range(start, end + 1))
    return [list(words[start:end]) for start, end in pairwise(sorted(needed))]


def joined_frames(frames: Iterable[Frame], groups: Groups) -> list[Frame]:
    """The frames over whole groups."""
    places = {start: place for place, start in enumerate(accumulate(map(len, groups), initial=0))}
    return [
        Frame(places[f.predicate], f.roleset, tuple(Span(role, places[a], places[b]) for role, a, b in f.arguments))
        for f in frames
    ]


def split_parse(parse: Sentence, groups: Groups) -> Sentence:
    """A verb's first part heads the others, and any other word's last. All parts take the word's tag."""
    assert parse.tags and parse.heads and parse.relations
    starts = list(accumulate(map(len, groups), initial=0))
    mains = [
        start if tag[0] == "V" else end - 1 for tag, (start, end) in zip(parse.tags, pairwise(starts), strict=True)
    ]
    tags, heads, relations = [], [], []
    for word, (main, head) in enumerate(zip(mains, parse.heads, strict=True)):
        for token in range(starts[word], starts[word + 1]):
            tags.append(parse.tags[word])
            heads.append(main if token != main else mains[head] if head >= 0 else -1)
            relations.append(PART if token != main else parse.relations[word])
    return replace(parse, words=list(chain(*groups)), tags=tags, heads=heads, relations=relations, entities=None)


class Splitter:
    """Cuts the teacher's words as the corpus mostly does: by the word, or else by its last character."""

    def __init__(self, groups: Iterable[list[str]]) -> None:
        ways: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for group in groups:
            ways["".join(group)][tuple(group)] += 1
        self._known = {word: list(counts.most_common(1)[0][0]) for word, counts in ways.items()}
        votes: Counter[tuple[str, bool]] = Counter()
        for word, parts in self._known.items():
            votes[_ending(word)] += 1 if len(parts[-1]) == 1 < len(parts) else -1
        self._endings = {ending for ending, count in votes.items() if count >= _MIN_CUT_TYPES}

    def split(self, word: str) -> list[str]:
        has_suffix = len(word) > 1 and _ending(word) in self._endings
        return self._known.get(word) or ([word[:-1], word[-1]] if has_suffix else [word])


def _ending(word: str) -> tuple[str, bool]:
    return word[-1], len(word) > 2 or re.match(r"\d\D", word) is not None
