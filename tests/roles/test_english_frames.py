import pytest

import srl_spark


@pytest.fixture(scope="module")
def labeler():
    return srl_spark.load("en")


def frame_of(srl, lemma):
    (frame,) = (frame for frame in srl["frames"] if frame["predicate"]["lemma"] == lemma)
    return frame


def roles(frame):
    return {argument["role"]: argument["text"] for argument in frame["arguments"]}


@pytest.mark.parametrize(
    ("text", "lemma", "roleset", "expected"),
    [
        ("Ann sold the car to Bo.", "sell", "sell.01", {"ARG0": "Ann", "ARG1": "the car", "ARG2": "to Bo"}),
        ("The soup is cold.", "be", "be.01", {"ARG1": "The soup", "ARG2": "cold"}),
        ("Mia has two bikes.", "have", "have.03", {"ARG0": "Mia", "ARG1": "two bikes"}),
        ("Jo cannot swim.", "swim", "swim.", {"ARG0": "Jo", "ARGM-MOD": "can", "ARGM-NEG": "not"}),
        ("Tom turned the radio off.", "turn", "turn_off.", {"ARG0": "Tom", "ARG1": "the radio", "C-V": "off"}),
        ("Tom turned off the radio.", "turn", "turn_off.", {"ARG0": "Tom", "ARG1": "the radio", "C-V": "off"}),
        ("I fed the dog that barked.", "bark", "bark.", {"ARG0": "the dog", "R-ARG0": "that"}),
        ("The thief was arrested.", "arrest", "arrest.", {"ARG1": "The thief"}),
        ("Kim defenestrated it.", "defenestrate", "", {"ARG0": "Kim", "ARG1": "it"}),
        ("She wants to buy a house.", "buy", "buy.01", {"ARG0": "She", "ARG1": "a house"}),
        ("Who did Acme acquire?", "acquire", "acquire.01", {"ARG1": "Who", "ARG0": "Acme"}),
        ("What does the fund own?", "own", "own.01", {"ARG1": "What", "ARG0": "the fund"}),
        ("We met and talked.", "talk", "talk.01", {"ARG0": "We"}),
    ],
)
def test_frames(labeler, text, lemma, roleset, expected):
    frame = frame_of(labeler.label(text), lemma)
    assert roles(frame) == expected
    assert (frame["roleset"] or "").startswith(roleset)


def test_offsets_count_the_original_spaces(labeler):
    (frame,) = labeler.label("Ann   sold  it")["frames"]
    spans = [(span["start"], span["end"]) for span in (frame["predicate"], *frame["arguments"])]
    assert spans == [(6, 10), (0, 3), (12, 14)]


def test_a_head_is_the_content_word(labeler):
    frame = frame_of(labeler.label("Ann sold the old cars to Bo."), "sell")
    assert [argument["head"]["lemma"] for argument in frame["arguments"]] == ["Ann", "car", "Bo"]


def test_an_unseen_verb_has_no_roleset(labeler):
    assert frame_of(labeler.label("Kim flumbinated it."), "flumbinate")["roleset"] is None


TEXT = "The board has made a decision, and Ann is happy with it."


def lemmas(**settings):
    return [frame["predicate"]["lemma"] for frame in srl_spark.load("en", **settings).label(TEXT)["frames"]]


def test_predicate_types_and_auxiliaries_can_be_left_out():
    assert lemmas() == ["have", "make", "decision", "be", "happy"]
    assert lemmas(auxiliaries=False, predicate_types=["verb"]) == ["make", "be"]
    assert lemmas(predicate_types=["noun", "adjective"]) == ["decision", "happy"]


def test_min_score_drops_exactly_the_weaker_arguments(labeler):
    def scores(srl):
        return sorted(argument["score"] for frame in srl["frames"] for argument in frame["arguments"])

    everything = scores(labeler.label(TEXT))
    threshold = (everything[2] + everything[3]) / 2
    assert scores(srl_spark.load("en", min_score=threshold).label(TEXT)) == everything[3:]
