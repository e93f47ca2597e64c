import numpy as np
import pytest

from srl_spark.bundle import Bundle
from srl_spark.errors import SrlError
from srl_spark.linear.index import build_index
from srl_spark.linear.symbols import NOTHING, symbol
from srl_spark.linear.templates import Instances, compile_templates, runs, training_keys
from srl_spark.text.batch import Column, make_batch
from srl_spark.text.characters import Alphabet
from srl_spark.text.tokens import given_tokens, token_array

FIELDS, COLUMNS = ("token", "other"), ("word", "near0", "near1")


def keys(template, columns, offsets=None, others=None):
    size = len(columns)
    fields = np.column_stack([np.arange(size), others or [-1] * size])
    instances = Instances(np.array(columns), fields, np.array(offsets or [0, size]))
    return training_keys(compile_templates([template], FIELDS, COLUMNS), instances)


def test_a_window_stops_at_the_end_of_its_sequence():
    previous = keys("word[-1]", [[1, 0, 0], [2, 0, 0], [1, 0, 0], [3, 0, 0]], [0, 2, 4])[:, 0]
    assert previous[0] == previous[2] != previous[1] == previous[3]


def test_the_places_of_a_pair_are_not_interchangeable():
    pairs = keys("word other.word", [[1, 0, 0], [2, 0, 0]], others=[1, 0])
    assert pairs[0] != pairs[1]


def test_a_bag_shares_keys_between_its_places_and_skips_empty_ones():
    first, second = keys("near*", [[1, 7, 8], [2, 8, 0]])
    assert first[0] != first[1] == second[0]
    assert second[1] == NOTHING


@pytest.mark.parametrize("template", ["wrod", "nobody.word", "word word word word word", "near* other.near*"])
def test_a_bad_template_is_named(template):
    with pytest.raises(SrlError, match=template.split()[0].rstrip("*")):
        compile_templates([template], FIELDS, COLUMNS)


@pytest.mark.parametrize("size", [0, 1, 7, 20_000])
def test_an_index_gives_each_key_its_own_slot_and_strangers_none(size):
    known, strangers = np.random.default_rng(size).integers(-(2**63), 2**63 - 1, (2, size))
    index = build_index(known)
    assert len(set(index.find_all(known).tolist()) - {0}) == size
    assert not index.find_all(np.append(strangers, NOTHING)).any()


def test_runs_are_bounded_but_never_split_an_item():
    assert list(runs(np.array([0, 2, 4, 14, 15]), 5)) == [(0, 2), (2, 3), (3, 4)]


def test_symbols_keep_the_values_that_stored_models_hold():
    assert symbol("sell") == 5427570420665012731


def test_compiled_code_and_python_agree_on_symbols():
    words = [f"w{number}é" for number in range(100)]
    alphabet = Alphabet(**Bundle.read("en").parts()["alphabet"])
    batch = make_batch(*given_tokens(token_array([words]), alphabet), alphabet, 0, 1)
    assert batch.columns[:, Column.word].tolist() == list(map(symbol, words))
