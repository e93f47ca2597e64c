"""Treebank trees in place of predicted ones, for the experiments that `trees = "gold"` sets up."""

from collections.abc import Sequence

from srl_spark.bundle import Bundle
from srl_spark.corpora.dependencies import with_dependencies
from srl_spark.corpora.sentence import Frame, Sentence
from srl_spark.pipeline import find_arguments
from srl_spark.roles import open_role_model
from srl_spark.roles.arguments import Finisher
from srl_spark.syntax.analysis import Analysis
from srl_spark.syntax.tree import brackets_to_tree
from srl_spark.training.calibration import arguments_to_frames
from srl_spark.training.syntax import gold_heads
from srl_spark.training.unseen import analyse_unseen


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


def label_on_gold_trees(bundle: Bundle, sentences: list[Sentence]) -> list[list[Frame]]:
    """The frames of the sentences' own predicates, for `evaluate_frames`. A labeler would use its parser's trees."""
    parts = bundle.parts()
    sentences, analysis, gold, predicates = analyse_unseen(bundle.language, parts, sentences)
    model, analysis = open_role_model(parts), with_gold_trees(analysis, sentences, bundle.language)
    arguments = find_arguments(model, parts["inventory"]["bare"], analysis, predicates)
    arguments = Finisher(model.roles, parts["calibration"]).finish(arguments, predicates, 0)
    return arguments_to_frames(model.roles, arguments, gold, sentences)
