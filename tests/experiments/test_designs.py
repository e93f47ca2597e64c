import re

import pytest

from srl_spark.errors import SrlError
from srl_spark.experiments.report import FOLDER, read_experiments

PAGE = FOLDER.parents[1] / "docs" / "experiments.md"


def trials(name):
    ((experiment, _),) = read_experiments([FOLDER / f"{name}.toml"])
    return experiment.trials


def test_the_papers_crf_has_only_the_papers_features():
    variants = {variant: trial.config.crf for (_, variant), trial in trials("aziz-ewt").items()}
    assert {crf.units for crf in variants.values()} == {"chunks"}
    assert len({crf.templates for crf in variants.values()}) == 1
    assert not re.search("path|relation|roleset|signature|cluster|supertag|[*]", " ".join(variants["B"].templates))
    groups = [sorted(variants[name].lexical_templates) for name in ("B", "B+10sim", "B+sp", "B+10sim+sp")]
    assert groups == [[], ["similar"], ["preferences"], ["preferences", "similar"]]


def test_a_variant_takes_its_corpora_from_the_upstream_and_changes_from_the_condition():
    own = trials("yang-ewt")
    config = own["gold trees", "Local"].config
    assert (config.language, config.ggm.trees, config.ggm.model) == ("en", "gold", "local")
    assert len({trial.key for trial in own.values()}) == len(own)


def test_the_page_has_a_place_for_each_table_of_the_open_experiments():
    english = [f"aziz-ewt/{table}" for table in [*"123456", "gains"]]
    chinese = [f"yang-{name}/{table}" for name in ("ewt", "zh") for table in [*"124", "gains"]]
    assert sorted(re.findall(r"^<!-- table (\S+) -->\n\*\*", PAGE.read_text("utf-8"), re.M)) == english + chinese


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ('comparisons = [["GGM", "Best"]]', "names 'Best'"),
        ('corpora = ["a", "b", "c"]', "Name dev and 1 test"),
        ('paper = "aziz"', "lacks the variant 'B'"),
        ("conditions.none = { share = 0 }", "greater than 0"),
        ("variants.GGM.ggm.prior = 1", "unknown setting 'prior'"),
    ],
)
def test_a_faulty_experiment_is_refused_before_it_runs(tmp_path, change, message):
    for entry in FOLDER.iterdir():
        (folder := tmp_path / "experiments").mkdir(exist_ok=True)
        (folder / entry.name).symlink_to(entry)
    (folder / "faulty.toml").write_text(f'base = "yang-cpb.toml"\n{change}')
    with pytest.raises(SrlError, match=message):
        read_experiments([folder / "faulty.toml"])
