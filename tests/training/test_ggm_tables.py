import numpy as np
import pytest

from srl_spark.corpora.sentence import Frame, Span
from srl_spark.linear.symbols import symbol, symbols
from srl_spark.roles.ggm_features import WordTable
from srl_spark.training.ggm_tables import Use, coalition_table, verb_classes, word_class_table

SUBJECT, OBJECT, THEME = Span("ARG0", 0, 1), Span("ARG1", 2, 3), Span("ARG1", 0, 1)
USES = [
    Use(symbol(verb), Frame(1, None, arguments), 1.0)
    for verb, arguments in [
        *[("买", (SUBJECT, OBJECT))] * 3,
        ("买", (Span("ARGM-ADV", 0, 1), OBJECT)),
        ("卖", (SUBJECT, OBJECT)),
        ("涨", (THEME,)),
    ]
]


def rows(part, words):
    table = WordTable.of(part)
    return table.rows[table.lemmas.find_all(symbols(words))]


def chances(plain):
    part = coalition_table(USES, ["ARG0", "ARG1"], plain, 1.0)
    return np.exp(part["priors"][rows(part, ["买", "卖", "跑"])].astype(float))


def test_the_plain_estimate_is_the_share_of_the_counts():
    assert chances(plain=True) == pytest.approx(np.array([[0, 0, 0.25, 0.75], [0, 0, 0, 1], [0, 0, 0, 0]]), abs=1e-3)


def test_backing_off_leaves_no_coalition_or_predicate_without_a_chance():
    buy, sell, unseen = table = chances(plain=False)
    assert table.sum(axis=1) == pytest.approx(1, abs=1e-2)
    assert table.min() > 1e-3
    assert sell[2] > sell[1]
    assert buy[3] > unseen[3]


def test_verbs_that_are_used_alike_share_a_class():
    classes = verb_classes(USES)
    assert classes[symbol("买")] == classes[symbol("卖")] != classes[symbol("涨")]


def test_a_word_class_is_the_free_role_of_most_of_a_words_arguments():
    arguments = [("ARGM-PRP", "钱 为了 钱")] * 2 + [("ARG1", "钱 钱 钱")] * 3 + [("ARGM-TMP", "春天 春天 春天")]
    part = word_class_table((role, symbols(words.split()).tolist()) for role, words in arguments)
    assert rows(part, ["为了", "钱", "春天"]).tolist() == [[0, symbol("ARGM-PRP"), 0], [0, 0, 0], [0, 0, 0]]
