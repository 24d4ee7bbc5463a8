"""The saved model folder: a JSON manifest with a format version, beside the model's files."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ontoembed.core.errors import InputError, OutputError
from ontoembed.io.atomic import StrPath, atomic_folder, check_writable


@dataclass(frozen=True)
class FolderFormat:
    """One package's kind of model folder. Its manifest is `<package>.json`."""

    package: str
    version: int

    def holds(self, folder: StrPath) -> bool:
        return self._manifest(folder).is_file()

    def check_target(self, folder: StrPath) -> None:
        """Refuse, before training, a place that is unwritable or holds something other than a model."""
        path = Path(folder)
        if Path.cwd().is_relative_to(path.resolve()):
            raise OutputError(f"{path} holds the current folder, and a model needs one of its own. Name a new folder.")
        check_writable(path, folder=True)
        self._own_files(path)

    @contextmanager
    def saving(self, folder: StrPath, manifest: Mapping[str, Any]) -> Iterator[Path]:
        """Yield an empty folder to fill. It then replaces an earlier model, keeping the user's own files there."""
        self.check_target(folder)
        with atomic_folder(folder, self._own_files(Path(folder))) as staged:
            yield staged
            files = sorted(entry.name for entry in staged.iterdir())
            content = {**manifest, "format": self.package, "format_version": self.version, "files": files}
            self._manifest(staged).write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")

    def read(self, folder: StrPath) -> dict[str, Any]:
        """The manifest of a whole model that this version can open."""
        manifest = self._parse(folder)
        if manifest["format_version"] > self.version:
            raise InputError(
                f"{folder} has format version {manifest['format_version']}, and this {self.package} reads "
                f"up to {self.version}. Upgrade {self.package}."
            )
        if missing := [name for name in manifest["files"] if not (Path(folder) / name).exists()]:
            raise InputError(f"{folder} lacks {', '.join(missing)}. Copy the whole folder again, or retrain.")
        return manifest

    def _manifest(self, folder: StrPath) -> Path:
        return Path(folder) / f"{self.package}.json"

    def _parse(self, folder: StrPath) -> dict[str, Any]:
        if not self.holds(folder):
            cause = f"has no {self.package}.json" if Path(folder).exists() else "does not exist"
            raise InputError(f"{folder} {cause}. Give the folder that `{self.package} train` wrote.")
        try:
            manifest = json.loads(self._manifest(folder).read_bytes())
        except ValueError:
            manifest = None
        match manifest:
            case {"format": self.package, "format_version": int(), "files": list()}:
                return dict(manifest)
        raise InputError(f"{self._manifest(folder)} is damaged or not a model's. Copy the model again, or retrain.")

    def _own_files(self, folder: Path) -> frozenset[str]:
        if not folder.exists() or not any(folder.iterdir()):
            return frozenset()
        try:
            return frozenset(self._parse(folder)["files"])
        except InputError:
            raise OutputError(
                f"{folder} holds files and is not a model of {self.package}. Name a new folder."
            ) from None


def library_versions(*modules: str) -> dict[str, str]:
    """The versions of Python and of those of `modules` that were used."""
    used = {name: str(sys.modules[name].__version__) for name in modules if name in sys.modules}
    return {"python": sys.version.split()[0], **used}
