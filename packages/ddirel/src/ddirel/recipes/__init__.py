"""Recipes: files that say how to make one model from several corpora."""

from pathlib import Path

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
"""The recipes that come with ddirel, by name."""
