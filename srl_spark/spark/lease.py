"""One run at a time in an output folder, on any host.

A run writes a file of its own into a shared folder and holds the lease if it then finds no other there, which needs
no atomic operation of the store. It rewrites the file while it lives. A contender watches the holder's file: one that
changes belongs to a live run, and one that stays still for its stated time to a dead one. No two clocks are compared.
"""

import logging
import random
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from urllib.parse import quote

from py4j.protocol import Py4JError

from srl_spark.errors import SrlError
from srl_spark.spark.progress import every
from srl_spark.spark.storage import Entry, Storage

RENEWALS = 12
log = logging.getLogger(__name__)


class BusyError(SrlError):
    exit_code = 4


@contextmanager
def hold_lease(storage: Storage, folder: str, run: str, seconds: int) -> Iterator[Callable[[], None]]:
    """Yield a function that raises unless the lease is still held."""
    name = f"{run}@{quote(socket.gethostname())}@{seconds}"
    own = f"{folder}/{name}"

    def claims() -> list[Entry]:
        return [entry for entry in storage.children(folder) if entry.name.count("@") == 2]

    def is_held() -> bool:
        return [entry.name for entry in claims()] == [name]

    def renew() -> None:
        with suppress(Py4JError, ConnectionError):  # a store's hiccup; if it lasts, `check` tells
            if storage.exists(own):
                storage.write(own, "")

    def check() -> None:
        if not is_held():
            raise BusyError(
                f"This run lost its lease in {folder}: another took it for dead. It commits nothing further. "
                "If runs stall for long, raise --lease-seconds."
            )

    while True:
        for other in claims():
            _outwait(storage, folder, other)
        storage.write(own, "")
        if is_held():
            break
        storage.delete(own)  # two runs came at once
        time.sleep(random.random())
    try:
        with every(seconds / RENEWALS, renew):
            yield check
    finally:
        with suppress(Py4JError, ConnectionError):  # with the JVM dead, the lease runs out by itself
            storage.delete(own)


def _outwait(storage: Storage, folder: str, other: Entry) -> None:
    run, host, seconds = other.name.split("@")
    log.info("Run %s on %s holds the output; watching for up to %s s whether it is alive", run, host, seconds)
    deadline = time.monotonic() + int(seconds)
    while current := [entry for entry in storage.children(folder) if entry.path == other.path]:
        if current != [other]:
            raise BusyError(f"Run {run} on {host} is writing to this output. Wait until it ends, or stop it.")
        if time.monotonic() > deadline:
            log.warning("Run %s is dead; taking over", run)
            storage.delete(other.path)
            return
        time.sleep(int(seconds) / RENEWALS / 4)
