"""Chinese."""

from collections.abc import Mapping, Sequence

import numpy as np

from srl_spark.lang.zh import grammar
from srl_spark.lang.zh.sentences import mark_sentences
from srl_spark.lang.zh.tokenizer import Segmenter
from srl_spark.linear.model import Arrays
from srl_spark.text.characters import Text
from srl_spark.text.tokens import Tokens, group_tokens


class Chinese:
    kinds = grammar.KINDS
    enrich = staticmethod(grammar.enrich)

    def __init__(self, parts: Mapping[str, Arrays], user_dicts: Sequence[str]) -> None:
        self._segmenter = Segmenter(parts, user_dicts)

    def tokenize(self, text: Text, split_sentences: bool) -> Tokens:
        starts, ends, scores = self._segmenter.find_tokens(text)
        opens = np.zeros(len(starts), bool)
        if split_sentences:
            mark_sentences(text, starts, ends, opens)
        return group_tokens(text, starts, ends, opens)._replace(scores=scores)
