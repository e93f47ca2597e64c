"""Run by test_bounds.py, in a process of their own in which numba checks every index."""

import re
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import srl_spark
from srl_spark.linear.chain import decode

FRAGMENTS = [
    *"Ann sold the car to that was not can't U.S. Mr. turned off and 's 1. 10pm 555-1234 www. http:// a@b.c".split(),  # noqa: SIM905
    *"我 喜欢 把 被 的 是 買 書 了 ， 。 ３".split(),  # noqa: SIM905
    *". , ' \" ( ) : ; - ... ? @ & / _ 😀 \u0301 \u200b \x00 \U000e0101".split(" "),  # noqa: SIM905
    *["\n", "\r\n", *" " * 20],
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=40).map("".join)
seeded = settings(max_examples=300, deadline=None, derandomize=True, database=None)


@pytest.fixture(scope="module", params=["en", "zh", "auto"])
def labeler(request):
    return srl_spark.load(request.param, tokens=True)


def assert_well_formed(srl, text):
    if srl["error"]:
        assert srl["error"]["code"] == "unsupported_language"
        return
    for layer in ("tokens", "sentences"):
        edges = [0, *(edge for span in srl[layer] for edge in (span["start"], span["end"])), len(text)]
        assert edges == sorted(edges)
    for frame in srl["frames"]:
        sentence, arguments = srl["sentences"][frame["sentence"]], frame["arguments"]
        spans = sorted([frame["predicate"], *arguments], key=lambda span: (span["start"], span["end"]))
        assert sentence["start"] <= spans[0]["start"] <= spans[-1]["end"] <= sentence["end"]
        assert all(left["end"] <= right["start"] for left, right in pairwise(spans))
        for span in spans + [argument["head"] for argument in arguments]:
            assert text[span["start"] : span["end"]] == span["text"]
        core = [argument["role"] for argument in arguments if re.fullmatch(r"ARG\d", argument["role"])]
        assert len(core) == len(set(core))
        assert all(a["start"] <= a["head"]["start"] <= a["head"]["end"] <= a["end"] for a in arguments)
        assert all(0 <= scored["score"] <= 1 for scored in (frame, *arguments))


def test_the_bounds_checks_are_on():
    with pytest.raises(IndexError):
        decode(np.zeros((1, 2), np.float32), np.array([0, 1]), np.zeros((3, 1), np.float32), np.inf)


@seeded
@given(rows=st.lists(texts, max_size=4))
@example(rows=["a" * 3000, "go and " * 3000, "." * 3000, "😀" * 500, "是" * 3000, "a-" * 3000, "he said " * 500])
def test_any_text_gets_well_formed_frames_whatever_its_neighbours(labeler, rows):
    values = labeler.label_arrow(pa.array(rows, pa.string()))
    values.validate(full=True)
    for text, srl in zip(rows, values.to_pylist(), strict=True):
        assert_well_formed(srl, text)
        assert srl == labeler.label(text)


@seeded
@given(text=texts)
def test_no_letter_or_digit_is_left_out_of_the_tokens(labeler, text):
    srl = labeler.label(text)
    if not srl["error"]:
        inside = "".join(text[token["start"] : token["end"]] for token in srl["tokens"])
        assert re.findall(r"[a-z0-9一-龥]", inside) == re.findall(r"[a-z0-9一-龥]", text)


@seeded
@given(tokens=st.lists(st.sampled_from([*FRAGMENTS, ""]), max_size=20))
@example(tokens=["go", ","] * 250)
def test_any_token_can_be_given_as_a_predicate(labeler, tokens):
    srl = labeler.label_tokens(tokens, predicates=range(len(tokens)))
    assert_well_formed(srl, " ".join(tokens))
    assert srl["error"] or len(srl["frames"]) == len(tokens)


@seeded
@given(rows=st.lists(st.binary(max_size=8), max_size=5))
def test_any_bytes_are_labelled_or_reported(labeler, rows):
    for row, srl in zip(rows, labeler.label_arrow(pa.array(rows, pa.binary())).to_pylist(), strict=True):
        if row.decode(errors="ignore").encode() == row:
            assert_well_formed(srl, row.decode())
        else:
            assert srl["error"]["code"] == "invalid_utf8"
