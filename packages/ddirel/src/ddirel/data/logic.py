"""A hash of what code does, so that kept results are renewed when it changes, and not when a comment does."""

import ast
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ddirel.data.provenance import digest
from ontoembed.core.registry import Code

TRAINING_CODE = ("ddirel.data", "ddirel.knowledge", "ddirel.nn", "ddirel.mentions", "ddirel.pairs", "ddirel.pipeline")
"""What decides the result of training, beside the model's own code."""
_LARGE_PACKAGES = ("ddirel", "ontoembed")


def module_of(code: Code) -> str:
    return code.partition(":")[0] if isinstance(code, str) else code.__module__


def logic_digest(*modules: str) -> str:
    """A hash of the packages that hold these modules. Of ddirel and ontoembed, only the subpackage counts."""
    packages = set()
    for module in modules:
        parts = module.split(".")
        packages.add(".".join(parts[: 2 if parts[0] in _LARGE_PACKAGES else 1]))
    return digest([_package_digest(package) for package in sorted(packages)])


@cache
def _package_digest(package: str) -> str:
    # A script or a notebook has no spec, and a notebook no file either.
    spec = None if package == "__main__" else find_spec(package)
    origin = spec.origin if spec else getattr(sys.modules.get(package), "__file__", None)
    if not origin or not origin.endswith(".py"):
        return ""
    files = sorted(Path(origin).parent.rglob("*.py")) if spec and spec.submodule_search_locations else [Path(origin)]
    return digest([source_logic(file.read_bytes()) for file in files])


def source_logic(source: bytes) -> str:
    """The syntax tree without docstrings, as text."""
    return ast.dump(_WithoutDocstrings().visit(ast.parse(source)))


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node
