import textwrap

import pytest

import srl_spark


@pytest.fixture(scope="module")
def labeler():
    return srl_spark.load("en", tokens=True)


def pieces(labeler, text, layer):
    return [text[span["start"] : span["end"]] for span in labeler.label(text)[layer]]


@pytest.mark.parametrize(
    "expected",
    [
        "I| |ca|n't|,| |and| |she| |wo|n’t|.",
        "Jo| |can|not| |swim",
        "We|'re| |at| |Pat|’s|,| |the| |twins|'| |home",
        "O'Neil| |said| |“|no|”|.",
        "a| |well|-|known| |e-mail| |co-op",
        "See| |(|https://example.org/a?b=1&c=2|)|.",
        "Write| |to| |ann.lee+x@example.org|,| |please",
        "Dr.| |Lee| |of| |Acme| |Inc.| |left| |the| |U.S.| |at| |9| |a.m.",
        "It| |costs| |$|1,200.50|,| |or| |15|%|,| |at| |10:30|pm",
        "AT&T| |and|/|or| |me|...| |really|?!| |:-)",
        "Call| |555-123-4567| |about| |1990|-|1995",
        "I| |do|nt| |know|--|😀| |ok",
        "Open| |notes.txt| |now",
    ],
)
def test_tokens(labeler, expected):
    assert pieces(labeler, expected.replace("|", ""), "tokens") == [t for t in expected.split("|") if t != " "]


@pytest.mark.parametrize(
    "expected",
    [
        "Ann left. |Bo stayed! |Did he? |yes.",
        "Mr. Lee met J. R. Smith at Acme Inc. on Jan. 5.",
        "She lives in the U.S. |He does not.",
        'He said "Stop." |She went on.',
        '"Why?" she asked.',
        "Wait... it works... |Good.",
        "No stop here\n\n|nor here",
        "Windows line\r\nends wrap too\r\n\r\n|and part paragraphs",
        "Big Sale\n|Prices fall on every item in the shop this week.",
        "The board of the company has hired\nMary Smith as its new chief executive.",
        "Steps:\n|1. open the box\n|2. take it out",
        "We need\n|- milk\n|- eggs",
    ],
)
def test_sentences(labeler, expected):
    assert pieces(labeler, expected.replace("|", ""), "sentences") == [s.strip() for s in expected.split("|")]


@pytest.mark.parametrize("width", range(30, 90, 7))
def test_hard_wrapping_changes_no_sentence(labeler, width):
    text = (
        "On Monday Ann Lee told The Daily Planet that I would sell Acme Holdings to Bo Chen in 2021. "
        "Later Bo Chen paid Ann Lee 40 dollars in New York City, and Kim Park saw It Follows with Tom."
    )
    assert labeler.label(textwrap.fill(text, width))["sentences"] == labeler.label(text)["sentences"]


def test_an_overlong_sentence_is_split_at_its_best_boundary(labeler):
    text = "red and " * 50 + "blue; " + "green, " * 20 + "pink and " * 50 + "grey"
    first, second = pieces(labeler, text, "sentences")
    assert first.endswith("blue;")
    assert second.endswith("grey")


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("She went home", "go"),
        ("They stopped it", "stop"),
        ("He studies law", "study"),
        ("The mice ran", "mouse"),
        ("Kim glorbified it", "glorbify"),
        ("Kim flumbinated it", "flumbinate"),
        ("Then Müller left", "Müller"),
    ],
)
def test_lemmas(labeler, text, lemma):
    assert labeler.label(text)["tokens"][1]["lemma"] == lemma
