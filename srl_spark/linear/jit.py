"""How this package compiles its loops, and where it keeps the machine code."""

import functools
import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

ZERO = cast(int, np.int64(0))
"""To start a variable that is passed on: with a literal 0, numba would compile the callee twice."""

_PACKAGE = Path(__file__).parent.parent


def _private_folder() -> Path:
    """The first folder that this user alone owns and can write: an executor may have no home."""
    name = f"srl-spark-{os.getuid()}"
    for parent in (numba.config.CACHE_DIR, Path("~/.cache").expanduser(), tempfile.gettempdir()):
        with suppress(OSError):
            if parent:
                folder = Path(parent, name)
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                if folder.lstat().st_uid == os.getuid() and os.access(folder, os.W_OK):
                    return folder
    return Path(tempfile.mkdtemp(prefix=name))


def _cache_folder() -> Path:
    """numba notices neither a change in another file nor the bounds-check switch, so both are in the name."""
    sources = hashlib.sha256(f"{numba.config.BOUNDSCHECK}".encode())
    for folder in ("linear", "text", "syntax", "lang", "roles"):
        for path in sorted((_PACKAGE / folder).rglob("*.py")):
            sources.update(path.read_bytes())
    return _private_folder() / sources.hexdigest()[:16]


_CACHE = str(_cache_folder())


def _compile(function: Function, **options: bool) -> Function:
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _CACHE
    try:
        # Callers allocate every array, so there are no reference counts to keep in the loops.
        jit = numba.njit(_nrt=False, fastmath=True, error_model="numpy", no_cfunc_wrapper=True, **options)
        return cast(Function, jit(function))
    finally:
        numba.config.CACHE_DIR = theirs


def compiled(function: Function) -> Function:
    """A loop that Python calls. It cannot allocate arrays."""
    return _compile(function, cache=True, nogil=True)


def helper(function: Function) -> Function:
    """A function for compiled code alone: calling it from Python would crash. It compiles in half the time."""
    return _compile(function, no_cpython_wrapper=True)


def before_compiling(notify: Callable[[], None]) -> AbstractContextManager[object]:
    """Call `notify` once, if the block has to compile anything that is not in the cache."""
    once = functools.cache(notify)

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            once()

        on_end = on_start

    return cast(AbstractContextManager[object], event.install_listener("numba:compile", Listener()))


def inline(function: Function) -> Function:
    """A `helper` so small that a call would cost more than its work."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True)
