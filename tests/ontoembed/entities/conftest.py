"""A small phenotype ontology, and diseases annotated with it. All are invented."""

import numpy as np
import pytest

import ontoembed

TERMS = {
    1: ("All", ()),
    118: ("Phenotypic abnormality", (1,)),
    10: ("Eye sign", (118,)),
    11: ("Cloudy lens", (10,)),
    12: ("Cloudy lens core", (11,)),
    13: ("Small eye", (10,)),
    20: ("Heart sign", (118,)),
    21: ("Leaky valve", (20,)),
    22: ("Slow pulse", (20,)),
    30: ("Bone sign", (118,)),
    31: ("Long fingers", (30,)),
    32: ("Small eye socket", (30, 10)),
}
DISEASES = {
    ("OMIM:1", "Lens disease"): {12: "20/20", 13: "10/20"},
    ("OMIM:2", "Valve disease"): {21: "20/20", 22: "1/20", 31: "10/20"},
    ("OMIM:3", "Pulse disease"): {21: "1/20", 22: "20/20", 31: "10/20", 11: "0/20"},
    ("OMIM:4", "Socket disease"): {32: "", 31: ""},
    ("OMIM:5", "Mixed disease"): {11: "5/20", 21: "5/20"},
}


def hp(number):
    return f"HP:{number:07}"


@pytest.fixture(scope="session")
def hpo_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hpo")
    stanzas = ["format-version: 1.2\ndata-version: hp/releases/2020-01-01\n"]
    for number, (label, parents) in TERMS.items():
        edges = "".join(f"is_a: {hp(parent)} ! {TERMS[parent][0]}\n" for parent in parents)
        stanzas.append(f"[Term]\nid: {hp(number)}\nname: {label}\n{edges}")
    (folder / "hp.obo").write_text("\n".join(stanzas))
    rows = [
        "database_id\tdisease_name\tqualifier\thpo_id\treference\tevidence\tonset\tfrequency\tsex\tmodifier\taspect"
    ]
    for (disease, name), terms in DISEASES.items():
        for term, frequency in terms.items():
            qualifier = "NOT" if frequency.startswith("0/") else ""
            rows.append(f"{disease}\t{name}\t{qualifier}\t{hp(term)}\tPMID:1\tPCS\t\t{frequency}\t\t\tP")
    (folder / "phenotype.hpoa").write_text("\n".join(rows) + "\n")
    return folder


@pytest.fixture(scope="session")
def signs(hpo_folder):
    """Each term's vector is the sum of an axis for itself and for each parent."""
    ontology = ontoembed.load_ontology(hpo_folder / "hp.obo")
    return ontoembed.Embedding(ontology, np.eye(len(ontology), dtype="f") + ontology.parents.toarray())


@pytest.fixture(scope="session")
def diseases(signs, hpo_folder):
    return ontoembed.embed_entities(signs, hpo_folder / "phenotype.hpoa")


@pytest.fixture(scope="session")
def diseases_folder(diseases, tmp_path_factory):
    diseases.save(folder := tmp_path_factory.mktemp("saved") / "diseases.model")
    return folder
