"""The saved model folder: a JSON manifest with a format version, beside the model's files."""

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ontoembed.core.errors import InputError, OutputError
from ontoembed.io.atomic import StrPath, atomic_folder, check_writable, list_files
from ontoembed.io.fingerprints import check_fingerprints, take_fingerprints
from ontoembed.io.protection import current_run, note_input

_ORIGIN = "made_from"


@dataclass(frozen=True)
class FolderFormat:
    """One package's kind of model folder. Its manifest is `<package>.json`."""

    package: str
    version: int

    def holds(self, folder: StrPath) -> bool:
        """Whether a folder has this package's manifest."""
        return self._manifest(folder).is_file()

    def check_target(self, folder: StrPath) -> None:
        """Refuse, before training, a place that is unwritable or holds something other than a model."""
        path = Path(folder)
        if Path.cwd().is_relative_to(path.resolve()):
            raise OutputError(f"{path} holds the current folder, and a model needs one of its own. Name a new folder.")
        check_writable(path, folder=True)
        self._model_files(path)

    def choose_target(self, named: str | None, default: str, command: str, inputs: Iterable[StrPath]) -> str:
        """Where a command saves its model, checked as by `check_target`.

        A model that has the default name is replaced only if the same command made it from the same paths.

        Args:
            named: The value of `-o`. The model that it names may always be replaced.
            default: The name to use without `-o`.
            command: The command's name.
            inputs: What the model is made from, as the user gave it.
        """
        folder = named or default
        self.check_target(folder)
        origin = _origin(Path(folder), command, inputs)
        if not named and self.holds(folder) and self._parse(folder).get(_ORIGIN) != origin:
            raise OutputError(
                f"{folder} is a model that may have been made from something else, and would be lost. "
                f"Name another folder with -o, or replace it with -o {folder}."
            )
        current_run().origins[Path(folder).resolve()] = origin
        return folder

    @contextmanager
    def saving(self, folder: StrPath, manifest: Mapping[str, Any]) -> Iterator[Path]:
        """Yield an empty folder to fill. It then replaces an earlier model, keeping the user's files at any depth."""
        self.check_target(folder)
        replaceable = self._model_files(Path(folder))
        with atomic_folder(folder, replaceable) as staged:
            yield staged
            replaceable |= self._files_of_listed_folders(Path(folder), replaceable, staged)
            content = {**manifest, "format": self.package, "format_version": self.version, "files": list_files(staged)}
            content["fingerprints"] = take_fingerprints(staged, content["files"])
            if origin := current_run().origins.get(Path(folder).resolve()):
                content[_ORIGIN] = origin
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
        check_fingerprints(Path(folder), manifest.pop("fingerprints", {}))
        for name in [self._manifest(folder).name, *manifest["files"]]:
            note_input(Path(folder) / name)
        manifest.pop(_ORIGIN, None)
        return manifest

    def _manifest(self, folder: StrPath) -> Path:
        return Path(folder) / f"{self.package}.json"

    def _parse(self, folder: StrPath) -> dict[str, Any]:
        if not self.holds(folder):
            cause = f"has no {self.package}.json" if Path(folder).exists() else "does not exist"
            raise InputError(f"{folder} {cause}. Give the folder that `{self.package} train` wrote.")
        try:
            manifest = json.loads(self._manifest(folder).read_bytes())
        except (ValueError, RecursionError):
            manifest = None
        match manifest:
            case {"format": self.package, "format_version": int(), "files": list(files)}:
                if all(isinstance(name, str) for name in files) and isinstance(manifest.get("fingerprints", {}), dict):
                    return dict(manifest)
        raise InputError(f"{self._manifest(folder)} is damaged or not a model's. Copy the model again, or retrain.")

    def _model_files(self, folder: Path) -> set[str]:
        """The relative paths of the files that an earlier model has in `folder`."""
        if not folder.exists() or not any(folder.iterdir()):
            return set()
        try:
            listed = self._parse(folder)["files"]
        except InputError:
            raise OutputError(
                f"{folder} holds files and is not a model of {self.package}. Name a new folder."
            ) from None
        return {self._manifest(folder).name, *listed}

    def _files_of_listed_folders(self, folder: Path, listed: set[str], staged: Path) -> set[str]:
        """A manifest may list a subfolder in place of its files. The model's are then those that are written anew,
        and the tensors and JSON that were there before the manifest."""
        names = [f"{name}/{file}" for name in listed if (folder / name).is_dir() for file in list_files(folder / name)]
        return {
            name
            for name in names
            if (staged / name).exists()
            or (
                name.endswith((".json", ".safetensors"))
                and (folder / name).lstat().st_ctime_ns <= self._manifest(folder).stat().st_ctime_ns
            )
        }


def _origin(folder: Path, command: str, inputs: Iterable[StrPath]) -> str:
    """Paths count from the model, so a project can be moved. As a digest, they stay private when it is shared."""
    home = folder.resolve().parent
    names = [command]
    for given in inputs:
        path = Path(given).resolve()
        is_near = os.path.exists(given) and path.anchor == home.anchor  # noqa: PTH110 (it may be a long URL)
        names.append(os.path.relpath(path, home) if is_near else os.fspath(given))
    return hashlib.sha256(json.dumps(names).encode()).hexdigest()[:16]


def library_versions(*modules: str) -> dict[str, str]:
    """The versions of Python and of those of `modules` that were used."""
    used = {name: str(sys.modules[name].__version__) for name in modules if name in sys.modules}
    return {"python": sys.version.split()[0], **used}
