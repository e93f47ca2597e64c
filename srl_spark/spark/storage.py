"""Hadoop's FileSystem, through which all the job's files are reached. Paths are qualified strings."""

import os
from typing import Any, NamedTuple

from py4j.protocol import Py4JJavaError
from pyspark.errors.exceptions.captured import CapturedException
from pyspark.sql import DataFrameReader, SparkSession

from srl_spark.errors import SrlError

JVM_ERRORS = (Py4JJavaError, CapturedException)


class Entry(NamedTuple):
    path: str
    is_folder: bool
    size: int
    modified: int

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


def causes(error: Exception) -> list[Any]:
    """The Java exceptions behind one of `JVM_ERRORS`, the outermost first."""
    chain = []
    cause = error.java_exception if isinstance(error, Py4JJavaError) else getattr(error, "_origin", None)
    while cause is not None:
        chain.append(cause)
        cause = cause.getCause()
    return chain


def root_cause(error: Exception) -> str:
    """One line. Of a Python worker's traceback, that is the last."""
    chain = causes(error)
    while len(chain) > 1 and chain[-2].getClass() == chain[-1].getClass():  # the wrapper names the file or program
        chain.pop()
    lines = (chain[-1].toString() if chain else str(error)).strip().splitlines() or [type(error).__name__]
    return str(lines[-1] if "PythonException" in lines[0] else lines[0])[:500].rstrip(".")


def literal_reader(spark: SparkSession) -> DataFrameReader:
    """A reader that takes no path for a glob, and guesses no partition columns."""
    return spark.read.options(__globPaths__="false", recursiveFileLookup="true")


class Storage:
    """The file system that holds `path`."""

    def __init__(self, spark: SparkSession, path: str) -> None:
        jvm: Any = spark._jvm
        self._path = jvm.org.apache.hadoop.fs.Path
        try:
            self._fs = self._path(path).getFileSystem(spark._jsc.hadoopConfiguration())
        except JVM_ERRORS as error:
            raise SrlError(
                f"Cannot reach {path!r}: {root_cause(error)}. Check the URI, and that Spark has its connector."
            ) from None
        self._local = self._fs.getUri().getScheme() == "file"
        if self._local:  # without the .crc twin of each file, which a crash would leave out of step
            self._fs = self._fs.getRawFileSystem()
        self._name_encoding = jvm.System.getProperty("sun.jnu.encoding")  # ASCII under cron, which sets no locale

    def qualify(self, path: str) -> str:
        return str(self._fs.makeQualified(self._path(path)).toString())

    def resolve(self, path: str) -> str:
        """`path` without symbolic links."""
        return os.path.realpath(path.removeprefix("file:")) if self._local else path

    def exists(self, path: str) -> bool:
        return bool(self._fs.exists(self._path(path)))

    def match(self, pattern: str) -> list[Entry]:
        """The entry at that very path, or else those that match it as a glob."""
        path = self._path(pattern)
        found = [self._fs.getFileStatus(path)] if self._fs.exists(path) else self._fs.globStatus(path) or []
        return [_entry(status) for status in found]

    def children(self, folder: str) -> list[Entry]:
        """A missing folder is empty."""
        try:
            return sorted(_entry(status) for status in self._fs.listStatus(self._path(folder)))
        except Py4JJavaError as error:
            if error.java_exception.getClass().getName() == "java.io.FileNotFoundException":
                return []
            raise

    def unlistable(self, folder: str) -> list[Entry]:
        """The local entries that `children` passes over in silence, as Java cannot decode their names."""
        if not self._local:
            return []
        try:
            files = list(os.scandir(os.fsencode(folder.removeprefix("file:"))))
        except FileNotFoundError:
            return []
        return [
            Entry(f"{folder}/{file.name.decode(errors='backslashreplace')}", file.is_dir(), 0, 0)
            for file in files
            if file.name.decode(self._name_encoding, "ignore").encode(self._name_encoding) != file.name
        ]

    def read(self, path: str) -> bytes:
        stream = self._fs.open(self._path(path))
        try:
            return bytes(stream.readAllBytes())
        finally:
            stream.close()

    def write(self, path: str, text: str) -> None:
        stream = self._fs.create(self._path(path), True)
        try:
            stream.write(text.encode())
        finally:
            stream.close()

    def publish(self, path: str, text: str) -> None:
        """Write a new file that is either whole or absent."""
        folder, _, name = path.rpartition("/")
        self.write(f"{folder}/.{name}.tmp", text)
        self.rename(f"{folder}/.{name}.tmp", path)

    def rename(self, source: str, target: str) -> None:
        # Onto an existing folder, Hadoop would nest the source inside it and report success.
        if self.exists(target) or not self._fs.rename(self._path(source), self._path(target)):
            raise SrlError(f"Cannot rename {source} to {target}. Check the permissions, then run again.")

    def make_folder(self, path: str) -> None:
        self._fs.mkdirs(self._path(path))

    def delete(self, path: str) -> None:
        self._fs.delete(self._path(path), True)


def _entry(status: Any) -> Entry:
    return Entry(status.getPath().toString(), status.isDirectory(), status.getLen(), status.getModificationTime())
