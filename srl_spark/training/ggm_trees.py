"""Treebank trees in place of predicted ones, for the experiments that `trees = "gold"` sets up."""

from collections.abc import Sequence

from srl_spark.corpora.dependencies import with_dependencies
from srl_spark.corpora.sentence import Sentence
from srl_spark.syntax.analysis import Analysis
from srl_spark.syntax.tree import brackets_to_tree
from srl_spark.training.syntax import gold_heads


def with_gold_trees(analysis: Analysis, sentences: Sequence[Sentence], language: str) -> Analysis:
    """`analysis`, which is of `sentences`, with their treebank phrases for the role model to use."""
    headed = [with_dependencies(sentence, language) for sentence in sentences]
    phrases = [
        (label, offset + start, offset + end)
        for sentence, offset in zip(headed, analysis.batch.sentences.tolist(), strict=False)
        for label, start, end in [("TOP", 0, len(sentence.words)), *(sentence.phrases or ())]
    ]
    tags = [tag for sentence in headed for tag in sentence.tags or ()]
    return analysis._replace(phrases=brackets_to_tree(tags, phrases, gold_heads(headed, analysis.batch)))
