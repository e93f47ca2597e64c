"""A model folder: `manifest.json` and one `.npz` file of plain arrays for each part. Nothing in it is pickled."""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from srl_spark.errors import SrlError

FORMAT_VERSION = 1
LANGUAGES = ("en", "zh")
SHIPPED = Path(__file__).parent / "models"
MANIFEST = "manifest.json"

Parts = dict[str, dict[str, np.ndarray]]


@dataclass(frozen=True)
class Bundle:
    """A model's files, checked and still compressed: what the driver broadcasts."""

    manifest: dict[str, Any]
    files: dict[str, bytes]

    @property
    def id(self) -> str:
        return str(self.manifest["id"])

    @property
    def language(self) -> str:
        return str(self.manifest["language"])

    @classmethod
    def read(cls, model: str | Path) -> Self:
        """`model` is `en`, `zh` or a folder."""
        folder = SHIPPED / model if model in LANGUAGES else Path(model)
        if not (folder / MANIFEST).is_file():
            raise SrlError(f"There is no model at {folder}. Give en, zh or a folder that holds a {MANIFEST}.")
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format_version"] != FORMAT_VERSION:
                version = manifest["format_version"]
                raise SrlError(f"The model at {folder} has format {version}, not {FORMAT_VERSION}. Upgrade srl-spark.")
            files = {name: (folder / Path(name).name).read_bytes() for name in manifest["checksums"]}
            for name, checksum in _checksums(files).items():
                if checksum != manifest["checksums"][name]:
                    raise ValueError(f"{name} does not match its checksum")
            if manifest["language"] not in LANGUAGES or manifest["id"] != _model_id(manifest["language"], files):
                raise ValueError("its manifest does not match its files")
        except (OSError, ValueError, KeyError, TypeError) as error:
            cause = f"its manifest lacks {error}" if isinstance(error, KeyError) else error
            raise SrlError(f"The model at {folder} is damaged: {cause}. Copy or install it again.") from None
        return cls(manifest, files)

    @classmethod
    def pack(cls, language: str, parts: Mapping[str, Mapping[str, Any]], description: Mapping[str, Any]) -> Self:
        files = {}
        for name, arrays in sorted(parts.items()):
            np.savez_compressed(content := io.BytesIO(), allow_pickle=False, **arrays)
            files[f"{name}.npz"] = content.getvalue()
        identity = {"format_version": FORMAT_VERSION, "id": _model_id(language, files), "language": language}
        return cls({**identity, **description, "checksums": _checksums(files)}, files)

    def write(self, folder: Path) -> None:
        """The manifest goes last, so that an interrupted write is not taken for a model."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            (folder / name).write_bytes(content)
        (folder / MANIFEST).write_text(json.dumps(self.manifest, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")

    def parts(self) -> Parts:
        return {name.removesuffix(".npz"): dict(np.load(io.BytesIO(content))) for name, content in self.files.items()}


def _checksums(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def _model_id(language: str, files: Mapping[str, bytes]) -> str:
    return f"{language}-{hashlib.sha256(repr(sorted(_checksums(files).items())).encode()).hexdigest()[:12]}"
