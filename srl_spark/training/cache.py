"""Finished work, kept on disk under a digest of all that it depends on, so that a rerun skips it."""

import hashlib
import os
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from srl_spark.corpora.fetch import data_folder

Result = TypeVar("Result")


def digest(*parts: object) -> str:
    """`parts` must have a `repr` that is whole and stable: plain values and containers, not arrays."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def _path(key: str, folder: Path | None) -> Path:
    return (folder or data_folder() / "stages") / f"{key}.pickle"


def is_cached(key: str, folder: Path | None = None) -> bool:
    return _path(key, folder).exists()


def cached(key: str, work: Callable[[], Result], folder: Path | None = None) -> Result:
    path = _path(key, folder)
    if path.exists():
        return cast(Result, pickle.loads(path.read_bytes()))
    result = work()
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(f".{os.getpid()}")
    unfinished.write_bytes(pickle.dumps(result))
    unfinished.replace(path)
    return result
