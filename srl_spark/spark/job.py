"""The annotate job: list, plan, then build and commit batch by batch."""

import logging
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from py4j.protocol import Py4JError
from pyspark.sql import SparkSession

from srl_spark.errors import SrlError
from srl_spark.job_settings import JobSettings
from srl_spark.labeler import Kit
from srl_spark.spark.building import Builder
from srl_spark.spark.copies import copied_sources
from srl_spark.spark.labelling import Counts
from srl_spark.spark.listing import list_inputs, same_source
from srl_spark.spark.output import Output
from srl_spark.spark.plan import Plan, Step, abridge, has_changed, make_plan
from srl_spark.spark.progress import progress
from srl_spark.spark.records import Manifest, Summary, Totals, new_id
from srl_spark.spark.storage import JVM_ERRORS, Storage, root_cause

FILES_LEFT = 3
log = logging.getLogger(__name__)

# Values depend on these.
_REQUIRED = {
    "spark.sql.caseSensitive": "false",
    "spark.sql.csv.parser.columnPruning.enabled": "false",
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.legacy.javaCharsets": "true",
    "spark.sql.legacy.parquet.nanosAsLong": "true",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.parquet.reader.respectUnknownTypeAnnotation.enabled": "true",
    "spark.sql.timeType.enabled": "true",
}
# Only speed, size and memory depend on these, and each yields to --conf.
_TUNED = {
    # Dictionary look-ups would be half of the JVM's work, and Zstandard finds the same repeats.
    "parquet.enable.dictionary": "false",
    "parquet.compression.codec.zstd.level": "1",
    "spark.sql.parquet.compression.codec": "zstd",
    "parquet.memory.pool.ratio": "0.3",  # of the heap, for all the writers of a many-cored machine together
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.execution.arrow.maxBytesPerBatch": "4m",
    "spark.sql.parquet.columnarReaderBatchSize": "128",
    "spark.sql.shuffle.partitions": "4",
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "16",
}


class TooManyErrors(SrlError):
    exit_code = 5


def run_job(spark: SparkSession, settings: JobSettings, kit: Kit) -> Summary:
    """Every failure is an `SrlError`. The batches committed before it stay."""
    try:
        return _Run(_configured(spark), settings, kit).run()
    except JVM_ERRORS as error:
        raise SrlError(
            f"Spark failed: {root_cause(error)}. Run again to go on; "
            "spark-submit --conf spark.log.level=WARN shows Spark's log."
        ) from None
    except (Py4JError, ConnectionError):
        raise SrlError("Spark's JVM has gone: it was killed, or ran out of memory. Run again to go on.") from None


def _configured(spark: SparkSession) -> SparkSession:
    """A session of the job's own, which leaves the caller's settings alone."""
    session, given = spark.newSession(), spark.sparkContext.getConf()
    for key, value in ({key: given.get(key, value) for key, value in _TUNED.items()} | _REQUIRED).items():
        session.conf.set(key, value)
    return session


class _Run:
    def __init__(self, spark: SparkSession, settings: JobSettings, kit: Kit) -> None:
        self._started = time.monotonic()
        self._spark, self._settings, self._kit = spark, settings, kit
        self._output = Output(spark, settings.output)
        self._summary = Summary(run=new_id())
        self._counts: Counts = Counter()
        self._files = list_inputs(spark, settings)

    def run(self) -> Summary:
        if self._settings.dry_run:
            self._list_work()
            return self._summary
        with self._output.lease(self._summary.run, self._settings.lease_seconds) as check_lease:
            try:
                self._output.recover()
                self._work(self._output.batches(repair=True), check_lease)
            except BaseException as error:
                self._summary.exit_code = getattr(error, "exit_code", 1)
                self._summary.failure = str(error) if isinstance(error, SrlError) else type(error).__name__
                with suppress(Py4JError, ConnectionError):
                    self._save_summary()
                raise
            self._save_summary()
        _log_summary(self._summary)
        return self._summary

    def _plan(self, batches: list[Manifest]) -> tuple[Builder, Plan]:
        builder = Builder(self._spark, self._settings, self._kit, self._output, batches)
        find_copied = partial(copied_sources, self._spark, self._settings, self._output, batches)
        plan = make_plan(self._files, batches, self._output.state(), builder.recipe, self._settings, find_copied)
        for step in plan.steps:
            self._refuse_impostors(step)
        return builder, plan

    def _refuse_impostors(self, step: Step) -> None:
        """A namesake under another root is no new version of a file that still exists, and must not replace it."""
        for file in step.label:
            entry = step.replaces and step.replaces.inputs[file.source]
            if entry and entry.root != file.root and has_changed(file, entry):
                before = f"{entry.root}/{file.source}"
                try:
                    storage = Storage(self._spark, before)
                    is_other = storage.exists(before) and storage.resolve(before) != storage.resolve(file.path)
                except (SrlError, *JVM_ERRORS):
                    return  # the corpus has moved off a store that is no more
                if is_other:
                    raise same_source(before, file)

    def _list_work(self) -> None:
        if intents := self._output.intents():
            print(f"finish the commit of batch {intents[0].batch.id}; its files may show as new below")
        _, plan = self._plan(self._output.batches(repair=False))
        for step in plan.steps:
            for file in step.label:
                entry = step.replaces and step.replaces.inputs[file.source]
                print("new" if not entry else "changed" if has_changed(file, entry) else "outdated", file.source)
            for source in step.drop:
                print("drop", source)
        for source in plan.missing:
            print("missing", source)
        print(_describe(plan))

    def _work(self, batches: list[Manifest], check_lease: Callable[[], None]) -> None:
        summary = self._summary
        builder, plan = self._plan(batches)
        summary.files_missing = plan.missing
        live = {batch.id: batch for batch in batches}
        columns = builder.reader.columns.names
        total, done = sum(map(_weight, plan.steps)), 0

        with progress(_describe(plan)) as report:
            for step in plan.steps:

                def watch(share: float, words: int, done: int = done, weight: int = _weight(step)) -> None:
                    words += self._counts["words"]
                    note = f"{words:,} words, {self._rate(words):,} words/s" if words else "first tasks running"
                    report((done + share * weight) / total, note)

                built = builder.build(step, watch)
                summary.files_left = builder.reader.faults
                if built:
                    batch, counts = built
                    self._refuse_error_rate(self._counts + counts)
                    check_lease()
                    self._output.save_state(plan.state)
                    self._output.commit(batch, step.replaces.id if step.replaces else None, check_lease)
                    live.pop(step.replaces.id if step.replaces else "", None)
                    live[batch.id] = batch
                    self._record(step, batch, counts)
                watch(1, 0)
                done += _weight(step)

        if not live and summary.files_left and builder.reader.misfits.issuperset(summary.files_left):
            # Nothing has ever fitted, so the command is at fault and not one file.
            raise SrlError(": ".join(min(summary.files_left.items())))
        if not plan.steps:
            self._output.save_state(plan.state)
        if columns:
            summary.new_columns = builder.reader.kept(builder.reader.columns.names[len(columns) :])
        recipes = [batch.recipes[entry.recipe] for batch in live.values() for entry in batch.inputs.values()]
        summary.files_outdated = sum(recipe != builder.recipe for recipe in recipes)
        summary.files_by_models = Counter("+".join(recipe.models.values()) for recipe in recipes)
        summary.exit_code = FILES_LEFT if summary.files_left else 0

    def _refuse_error_rate(self, counts: Counts) -> None:
        if counts["error:internal"] > self._settings.max_error_rate * counts["rows"]:
            raise TooManyErrors(
                f"{counts['error:internal']:,} of {counts['rows']:,} rows failed with an internal error, so nothing "
                "further is committed. Report it, or raise --max-error-rate to keep such rows without labels."
            )

    def _record(self, step: Step, batch: Manifest, counts: Counts) -> None:
        self._counts += counts
        self._summary.batches.append(batch.id)
        self._summary.files += sum(file.source not in self._summary.files_left for file in step.label)
        self._summary.files_dropped += step.drop
        log.info("Committed batch %s: %s rows labelled", batch.id, f"{counts['rows']:,}")

    def _rate(self, words: int) -> int:
        return round(words / (time.monotonic() - self._started))

    def _save_summary(self) -> None:
        timing = {"seconds": round(time.monotonic() - self._started, 1)}
        timing["words_per_second"] = self._rate(self._counts["words"])
        self._summary = self._summary.model_copy(update=dict(Totals.of(self._counts)) | timing)
        self._output.save_summary(self._summary)


def _weight(step: Step) -> int:
    return 1 + sum(file.size for file in step.label)


def _describe(plan: Plan) -> str:
    files = [file for step in plan.steps for file in step.label]
    if not plan.steps:
        return "Nothing new to label"
    return f"To label: {len(files):,} file(s), {sum(f.size for f in files) / 1e6:,.1f} MB, {len(plan.steps)} batch(es)"


def _log_summary(summary: Summary) -> None:
    def counted(counts: dict[str, int]) -> str:
        return ", ".join(f"{name} {count:,}" for name, count in counts.items()) or "none"

    for source, fault in summary.files_left.items():
        log.error("Left for the next run: %s: %s", source, fault)
    if summary.files_missing:
        log.warning("Gone from the input, rows kept: %s", abridge(summary.files_missing))
    if summary.files_dropped:
        log.warning("Gone from the input, rows dropped: %s", abridge(summary.files_dropped))
    if summary.new_columns:
        log.warning("New columns: %s. Read the output with mergeSchema.", abridge(summary.new_columns, most=50))
    if summary.files_outdated:
        log.warning(
            "%d file(s) were labelled with other models or settings; --relabel updates those still in the input. "
            "Files by models: %s",
            summary.files_outdated,
            counted(summary.files_by_models),
        )
    log.info(
        "%s",
        f"Labelled {summary.files:,} file(s): {summary.rows:,} rows, {summary.words:,} words, {summary.frames:,} "
        f"frames in {summary.seconds} s ({summary.words_per_second:,} words/s). "
        f"Languages: {counted(summary.languages)}. Errors: {counted(summary.errors)}.",
    )
