"""Predictions on model-written sentences, linked to the example ontology."""

import csv
from dataclasses import replace

import pytest

import ddirel
from ddirel import Knowledge
from ddirel.testing.corpus import annotate


@pytest.fixture(scope="session")
def example_knowledge(embedding):
    return Knowledge.open([embedding])


@pytest.fixture(scope="session")
def state(example_knowledge):
    """Makes a document that relates its first two mentions. `[text|drug|ID]` links one, and gives it its label."""

    def label(mention):
        return replace(mention, labels=tuple(example_knowledge.labels(mention.concepts)))

    def make(id, text, probability=0.9, type="mechanism", url="", symmetric=True, **facts):
        document = annotate(id, text)
        mentions = tuple(map(label, document.mentions))
        relation = ddirel.Relation("R1", type, *mentions[:2], probability, symmetric=symmetric, **facts)
        return replace(document, mentions=mentions, relations=(relation,), url=url)

    return make


@pytest.fixture(scope="session")
def predictions(state):
    """Nine statements about six pairs."""
    warfarin, coumadin = "[warfarin|drug|DRUG:0048]", "[COUMADIN|drug|DRUG:0048]"
    fluconazole, simvastatin = "[fluconazole|drug|DRUG:0024]", "[simvastatin|drug|DRUG:0044]"
    rises = {"precipitant": "head", "change": "increase"}
    return [
        state("1", f"In volunteers {fluconazole} raised {warfarin} levels.", 0.946, size="2-fold", **rises),
        state("2", f"Exposure to {coumadin} grew with {fluconazole}.", 0.8, precipitant="tail", change="increase"),
        state("3", f"One dose of {fluconazole} left {warfarin} unchanged.", 0.99, precipitant="head", negated=True),
        state("4", f"[Rifampin|drug|DRUG:0020] lowers {coumadin} levels.", 0.7, precipitant="head", change="decrease"),
        state("5", f"[Itraconazole|drug|DRUG:0023] raises {simvastatin}.", 0.97, **rises),
        state("6", f"Avoid {simvastatin} with [itraconazole|drug|DRUG:0023].", 0.6, "advise"),
        state("7", f"[Atenolol|drug|DRUG:0028] does not interact with {warfarin}.", 0.9, negated=True),
        state("8", "[Ketoconazole|drug|DRUG:0022] and [itraconazole|drug|DRUG:0023] interact.", 0.5, "effect"),
        state("9", f"[Grapefruit juice] raises {simvastatin} levels.", 0.85, **rises),
    ]


@pytest.fixture(scope="session")
def awkward(state):
    """Statements whose text a page, a spreadsheet or XML could take for something else."""
    return [
        state("1", "First. 😀 <img src=x onerror=alert(1)> [Aspirin|drug|C:1] &amp;\t\n[Zeta], \x0b 5 µg."),
        state("=cmd()", '"[@x]" [-y] </script><!--.', 0.4, "<b>", url="javascript:alert(1)"),
    ]


@pytest.fixture(scope="session")
def read_rows():
    def read(path):
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file, delimiter="," if path.suffix == ".csv" else "\t"))

    return read
