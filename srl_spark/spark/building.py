"""One step of a plan, written to the staging folder."""

import math
from collections import Counter
from collections.abc import Callable
from functools import cached_property

from pyspark import Broadcast
from pyspark.sql import SparkSession
from pyspark.sql.types import StructType

from srl_spark.job_settings import JobSettings
from srl_spark.labeler import Kit
from srl_spark.spark.columns import stack
from srl_spark.spark.labelling import AddCounts, Counts, with_labels
from srl_spark.spark.output import Output
from srl_spark.spark.plan import Step
from srl_spark.spark.progress import every
from srl_spark.spark.reading import SOURCE, Group, Reader
from srl_spark.spark.records import Labelled, Manifest, Recipe, Totals, known_columns, new_id
from srl_spark.spark.storage import JVM_ERRORS

# Of compressed input: about three million words, or a quarter of a minute of labelling.
TASK_BYTES = 8_000_000

Watcher = Callable[[float, int], None]
"""Takes the share of a step that is done, and its words so far."""


class Builder:
    def __init__(
        self, spark: SparkSession, settings: JobSettings, kit: Kit, output: Output, batches: list[Manifest]
    ) -> None:
        self.recipe = Recipe(models=kit.model_ids, settings=kit.fingerprint | settings.reading())
        self.reader = Reader(spark, settings, known_columns(batches))
        self._spark = spark
        self._settings = settings
        self._kit = kit
        self._output = output

    @cached_property
    def _shared_kit(self) -> Broadcast[Kit]:
        return self._spark.sparkContext.broadcast(self._kit)

    def build(self, step: Step, watch: Watcher) -> tuple[Manifest, Counts] | None:
        """Stage the step's batch. None where all its files are turned down."""
        groups = self.reader.admit(step.label)
        try:
            return self._stage(step, groups, watch)
        except JVM_ERRORS:
            # Damage behind a sound footer shows in the read, which ends before the labelling starts.
            known_faults = len(self.reader.faults)
            groups = self.reader.admit([file for group in groups for file in group.files], scan=True)
            if len(self.reader.faults) == known_faults:
                raise
            return self._stage(step, groups, watch)

    def _stage(self, step: Step, groups: list[Group], watch: Watcher) -> tuple[Manifest, Counts] | None:
        files = [file for group in groups for file in group.files]
        groups = [group for group in groups if group.schema]
        old = step.replaces
        if not groups and not (old and (files or step.drop)):
            return None
        recipes = [*(old.recipes if old else [])]
        recipes += [] if self.recipe in recipes else [self.recipe]
        recipe = recipes.index(self.recipe)
        fresh = {f.source: Labelled(root=f.root, size=f.size, modified=f.modified, recipe=recipe) for f in files}
        leaving = fresh.keys() | step.drop
        carried = {source: entry for source, entry in old.inputs.items() if source not in leaving} if old else {}

        # Spark counts a task of a job's last stage once, however often it runs; and labelling is in the last stage.
        counts = self._spark.sparkContext.accumulator(Counter[str](), AddCounts())
        cores = self._spark.sparkContext.defaultParallelism
        tasks = cores * max(1, math.ceil(sum(file.size for file in files) / (cores * TASK_BYTES)))
        pieces = []
        if groups:
            # A shuffle of the text costs little beside its labelling, and evens out files, row groups and rows.
            rows = self.reader.read(groups).repartition(tasks)
            keep = [*self.reader.kept(self.reader.columns.names), SOURCE]
            text = self.reader.text_path(rows.schema)
            pieces.append(with_labels(rows, text, keep, self._settings.output_column, self._shared_kit, counts))
        if old and (carried or not groups):
            pieces.append(self._output.rows_of(old, list(carried)))
        df = stack(pieces)

        batch = new_id()
        with every(0.5, lambda: watch(counts.value["tasks"] / tasks, counts.value["words"])):
            df.write.parquet(self._output.staged(batch))
        added = (SOURCE, self._settings.output_column)
        manifest = Manifest(
            id=batch,
            inputs=dict(sorted((carried | fresh).items())),
            recipes=recipes,
            columns=StructType([field for field in df.schema if field.name not in added]).jsonValue(),
            labelled=Totals.of(counts.value),
            parts=self._output.parts(self._output.staged(batch)),
        )
        return manifest, counts.value
