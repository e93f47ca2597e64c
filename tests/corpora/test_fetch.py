import io
import tarfile
from pathlib import Path

import pytest

from srl_spark.corpora.fetch import Corpora, Repository, fetch, locate
from srl_spark.errors import SrlError
from srl_spark.settings import read_toml

COMMIT = "a" * 40
CORPORA = Corpora(repositories=(Repository(name="owner/notes", commit=COMMIT, keep=("data",)),))


@pytest.fixture
def data(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setenv("SRL_SPARK_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


def write_archive(mirror: Path, *names: str) -> Path:
    with tarfile.open(path := mirror / f"notes-{COMMIT}.tar.gz", "w:gz") as archive:
        for name in names:
            member = tarfile.TarInfo(f"notes-{COMMIT}/{name}")
            member.size = 4
            archive.addfile(member, io.BytesIO(b"text"))
    return path


def test_only_the_kept_files_are_unpacked_and_only_once(tmp_path: Path, data: Path) -> None:
    archive = write_archive(tmp_path, "data/a.txt", "database.txt")
    fetch(CORPORA, tmp_path)
    archive.unlink()
    fetch(CORPORA, tmp_path)
    assert sorted(path.relative_to(data).as_posix() for path in data.rglob("*.txt")) == ["notes/data/a.txt"]


@pytest.mark.parametrize("fault", ["absent", "cut short", "without the files"])
def test_a_bad_archive_leaves_nothing_behind(tmp_path: Path, data: Path, fault: str) -> None:
    archive = write_archive(tmp_path, "other.txt" if fault == "without the files" else "data/a.txt")
    if fault == "absent":
        archive.unlink()
    elif fault == "cut short":
        archive.write_bytes(archive.read_bytes()[:60])
    with pytest.raises(SrlError, match="Check the mirror"):
        fetch(CORPORA, tmp_path)
    assert not list(data.iterdir())


def test_nltk_is_asked_only_for_what_is_missing(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "corpora/udhr").mkdir(parents=True)
    (tmp_path / "corpora/wordnet.zip").touch()
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    monkeypatch.setattr("nltk.download", lambda name, quiet: False)
    with pytest.raises(SrlError, match="NLTK's gutenberg"):
        fetch(Corpora(nltk=("udhr", "wordnet", "gutenberg")))
    assert locate(Path("nltk:corpora/udhr")) == tmp_path / "corpora/udhr"


def test_the_shipped_list_is_valid() -> None:
    corpora = Corpora.of(read_toml(Path(__file__).parents[2] / "conf/corpora.toml"))
    assert "propbank/propbank-release" in [repository.name for repository in corpora.repositories]
