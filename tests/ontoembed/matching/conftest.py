"""A small ontology with every kind of awkward name."""

import pytest

import ontoembed
from ontoembed.ontology.build import build

TERMS = {
    "drug": "",
    "enzyme": "namespace: protein",
    "illness": "namespace: disease",
    "group": "",
    "water": "",
    "aspirin": 'is_a: drug\nsynonym: "acetylsalicylic acid" EXACT []\nsynonym: "ASA" RELATED []',
    "salicylic acid": "is_a: drug",
    "acid": 'synonym: "CC(=O)O" RELATED SMILES []\nsynonym: "InChI=1S/H2O/h1H2" RELATED InChI []',
    "fluoxetine": 'is_a: drug\nsynonym: "Advance" RELATED []',
    "prednisone": "is_a: drug",
    "methanol": "",
    "ferrous sulfate": "",
    "warfarin": "is_a: drug",
    "nelfinavir mesylate": "is_a: drug",
    "beta-blocker": "is_a: drug",
    "loop diuretic": "is_a: drug",
    "thiazide diuretic": "is_a: drug",
    "hypoglycemic drug": "is_a: drug",
    "vitamin A": "",
    "vitamin D": "",
    "(+)-catechin": "",
    "(-)-catechin": "",
    "calcium(2+)": "",
    "calcium": "",
    "sodium": "",
    "sodium chloride": "",
    "1,2-dioxane": "",
    "anion": "",
    "cyclin G": "",
    "IL-2": "",
    "indium": 'synonym: "In" RELATED []\nsynonym: "In2" RELATED []',
    "arsenic": 'synonym: "As" EXACT []',
    "ceric ammonium nitrate": 'synonym: "CAN" EXACT []',
    "WAS": "is_a: enzyme",
    "Failure, Renal": "is_a: illness\nnamespace: disease",
    "Leukemia, Myeloid, Acute": "is_a: illness",
    "Breast Neoplasms": "is_a: illness",
    "Sjögren syndrome": "is_a: illness",
    "hemorrhage": "is_a: illness",
    "hypertension": "is_a: illness",
    "metastasis": "is_a: illness",
    "diabetes type II": "is_a: illness",
    "artery": "",
    "糖尿病": "is_a: illness",
    "аспирин": "",
    "chill": 'synonym: "rigor" RELATED []\nsynonym: "shivering" EXACT []',
    "stiffness": 'synonym: "rigor" EXACT []\nsynonym: "chill" EXACT []\nsynonym: "shivering" BROAD []',
    "kinase": "is_a: enzyme",
    "catalase": 'is_a: enzyme\nsynonym: "catalin" EXACT []',
    "pirenoxine": 'is_a: drug\nsynonym: "catalin" EXACT []',
}


@pytest.fixture(scope="session")
def stanzas():
    ids = {label: f"T:{number:02}" for number, label in enumerate(TERMS)}
    texts = [f"[Term]\nid: {ids[label]}\nname: {label}\n{more}\n" for label, more in TERMS.items()]
    for parent in ("drug", "enzyme", "illness"):
        texts = [text.replace(f"is_a: {parent}", f"is_a: {ids[parent]}") for text in texts]
    return texts


@pytest.fixture(scope="session")
def terms_file(stanzas, tmp_path_factory):
    path = tmp_path_factory.mktemp("matching") / "terms.obo"
    path.write_text("format-version: 1.2\n\n" + "\n".join(stanzas), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def terms(terms_file):
    return ontoembed.load_ontology(terms_file)


@pytest.fixture(scope="session")
def matcher(terms):
    return ontoembed.Matcher(terms)


@pytest.fixture(scope="session")
def found(matcher):
    """The text and label of each match."""
    return lambda text, by=matcher: [(match.text, match.label) for match in by.find(text)]


@pytest.fixture(scope="session")
def named():
    """Build an ontology from labels, each with its exact synonyms."""

    def make(terms):
        draft = ontoembed.Draft()
        for number, (label, synonyms) in enumerate(terms.items()):
            draft.concepts.add(f"X:{number}")
            draft.labels.add(f"X:{number}", label, "")
            for synonym in synonyms:
                draft.synonyms.add(f"X:{number}", synonym, "EXACT", "")
        return build(draft)

    return make
