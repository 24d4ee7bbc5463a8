"""Sets up .venv with both packages and the plugins, then runs a job in it. Needs only Python 3.11 or later."""

import argparse
import hashlib
import os
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
BIN = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PLUGINS = sorted(path.parent for path in ROOT.glob("plugins/*/pyproject.toml"))
TORCH = "torch==2.13.0"
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def run(*command: str | Path) -> None:
    path = f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"
    subprocess.run([BIN / command[0], *command[1:]], check=True, cwd=ROOT, env={**os.environ, "PATH": path})


def pip(*arguments: str | Path) -> None:
    run("python", "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments)


def install_cpu_torch() -> None:
    if sys.platform != "linux":  # elsewhere, the usual build has no CUDA
        pip("install", TORCH)
        return
    install = ["install", "--no-deps", f"{TORCH}+cpu"]
    # A mirror or a folder of wheels that pip is set up with comes first, so that this works offline too.
    if subprocess.run([BIN / "python", "-m", "pip", *install], capture_output=True).returncode:
        pip(*install, "--index-url", TORCH_CPU_INDEX)


def set_up(groups: list[str]) -> None:
    """Install the project and these dependency groups, unless that was done since a pyproject last changed."""
    projects = [ROOT, *PLUGINS]
    declared = b"".join((project / "pyproject.toml").read_bytes() for project in projects)
    stamps = {
        group: ENVIRONMENT / f"{group}-{hashlib.sha256(declared).hexdigest()[:16]}" for group in ["base", *groups]
    }
    if all(stamp.exists() for stamp in stamps.values()):
        return
    print(f"Installing into {ENVIRONMENT}, which takes a few minutes and about 2 GB ...", file=sys.stderr)
    gpu = "gpu" in groups or any(ENVIRONMENT.glob("gpu-*"))
    if "gpu" in groups or not (BIN / "pip").with_suffix(".exe" if os.name == "nt" else "").exists():
        venv.create(ENVIRONMENT, with_pip=True, clear=True, symlinks=os.name != "nt")
    if not gpu:
        install_cpu_torch()
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["dependency-groups"]
    pip(
        "install",
        TORCH,
        *(f"--editable={project}" for project in projects),
        *(listed["dev"] if "dev" in groups else []),
    )
    if gpu:
        pip("uninstall", "--yes", "faiss-cpu", *listed["gpu"])
        pip("install", *listed["gpu"])
    for stamp in stamps.values():
        stamp.touch()


def demo(_: list[str]) -> None:
    run("ontoembed", "example", "-o", ENVIRONMENT / "drugs.obo")
    run("ontoembed", "train", ENVIRONMENT / "drugs.obo", "-o", "drugs.model")
    print("Nearest to warfarin:", flush=True)
    run("ontoembed", "similar", "drugs.model", "warfarin", "-k", "5")


def test(arguments: list[str]) -> None:
    run("python", "-m", "pytest", *arguments)


def lint(_: list[str]) -> None:
    run("ruff", "check")
    run("ruff", "format", "--check")
    run("lint-imports", "--no-cache")
    run("mypy", "dev.py", "docs/reference.py", *sorted(ROOT.glob("p*/*/src")))


def docs(_: list[str]) -> None:
    run("python", "docs/reference.py")


def main() -> None:
    jobs = {"demo": demo, "test": test, "lint": lint, "docs": docs}
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments of `test` go to pytest.")
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--gpu", action="store_true", help="install torch's CUDA build and faiss-gpu (Linux)")
    options, rest = parser.parse_known_args()
    try:
        set_up(["dev"] * (options.job != "demo") + ["gpu"] * options.gpu)
        jobs[options.job](rest)
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)


if __name__ == "__main__":
    main()
