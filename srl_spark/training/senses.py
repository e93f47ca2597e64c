"""Word senses chosen in context (Aziz et al., 3.1). It needs NLTK to label, so is for experiments alone."""

from functools import cache
from itertools import pairwise

import numpy as np

from srl_spark.lang.en.grammar import ENTITY_NOUNS
from srl_spark.linear.symbols import symbol
from srl_spark.syntax.analysis import Analysis
from srl_spark.text.batch import CATEGORIES, CATEGORY, Column, Kind
from srl_spark.training.english import categories

_STAND_INS = (*ENTITY_NOUNS.values(), "group")


def with_lesk_senses(analysis: Analysis) -> Analysis:
    """A copy in which each noun has the categories of the sense that Lesk picks, in place of its first sense's.

    As in the paper, the context is the sentence's normalised chunk heads, without punctuation.
    """
    from nltk.wsd import lesk

    columns, words = analysis.batch.columns.copy(), _normalised_words(analysis)
    ends_chunk = np.diff(columns[:, Column.chunk_start], append=-1) != 0
    is_head = (ends_chunk & (columns[:, Column.kind] != Kind.PUNCTUATION)).tolist()
    has_categories, categories_of = (columns[:, CATEGORY] != 0).tolist(), cache(categories)
    for start, end in pairwise(analysis.batch.sentences.tolist()):
        context = [words[token] for token in range(start, end) if is_head[token]]
        for token in range(start, end):
            if has_categories[token] and (sense := lesk(context, words[token], "n")):
                columns[token, CATEGORY : CATEGORY + CATEGORIES] = [*categories_of(sense), *[0] * CATEGORIES][
                    :CATEGORIES
                ]
    return analysis._replace(batch=analysis.batch._replace(columns=columns))


def _normalised_words(analysis: Analysis) -> list[str]:
    """The column `normal` as text."""
    stand_ins = {symbol(noun): noun for noun in _STAND_INS}
    pairs = zip(analysis.batch.columns[:, Column.normal].tolist(), analysis.lemmas.to_pylist(), strict=True)
    return [stand_ins.get(normal, lemma.lower()) for normal, lemma in pairs]
