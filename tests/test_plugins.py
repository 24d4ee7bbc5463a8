"""Plugins as packages: what those in plugins/ may import, and what a faulty one does to both programs."""

import ast
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import ddirel
import ontoembed

FOLDERS = [path.parent for path in sorted(Path(__file__).resolve().parent.parent.glob("plugins/*/pyproject.toml"))]
HOOK = """import dataclasses, {program}
@{program}.hookimpl
def {program}_{kind}s():
    return [{program}.{Kind}({name!r}, "A summary", {code!r}, dataclasses.make_dataclass("Settings", []))]
"""


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_plugin_imports_only_public_names_of_its_own_host(folder):
    (host,) = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]["entry-points"]
    packages = {"ontoembed": ontoembed, "ddirel": ddirel}
    used = set()
    for node in (node for path in folder.glob("src/**/*.py") for node in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            used.update(prefix + alias.name for alias in node.names)
    ours = {name for name in used if name.partition(".")[0] in packages}
    assert ours and ours <= {f"{host}.{name}" for name in packages[host].__all__}


@pytest.mark.parametrize(
    ("program", "kind", "taken", "training"),
    [
        ("ontoembed", "method", "civ", [ontoembed.EXAMPLE, "--method"]),
        ("ddirel", "model", "onepass", ["--demo", "--no-tagger", "--model"]),
    ],
)
def test_faulty_installed_plugins_are_named_and_break_nothing_else(program, kind, taken, training, tmp_path):
    def hook(name, code="heavy:fit"):
        return HOOK.format(program=program, kind=kind, Kind=kind.title(), name=name, code=code)

    modules = {
        "at_import": "import a_missing_library",
        "exiting": "raise SystemExit('no licence')",
        "in_hook": hook("one").replace("return", "raise RuntimeError('no data') #"),
        "taking": hook(taken),
        "on_use": hook("late", "on_use_code:fit"),
    }
    for name, source in {**modules, "on_use_code": "raise OSError('no driver')"}.items():
        (tmp_path / f"{name}.py").write_text(source)
    (installed := tmp_path / "faulty-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(f"[{program}]\n" + "".join(f"{name} = {name}\n" for name in modules))

    def run(*arguments):
        command = [sys.executable, "-c", f"from {program}.cli import main; main()", *arguments]
        environment = {**os.environ, "PYTHONPATH": str(tmp_path)}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    listed = run("plugins")
    givers = {tuple(line.split()[1:3]) for line in listed.stdout.splitlines()}
    assert listed.returncode == 0 and {(taken, "built-in"), ("late", "on_use")} <= givers
    causes = {"at_import": "a_missing_library", "exiting": "no licence", "in_hook": "no data", "taking": "already"}
    for warning, (plugin, cause) in zip(listed.stderr.splitlines(), causes.items(), strict=True):
        assert f"Plugin '{plugin}'" in warning and cause in warning

    used = run("train", *training, "late", "-o", "model")
    assert used.returncode == 1 and "Traceback" not in used.stderr
    assert "on_use_code failed to load on_use_code:fit (OSError: no driver)" in used.stderr.splitlines()[-1]
