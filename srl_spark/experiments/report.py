"""From experiments' configs to their reports, one chart, and the tables of a page."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from srl_spark.errors import SrlError
from srl_spark.experiments.aziz import Aziz
from srl_spark.experiments.chart import draw_chart
from srl_spark.experiments.claims import claims_table, measure_claims
from srl_spark.experiments.config import Experiment, read_experiment
from srl_spark.experiments.tables import Table, fill_page
from srl_spark.experiments.trials import run_experiment
from srl_spark.experiments.yang import Yang
from srl_spark.runner import Runner
from srl_spark.settings import CHECKOUT, read_toml

FOLDER = CHECKOUT / "conf" / "experiments"
CHART = "gains.png"


def read_experiments(paths: Sequence[Path]) -> list[tuple[Experiment, Aziz | Yang]]:
    """Each experiment with its paper. All are checked before any runs."""
    return [(experiment, _read_paper(experiment)) for experiment in map(read_experiment, paths)]


def _read_paper(experiment: Experiment) -> Aziz | Yang:
    name = experiment.design.paper
    paper = (Aziz if name == "aziz" else Yang).of(read_toml(FOLDER / "papers" / f"{name}.toml"))
    if absent := [variant for variant in paper.variants if variant not in experiment.design.variants]:
        raise SrlError(f"{experiment.path} lacks the variant {absent[0]!r}, which the paper's tables need. Add it.")
    return paper


def report_experiments(
    experiments: Sequence[tuple[Experiment, Aziz | Yang]], output: Path, page: Path | None, run: Runner
) -> None:
    """Write `output/NAME.md` for each experiment, and the chart. `page` gets new tables, and the chart beside it."""
    tables: dict[str, Table] = {}
    panels = []
    for experiment, paper in experiments:
        results = run_experiment(experiment, output / "trials", run)
        claims = measure_claims(results, paper.f1)
        own = paper.tables(results) | {"gains": claims_table(experiment.design, claims)}
        report = "\n".join([f"# {experiment.design.title}\n", *(table.to_markdown() for table in own.values())])
        (output / f"{experiment.name}.md").write_text(report, encoding="utf-8")
        print(report)
        tables |= {f"{experiment.name}/{name}": table for name, table in own.items()}
        panels.append((experiment.design, claims))
    draw_chart(panels, output / CHART)
    if page:
        page.write_text(fill_page(page.read_text(encoding="utf-8"), tables), encoding="utf-8")
        shutil.copyfile(output / CHART, page.with_suffix(".png"))
