"""What a run has to do: the difference between the input's files and the output's manifests."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from posixpath import dirname

from srl_spark.errors import SrlError
from srl_spark.job_settings import JobSettings
from srl_spark.spark.listing import InputFile
from srl_spark.spark.records import Labelled, Manifest, Recipe, State

FindCopied = Callable[[set[str], list[InputFile]], set[str]]
"""Those of some vanished files whose rows are all in the given input files."""


@dataclass
class Step:
    """One commit. The rows of `replaces` are carried over, but for those of `label` and `drop`."""

    label: list[InputFile]
    replaces: Manifest | None = None
    drop: list[str] = field(default_factory=list)


@dataclass
class Plan:
    steps: list[Step]
    missing: list[str]
    """The vanished files whose rows stay."""
    state: State


def make_plan(
    files: dict[str, InputFile],
    batches: list[Manifest],
    state: State,
    recipe: Recipe,
    settings: JobSettings,
    find_copied: FindCopied,
) -> Plan:
    if batches:
        _refuse_changed_settings(state, recipe, settings.relabel)
    _refuse_duplicates(batches)
    recorded = {source: entry for batch in batches for source, entry in batch.inputs.items()}
    new = [file for source, file in files.items() if source not in recorded]
    gone = recorded.keys() - files.keys()
    kept = gone.intersection(state.kept)
    dropped = gone.intersection(state.dropped)
    undecided = {source: recorded[source] for source in gone - kept - dropped}
    overwritten = _overwritten_folders(files, recorded)
    suspects = _maybe_rewritten(undecided, new) | {source for source in undecided if dirname(source) in overwritten}
    unsure = {source: entry for source, entry in undecided.items() if source not in suspects}
    if settings.on_missing != "keep" and (heirs := _possible_heirs(unsure, files, recorded, set(state.compared))):
        folders_with_heirs = {dirname(file.source) for file in heirs}
        suspects |= find_copied({source for source in unsure if dirname(source) in folders_with_heirs}, heirs)
    if suspects and settings.on_missing == "stop":
        folders = sorted({str(PurePosixPath(source).parent) for source in suspects})
        raise SrlError(
            f"Input folder {abridge([repr(folder) for folder in folders])} lost {abridge(sorted(suspects))} and has "
            "new or rewritten files, which may hold the same rows. Pass --on-missing drop if so (it was "
            "overwritten, compacted or renamed), or --on-missing keep if they hold other rows."
        )
    (dropped if settings.on_missing == "drop" else kept).update(suspects)

    # Replacements come first, so that a reader never sees a dropped file's rows beside their new copies.
    steps = []
    for batch in batches:
        again = [
            files[source]
            for source, entry in batch.inputs.items()
            if source in files
            and (has_changed(files[source], entry) or (settings.relabel and batch.recipes[entry.recipe] != recipe))
        ]
        drop = sorted(dropped.intersection(batch.inputs))
        if again or drop:
            steps.append(Step(again, batch, drop))
    steps.sort(key=lambda step: not step.drop)
    steps += map(Step, _bounded(new, settings))
    decided = State(
        settings=recipe.settings, kept=sorted(kept), dropped=sorted(dropped), compared=sorted(unsure.keys() - suspects)
    )
    return Plan(steps, sorted(gone - dropped), decided)


def has_changed(file: InputFile, entry: Labelled) -> bool:
    return (file.size, file.modified) != (entry.size, entry.modified)


def abridge(names: list[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _refuse_changed_settings(state: State, recipe: Recipe, relabel: bool) -> None:
    for name, before in state.settings.items():
        now = recipe.settings.get(name, before)
        if now != before and (name == "output_column" or not relabel):
            other = "use a new output folder" if name == "output_column" else "pass --relabel to label everything again"
            raise SrlError(f"The output was written with {name} = {before!r}, not {now!r}. Set it back, or {other}.")


def _refuse_duplicates(batches: list[Manifest]) -> None:
    for source, count in Counter(source for batch in batches for source in batch.inputs).most_common(1):
        if count > 1:
            holders = [batch.id for batch in batches if source in batch.inputs]
            raise SrlError(f"Batches {abridge(holders)} all hold {source}. Remove the one that was copied in.")


def _overwritten_folders(files: dict[str, InputFile], recorded: dict[str, Labelled]) -> set[str]:
    """Those in which no file is as it was. Writers that number their parts use the old names again."""
    same = (source for source, file in files.items() if source in recorded and not has_changed(file, recorded[source]))
    return set(map(dirname, files)) - set(map(dirname, same))


def _maybe_rewritten(gone: dict[str, Labelled], new: list[InputFile]) -> set[str]:
    """The vanished files with a new file beside, above or below them, or with a new twin anywhere."""
    paths = [PurePosixPath(file.source) for file in new] if gone else []
    beside = {path.parent for path in paths}
    above = {folder for path in paths for folder in path.parents}
    twins = {(path.name, file.size, file.modified) for path, file in zip(paths, new, strict=False)}
    return {
        source
        for source, entry in gone.items()
        if (path := PurePosixPath(source)).parent in above
        or not beside.isdisjoint(path.parents)
        or (path.name, entry.size, entry.modified) in twins
    }


def _possible_heirs(
    gone: dict[str, Labelled], files: dict[str, InputFile], recorded: dict[str, Labelled], compared: set[str]
) -> list[InputFile]:
    """The known files beside a vanished one that have changed, or that are younger and not yet compared with it."""
    oldest: dict[str, float] = defaultdict(lambda: math.inf)
    for source, entry in gone.items():
        oldest[dirname(source)] = min(oldest[dirname(source)], math.inf if source in compared else entry.modified)
    return [
        file
        for source, file in files.items()
        if dirname(source) in oldest
        and source in recorded
        and (file.modified > oldest[dirname(source)] or has_changed(file, recorded[source]))
    ]


def _bounded(files: Iterable[InputFile], settings: JobSettings) -> Iterator[list[InputFile]]:
    batch: list[InputFile] = []
    size = 0
    for file in files:
        if batch and (size + file.size > settings.batch_mb * 1e6 or len(batch) == settings.batch_files):
            yield batch
            batch, size = [], 0
        batch.append(file)
        size += file.size
    if batch:
        yield batch
