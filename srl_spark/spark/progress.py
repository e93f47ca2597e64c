"""Progress: a bar on a terminal, plain log lines anywhere else."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

LOG_EVERY_SECONDS = 30
log = logging.getLogger(__name__)

Report = Callable[[float, str], None]


@contextmanager
def progress(description: str) -> Iterator[Report]:
    """Yield `report(share_done, note)`."""
    started = logged = time.monotonic()
    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TextColumn("{task.fields[note]}")
    bar = Progress(*columns, console=Console(stderr=True), disable=not sys.stderr.isatty())
    task = bar.add_task(description, total=1, note="")

    def report(share: float, note: str) -> None:
        nonlocal logged
        now = time.monotonic()
        if 0 < share < 1:
            note += f", {timedelta(seconds=round((now - started) * (1 - share) / share))} left"
        bar.update(task, completed=share, note=note)
        if bar.disable and now - logged >= LOG_EVERY_SECONDS:
            log.info("%s: %.0f%%, %s", description, 100 * share, note)
            logged = now

    if bar.disable:
        log.info("%s", description)
        yield report
    else:
        with bar:
            yield report


@contextmanager
def every(seconds: float, action: Callable[[], None]) -> Iterator[None]:
    """Repeat `action` in the background while the block runs."""
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(seconds):
            action()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
