"""Files that ship in the package."""

from pathlib import Path

EXAMPLE = Path(__file__).with_name("drugs.obo")
"""A small drug ontology to try things on."""
