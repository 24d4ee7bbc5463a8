import gzip
import hashlib
import shutil
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from ddirel import InputError, Knowledge, Mention, NotFoundError
from ddirel.knowledge.drugs.files import DESCRIPTORS, DRUGBANK


@pytest.fixture(scope="module")
def drugs(vocabularies):
    return Knowledge.open([f"drugs:{vocabularies}"])


def label_of(knowledge, name, document=""):
    (concept,) = knowledge.link([Mention("T1", ((0, len(name)),), "drug", name)], [document])
    return concept and knowledge.labels([concept])[0]


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("CARDENE", "Nicardipine"),
        ("Cardene® SR capsules", "Nicardipine"),
        ("nicardipine hydrochloride", "Nicardipine"),
        ("fluoxetine hydrochloride", "Fluoxetine"),
        ("nicardipino", "Nicardipine"),
        ("dabigatran etexilate mesylate", "Dabigatran"),
        ("potassium chloride", "Potassium chloride"),
        ("nirmatrelvir/ritonavir", "Nirmatrelvir + ritonavir"),
        ("potent inhibitors of CYP 3A4", "Strong CYP3A inhibitors"),
        ("grapefruit juice", "Grapefruit"),
    ],
)
def test_brands_salts_and_spellings_come_to_one_concept(drugs, name, label):
    assert label_of(drugs, name) == label


@pytest.mark.parametrize("name", ["carbone", "twofold name", "ASA", "rabbit", "dimension", "abdomen"])
def test_a_doubtful_name_has_no_link(drugs, name):
    assert label_of(drugs, name) is None


def test_an_unknown_brand_is_linked_where_its_document_explains_it(drugs):
    assert label_of(drugs, "Zorvatil", "ZORVATIL® (fluoxetine hydrochloride) tablets") == "Fluoxetine"
    assert label_of(drugs, "Zorvatil", "Zorvatil (fluoxetine) is another matter.") is None


@pytest.mark.parametrize(
    ("specific", "general", "is_below"),
    [
        ("ketoconazole", "azoles", True),
        ("ketoconazole", "strong CYP3A4 inhibitors", True),
        ("strong CYP3A4 inhibitors", "CYP inhibitors", True),
        ("Lipitor", "statins", True),
        ("nicardipine", "cardiovascular agents", True),
        ("novatinib", "kinase inhibitors", True),
        ("norfluoxetine", "Prozac", True),
        ("Paxlovid", "ritonavir", True),
        ("amoxicillin", "penicillins", True),
        ("atorvastatin", "azoles", False),
        ("amoxicillin", "ampicillin", False),
        ("azoles", "ketoconazole", False),
    ],
)
def test_classes_are_ancestors_as_a_pharmacologist_means_them(drugs, specific, general, is_below):
    assert drugs.is_a(drugs.lookup(specific), drugs.lookup(general)) == is_below


@pytest.mark.parametrize(
    ("name", "types"),
    [
        ("aspirin", {"drug"}),
        ("statins", {"class"}),
        ("tetracycline", {"drug"}),
        ("tetracyclines", {"class"}),
        ("St John's wort", {"food"}),
        ("creatinine", {"endogenous"}),
        ("dopamine", {"drug", "endogenous"}),
        ("carbene", {"chemical"}),
        ("CYP3A4", {"protein"}),
        ("IL-6", {"protein"}),
        ("HeLa", {"cell"}),
    ],
)
def test_what_is_given_can_be_told_from_what_is_not(drugs, name, types):
    assert drugs.types([drugs.lookup(name)]) == [types]


def test_a_saved_drug_ontology_answers_as_it_did(drugs, kept):
    def answers(folder):
        knowledge = Knowledge.load(folder, ["drugs"])
        concepts = [knowledge.lookup(name) for name in ("Cardene", "ketoconazole", "strong CYP3A4 inhibitors")]
        names = [[concept, *above] for concept, above in zip(concepts, knowledge.ancestors(concepts), strict=True)]
        return [*names, [label_of(knowledge, "Cardene SR")]], knowledge.sources[0].vectors(concepts)

    kept(Path(__file__).with_name("saved") / "v1-drugs", answers, drugs.save)


def test_a_drug_has_its_mesh_id_too(drugs):
    assert drugs.lookup("MESH:D000002") == "DRUGBANK:DB00003"


def test_a_salt_is_found_as_one_name(drugs):
    text = "Atorvastatin calcium, potassium chloride and nicardipine calcium channel effects."
    (matches,) = drugs.sources[0].find([text])
    assert [text[start:end] for start, end, _ in matches] == [
        "Atorvastatin calcium",
        "potassium chloride",
        "nicardipine",
        "calcium",
    ]


def test_a_table_adds_names(drugs, vocabularies, write):
    with pytest.raises(NotFoundError):
        drugs.lookup("NVT-123")
    taught = Knowledge.open(
        [f"drugs:{vocabularies},names={write('n.csv', 'name,drug' + chr(10) + 'NVT-123,novatinib')}"]
    )
    assert label_of(taught, "NVT-123") == "Novatinib"
    assert taught.sources[0].fingerprint != drugs.sources[0].fingerprint


def test_a_name_for_an_unknown_drug_is_refused(vocabularies, write):
    table = write("n.csv", "name,drug\nNVT-123,nothing\n")
    with pytest.raises(InputError, match=r"line 2.*nothing"):
        Knowledge.open([f"drugs:{vocabularies},names={table}"])


def test_a_missing_vocabulary_is_named(vocabularies, tmp_path):
    folder = shutil.copytree(vocabularies, tmp_path / "data")
    (folder / DRUGBANK.path).unlink()
    with pytest.raises(InputError, match=f"lacks {DRUGBANK.path}"):
        Knowledge.open([f"drugs:{folder}"])


def test_the_card_gets_every_licence(drugs):
    for licence in ("CC0", "CC BY 4.0", "NLM's terms"):
        assert licence in drugs.sources[0].description


def test_a_vocabulary_is_downloaded_if_no_folder_is_named(vocabularies, tmp_path):
    table = gzip.decompress((vocabularies / DESCRIPTORS.path).read_bytes())
    (tmp_path / "mesh.tsv").write_bytes(table)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/mesh.tsv"
        sha256 = hashlib.sha256(table).hexdigest()
        file = replace(DESCRIPTORS, url=url, sha256=sha256).locate(None)
        server.shutdown()
    with file.binary() as stream:
        assert stream.read() == table
