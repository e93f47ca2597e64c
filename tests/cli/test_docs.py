"""docs/command-line.md says what the code does."""

import re
import tomllib
from pathlib import Path

from srl_spark.cli.label import LabelCommandSettings
from srl_spark.settings import LabelSettings

PAGE = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text(encoding="utf-8")


def example(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_python_example_runs(capsys):
    exec(example("python"), {})
    assert capsys.readouterr().out == "sell.01 {'ARG0': 'Ann', 'ARG1': 'the car'}\n"


def test_the_config_example_is_valid():
    assert LabelCommandSettings.of(tomllib.loads(example("toml"))).predicate_types == ("verb",)


def test_every_labelling_setting_is_listed():
    assert re.findall(r"^\| `(\w+)` \| `--", PAGE, re.MULTILINE) == list(LabelSettings.model_fields)
