import numpy as np
import pytest

from srl_spark.linear.model import LinearModel
from srl_spark.syntax.dependencies import heads_to_dependencies, make_projective
from srl_spark.syntax.parser import PARSER_FIELDS, parse
from srl_spark.text.batch import COLUMNS, Column
from srl_spark.training.perceptron import ParserLearner, fit_parser


def ranked_words(seed, count=150):
    """Sentences in which the left-most of the highest-numbered words is the head."""
    random = np.random.default_rng(seed)
    words, heads, sentences = [], [], [0]

    def attach(start, end, head):
        if start < end:
            top = start + int(np.argmax(words[start:end]))
            heads[top] = head
            attach(start, top, top)
            attach(top + 1, end, top)

    for length in random.integers(1, 12, count):
        words += random.integers(1, 5, length).tolist()
        heads += [0] * length
        attach(sentences[-1], len(words), -1)
        sentences.append(len(words))
    columns = np.zeros((len(words), len(COLUMNS)), np.int64)
    columns[:, Column.word] = words
    return columns, np.array(sentences), np.array(heads)


@pytest.mark.parametrize("width", [1, 4])
def test_the_parser_learns_a_precedence_grammar(width):
    learner = ParserLearner(templates=("s0.word s1.word", "s0.word b0.word", "s0.word s1.word b0.word"))
    columns, sentences, heads = ranked_words(0, 600)
    part = fit_parser(learner, columns, np.column_stack([sentences[:-1], sentences[1:]]), heads)
    columns, sentences, heads = ranked_words(1)
    assert np.mean(parse(LinearModel(part, PARSER_FIELDS, COLUMNS), width, columns, sentences) == heads) > 0.98


def test_dependents_and_subtree_edges():
    tree = heads_to_dependencies(np.array([1, 2, -1, 4, 2, -1]))
    assert tree.dependents[tree.offsets[2] : tree.offsets[3]].tolist() == [1, 4]
    assert tree.dependents[tree.offsets[-1] :].tolist() == [2, 5]
    assert (tree.firsts.tolist(), tree.lasts.tolist()) == ([0, 0, 0, 3, 3, 5], [0, 1, 4, 3, 4, 5])


def test_crossing_arcs_are_lifted_and_extra_roots_attached():
    heads = np.array([1, -1, 0, -1])
    make_projective(heads, np.array([0, 4]))
    assert heads.tolist() == [1, -1, 1, 1]
