from dataclasses import replace

import pytest

from srl_spark.corpora.prose import read_prose
from srl_spark.corpora.sentence import Frame, Sentence, Span
from srl_spark.corpora.standoff import FOLDER, read_entries
from srl_spark.evaluation.agreement import agreement
from srl_spark.evaluation.bootstrap import paired_bootstrap
from srl_spark.evaluation.calibration import calibrate
from srl_spark.evaluation.counts import Counts, Share
from srl_spark.evaluation.scorer import Match, Scores, join_pieces, score_frames


def frame(roles: str, roleset: str | None = None) -> Frame:
    """One word a role, with `.` for a word that has none."""
    labels = roles.split()
    spans = (Span(label, i, i + 1) for i, label in enumerate(labels) if label not in ("V", "."))
    return Frame(labels.index("V"), roleset, tuple(spans))


def score(gold: str, *predicted: str, all_roles: bool = True) -> Scores:
    sentence = Sentence(gold.split(), frames=[frame(gold)], all_roles=all_roles)
    return score_frames([sentence], [[frame(roles) for roles in predicted]])


@pytest.mark.parametrize(
    ("gold", "predicted", "expected"),
    [
        ("ARG1 ARG0 V C-ARG1", "ARG1 ARG0 V C-ARG1", Counts(2, 0, 0)),
        ("ARG1 ARG0 V C-ARG1", "ARG1 ARG0 V .", Counts(1, 1, 1)),
        ("ARG1 ARG0 V C-ARG1", "ARG1 ARG0 V ARG1", Counts(1, 2, 1)),
        ("V ARG1", "V C-ARG1", Counts(1, 0, 0)),
        ("ARG0 R-ARG0 V", "ARG0 ARG0 V", Counts(1, 1, 1)),
        ("ARGM-TMP ARGM-TMP V C-ARGM-TMP", "ARGM-TMP . V .", Counts(1, 0, 1)),
    ],
)
def test_the_rules_of_conll2005(gold: str, predicted: str, expected: Counts) -> None:
    assert score(gold, predicted).overall == expected


def test_a_particle_counts_only_for_the_verb() -> None:
    scores = score("ARG0 V C-V", "ARG0 V .")
    assert (scores.overall, scores.overall_with_verbs, scores.perfect) == (Counts(1), Counts(1, 1, 1), Share(1, 1))


def test_a_spurious_predicate_is_ignored_and_a_missed_one_is_not() -> None:
    assert score("ARG0 V ARG1", "V ARG1 .").overall == Counts(0, 0, 2)


def test_adjuncts_do_not_count_where_gold_has_only_core_roles() -> None:
    assert score("ARG0 . V", "ARG0 ARGM-TMP V", all_roles=False).overall == Counts(1)


def test_roles_outcomes_and_confusions() -> None:
    scores = score("ARG0 V ARG1 ARG2 . .", "ARG0 V ARG2 . ARGM-LOC ARGM-TMP")
    assert scores.outcomes == {"false": 2, "right": 1, "error": 1, "miss": 1}
    assert scores.confusions == [("ARG1", "ARG2", 1)]
    assert scores.roles["ARG2"] == Counts(0, 1, 1)
    assert (scores.overall.precision, scores.overall.f1) == (25, pytest.approx(200 / 7))
    assert (scores + scores).overall == Counts(2, 6, 4)


def test_rolesets_are_scored_where_gold_has_one() -> None:
    gold = [Sentence(["go"], frames=[frame("V", roleset)]) for roleset in ("go.01", "go.02", None)]
    assert score_frames(gold, [[frame("V", "go.01")]] * 3).rolesets == Share(1, 2)


def test_calibration_error_and_minimum_scores() -> None:
    spans = frame("V ARG0 ARG1 ARG2 ARG3").arguments
    predicted = join_pieces((0, 1), None, spans, [0.9, 0.9, 0.25, 0.25])
    error, by_min_score = calibrate([Match(join_pieces((0, 1), None, spans[:3]), predicted)])
    assert error == pytest.approx((2 * 0.1 + 2 * 0.25) / 4)
    assert (by_min_score[0.25], by_min_score[0.9]) == (Counts(3, 1, 0), Counts(2, 0, 1))


def test_the_bootstrap_tells_a_steady_gain_from_chance() -> None:
    baseline = [Counts(1, 1, 1), Counts(2)] * 50
    assert paired_bootstrap(baseline, baseline) == (0, 0, 0)
    steady = paired_bootstrap([replace(counts, excess=0) for counts in baseline], baseline)
    assert 0 < steady.low < steady.f1 < steady.high
    chance = paired_bootstrap(baseline[::-1], baseline)
    assert chance.low < chance.f1 == 0 < chance.high


def test_the_chinese_corpus_is_as_its_readme_says() -> None:
    readme = (FOLDER / "README.md").read_text(encoding="utf-8")
    for measure, value in agreement().items():
        assert f"| {measure} | {value:.1f} |" in readme
    splits = {path.name: list(read_entries(path)) for path in FOLDER.glob("*.tsv") if "prose" not in path.name}
    for name, entries in splits.items():
        assert f"| `{name}` | {len(entries):,} | {sum(len(entry.frames) for entry in entries):,} |" in readme
    ids = [entry.id for name, entries in splits.items() if name != "second.tsv" for entry in entries]
    assert len(ids) == len(set(ids))
    texts = []
    for path in FOLDER.glob("prose-*.tsv"):
        prose = list(read_prose(path))
        assert f"| `{path.name}` | {len(prose):,} | {sum(len(sentence.frames) for sentence in prose):,} |" in readme
        texts += [sentence.text for sentence in prose]
    assert len(texts) == len(set(texts)) > 0
