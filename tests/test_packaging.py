import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import ddirel
import ontoembed

ROOT = Path(__file__).resolve().parent.parent
ALONE = ROOT / "packages" / "ontoembed"


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *arguments, "-q", "--no-deps", "--no-build-isolation"], check=True)


def test_the_two_distributions_are_in_step():
    both, alone = project(ROOT), project(ALONE)
    assert both["version"] == alone["version"] == ontoembed.__version__ == ddirel.__version__
    assert both["requires-python"] == alone["requires-python"]
    assert alone["entry-points"]["spacy_factories"].items() <= both["entry-points"]["spacy_factories"].items()
    assert set(alone["dependencies"]) <= set(both["dependencies"])
    for table in ("optional-dependencies", "scripts"):
        assert alone[table].items() <= both[table].items()


@pytest.mark.parametrize("plugin", sorted(ROOT.glob("plugins/*/pyproject.toml")), ids=lambda path: path.parent.name)
def test_no_plugin_depends_on_a_name_that_we_do_not_hold(plugin):
    assert not [name for name in project(plugin.parent)["dependencies"] if name.startswith(("ontoembed", "ddirel"))]


@pytest.mark.parametrize(("source", "packages"), [(ROOT, ["ontoembed", "ddirel"]), (ALONE, ["ontoembed"])])
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_it_installs_whole_and_runs_outside_the_checkout(source, packages, route, tmp_path):
    if route == "wheel":
        pip("wheel", source, "-w", tmp_path)
        (requirement,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        requirement = f"git+{ROOT.as_uri()}#subdirectory={source.relative_to(ROOT).as_posix()}"
    else:
        pytest.skip("not a git checkout")
    site = tmp_path / "site"
    pip("install", requirement, "--target", site)

    def run(*command):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        return subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True, text=True).stdout

    for package in packages:
        assert run(sys.executable, "-c", f"import {package}; print({package}.__file__)").startswith(str(site))
        assert "built-in" in run(site / "bin" / package, "plugins")
        if route == "wheel":
            written = ROOT / "packages" / package / "src"
            files = [path for path in written.rglob("*.*") if "__pycache__" not in path.parts]
            assert not [path for path in files if not (site / path.relative_to(written)).exists()]
    run(site / "bin" / "ontoembed", "example", "-o", "drugs.obo")
    run(site / "bin" / "ontoembed", "train", "drugs.obo", "--method", "civ")
    assert "acenocoumarol" in run(site / "bin" / "ontoembed", "similar", "drugs.model", "warfarin")
