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
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
BIN = ENVIRONMENT / SCRIPTS
PLUGINS = sorted(path.parent for path in ROOT.glob("plugins/*/pyproject.toml"))
TORCH = "torch==2.13.0" if sys.version_info < (3, 15) else "torch==2.16.0"
NEWEST_PYTHON = "3.15"
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def run(*command: str | Path, programs: Path = BIN) -> None:
    path = f"{programs}{os.pathsep}{os.environ.get('PATH', '')}"
    subprocess.run([programs / command[0], *command[1:]], check=True, cwd=ROOT, env={**os.environ, "PATH": path})


def requirements(*groups: str) -> list[str]:
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["dependency-groups"]
    return [requirement for group in groups for requirement in listed[group]]


def editable_plugins() -> list[str]:
    """What they need is in the group `plugins`, which leaves out what this Python has no wheel for."""
    return ["--no-deps", *(f"--editable={plugin}" for plugin in PLUGINS)]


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
    tools = requirements("dev", "test") if "dev" in groups else []
    pip("install", TORCH, f"--editable={ROOT}", *requirements("plugins"), *tools)
    pip("install", *editable_plugins())
    if gpu:
        pip("uninstall", "--yes", "faiss-cpu", *requirements("gpu"))
        pip("install", *requirements("gpu"))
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
    run("mypy", "dev.py", *ROOT.glob("docs/*.py"), *sorted(ROOT.glob("p*/*/src")))
    run("mkdocs", "build")


def docs(_: list[str]) -> None:
    run("python", "docs/reference.py")


def versions(arguments: list[str]) -> None:
    """Run the tests with the lowest declared version of each dependency, and with the newest Python."""
    parser = argparse.ArgumentParser(prog="dev.py versions")
    parser.add_argument("--only", choices=["lowest", "newest"])
    parser.add_argument("--torch-from-pypi", action="store_true", help="in place of PyTorch's index of CPU builds")
    options, for_pytest = parser.parse_known_args(arguments)
    torch_source = [] if options.torch_from_pypi else ["--torch-backend=cpu"]
    pythons = {"lowest": "3.11", "newest": NEWEST_PYTHON}
    for name in [options.only] if options.only else pythons:
        folder = ROOT / f".venv-{name}"
        run("uv", "venv", "--quiet", "--clear", "--seed", f"--python={pythons[name]}", folder)
        common = ["--quiet", f"--python={folder}", *torch_source]
        install = ["uv", "pip", "install", *common]
        if name == "lowest":
            pins = folder / "lowest.txt"
            run("uv", "pip", "compile", *common, "--resolution=lowest", "--no-deps", "pyproject.toml", "-o", pins)
            install.append(f"--constraints={pins}")
        run(*install, f"--editable={ROOT}", *requirements("plugins", "test"))
        run(*install, *editable_plugins())
        run("python", "-m", "pytest", *for_pytest, programs=folder / SCRIPTS)


def main() -> None:
    jobs = {"demo": demo, "test": test, "lint": lint, "docs": docs, "versions": versions}
    epilog = "Other arguments of `test` and `versions` go to pytest."
    parser = argparse.ArgumentParser(description=__doc__, epilog=epilog)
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
