"""Fetches the open corpora into the data folder."""

import logging
import os
import shutil
import tarfile
import tempfile
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from pydantic import Field

from srl_spark.errors import SrlError
from srl_spark.settings import CHECKOUT, Settings

logger = logging.getLogger(__name__)


def data_folder() -> Path:
    """Where `make data` puts the corpora, and training its finished stages."""
    return Path(os.environ.get("SRL_SPARK_DATA") or Path.home() / ".cache" / "srl-spark")


def locate(path: Path) -> Path:
    """A relative path lies below the data folder; `nltk:PATH` among NLTK's data; `checkout:PATH` in the project."""
    prefix, _, resource = path.as_posix().partition(":")
    if prefix == "checkout":
        return CHECKOUT / resource
    if prefix != "nltk":
        return data_folder() / path.expanduser()
    if found := next((place for folder in _nltk_folders() if (place := folder / resource).exists()), None):
        return found
    raise SrlError(f"NLTK's data has no {resource}. Run `make data`.")


def _nltk_folders() -> list[Path]:
    try:
        import nltk
    except ImportError:
        raise SrlError("NLTK is not installed. Run `pip install 'srl-spark[train]'`.") from None
    return [Path(folder) for folder in nltk.data.path]


class Repository(Settings):
    name: str = Field(pattern=r"^[\w-]+/\w[\w.-]*$", description="OWNER/REPO on GitHub.")
    commit: str = Field(pattern=r"^[0-9a-f]{40}$")
    keep: tuple[str, ...] = Field(description="The files and folders to unpack.")


class Corpora(Settings):
    repositories: tuple[Repository, ...] = ()
    nltk: tuple[str, ...] = ()


def fetch(corpora: Corpora, mirror: Path | None = None) -> None:
    """Fetch what is missing. `mirror` is a folder of `REPO-COMMIT.tar.gz` files to use in place of GitHub."""
    for repository in corpora.repositories:
        _fetch_repository(repository, mirror)
    for name in corpora.nltk:
        _fetch_nltk(name)


def _fetch_repository(repository: Repository, mirror: Path | None) -> None:
    target = data_folder() / repository.name.partition("/")[2]
    if target.exists():
        logger.info("%s is present", target)
        return
    url = f"https://github.com/{repository.name}/archive/{repository.commit}.tar.gz"
    if mirror:
        url = (mirror / f"{target.name}-{repository.commit}.tar.gz").resolve().as_uri()
    logger.info("Fetching %s", url)
    try:
        data_folder().mkdir(parents=True, exist_ok=True)
        # The folder appears by a rename, so one that exists is whole.
        with tempfile.TemporaryDirectory(dir=data_folder(), prefix=".unpacking-") as scratch:
            _unpack(url, repository.keep, Path(scratch, target.name))
            shutil.move(Path(scratch, target.name), target)
    except (OSError, EOFError, HTTPException, tarfile.TarError) as error:
        remedy = "Check the mirror's file" if mirror else "Check the network, or give a folder with --mirror"
        raise SrlError(f"Cannot fetch {url}: {error}. {remedy}.") from None


def _unpack(url: str, keep: tuple[str, ...], folder: Path) -> None:
    with urlopen(url, timeout=60) as response, tarfile.open(fileobj=response, mode="r|gz") as archive:
        for member in archive:
            name = member.name.partition("/")[2]
            if member.isfile() and any(Path(name).is_relative_to(kept) for kept in keep):
                archive.extract(member.replace(name=name), folder, filter="data")
    if missing := [kept for kept in keep if not (folder / kept).exists()]:
        raise tarfile.TarError(f"the archive has no {missing[0]}")


def _fetch_nltk(name: str) -> None:
    places = [folder / "corpora" / file for folder in _nltk_folders() for file in (name, f"{name}.zip")]
    if any(place.exists() for place in places):
        logger.info("NLTK's %s is present", name)
        return
    import nltk

    logger.info("Fetching NLTK's %s", name)
    if not nltk.download(name, quiet=True):
        raise SrlError(f"Cannot fetch NLTK's {name}. Check the network, or point NLTK_DATA at a copy.")
