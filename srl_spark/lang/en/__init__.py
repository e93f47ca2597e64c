"""English."""

import numpy as np

from srl_spark.lang.en import grammar
from srl_spark.lang.en.sentences import mark_sentences
from srl_spark.lang.en.tokenizer import find_tokens
from srl_spark.text.characters import Text
from srl_spark.text.tokens import Tokens, group_tokens


class English:
    kinds = grammar.KINDS
    enrich = staticmethod(grammar.enrich)

    def tokenize(self, text: Text, split_sentences: bool) -> Tokens:
        starts, ends = find_tokens(text)
        opens = np.zeros(len(starts), bool)
        if split_sentences:
            mark_sentences(text, starts, ends, opens)
        return group_tokens(text, starts, ends, opens)
