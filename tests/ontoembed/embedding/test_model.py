import json
import shutil

import numpy as np
import pytest

import ontoembed
from ontoembed.embedding import model as model_module

OBO = """
[Term]
id: GO:0000001
name: Cell
alt_id: GO:0000009
synonym: "corpuscle" EXACT []
synonym: "unit" RELATED []
xref: MESH:D002477

[Term]
id: GO:0000002
name: neuron
synonym: "cell" EXACT []
synonym: "unit" RELATED []
is_a: GO:0000001

[Term]
id: GO:0000003
name: naïve ニューロン
synonym: "corpuscle" RELATED []
is_a: GO:0000002
"""


@pytest.fixture
def small(obo):
    vectors = np.array([[1, 0], [2, 2], [-1, 0]], np.float32)
    return ontoembed.Embedding(ontoembed.load_ontology(obo(OBO)), vectors)


@pytest.mark.parametrize(
    "query",
    ["GO:0000001", "GO:0000009", "GO_0000001", "go:0000001", "http://purl.obolibrary.org/obo/GO_0000009",
     "Cell", "CELL", " cell ", "corpuscle", "mesh:D002477", "D002477"],
)  # fmt: skip
def test_a_concept_is_found_by_any_id_or_name(small, query):
    assert small[query].tolist() == [1, 0]


def test_a_concept_is_found_by_the_last_part_of_its_iri():
    ontology = ontoembed.Ontology.of_ids(["http://example.org/p#NamedPizza", "http://example.org/p/Pizza"])
    assert ontoembed.Embedding(ontology, np.eye(2, dtype=np.float32))[["Pizza", "NamedPizza"]].tolist() == [
        [0, 1],
        [1, 0],
    ]


def test_an_ambiguous_name_lists_its_concepts(small):
    with pytest.raises(ontoembed.NotFoundError, match=r"2 concepts: Cell \(GO:0000001\), neuron"):
        small["unit"]


def test_a_miss_is_a_key_error_with_suggestions(small):
    with pytest.raises(KeyError, match=r"Did you mean neuron \(GO:0000002\)"):
        small["nueron"]
    assert "GO:0000009" in small
    assert "GO:0000004" not in small


def test_similar_ranks_by_cosine_and_leaves_out_the_query(small):
    assert small.similar("Cell") == [
        ("GO:0000002", "neuron", pytest.approx(0.5**0.5)),
        ("GO:0000003", "naïve ニューロン", -1),
    ]


def test_similar_to_a_vector_equals_a_brute_force(drug_vectors):
    query = np.random.default_rng(0).normal(size=300)
    cosines = drug_vectors.vectors @ query / np.linalg.norm(drug_vectors.vectors, axis=1)
    assert [n.id for n in drug_vectors.similar(query, 5)] == [drug_vectors.ids[row] for row in np.argsort(-cosines)[:5]]


def test_select_keeps_the_order_of_ids_and_adds_subtrees(drug_vectors):
    chosen = drug_vectors.select(["aspirin", "codeine", "aspirin"], subtree="opioid")
    assert chosen.ontology.labels == ["aspirin", "codeine", "opioid", "morphine", "fentanyl"]
    assert chosen["acetylsalicylic acid"].tolist() == drug_vectors["aspirin"].tolist()
    assert len(chosen.ontology.edges) == 3


def test_a_saved_model_works_after_it_is_moved_and_its_input_deleted(small, tmp_path):
    small.save(tmp_path / "first")
    (tmp_path / "test.obo").unlink()
    loaded = ontoembed.load(shutil.move(tmp_path / "first", tmp_path / "second"))
    assert loaded.similar("GO:0000009") == small.similar("corpuscle")
    assert {path.suffix for path in (tmp_path / "second").iterdir()} == {".json", ".safetensors"}


def test_the_manifest_records_how_the_model_was_made(drug_vectors, tmp_path):
    drug_vectors.save(tmp_path / "model")
    manifest = json.loads((tmp_path / "model" / "ontoembed.json").read_text())
    assert (manifest["format_version"], manifest["settings"]["seed"]) == (1, 0)
    assert manifest["versions"]["numpy"] == np.__version__
    (source,) = manifest["ontology"]["info"]["sources"]
    assert (source["version"], len(source["sha256"])) == ("1", 64)


def test_saving_again_replaces_the_model_and_keeps_the_users_files(small, drug_vectors, tmp_path):
    folder = tmp_path / "model"
    small.save(folder)
    (folder / "notes").mkdir()
    (folder / "notes" / "vectors.safetensors").write_text("mine")
    drug_vectors.save(folder)
    assert len(ontoembed.load(folder)) == len(drug_vectors)
    assert (folder / "notes" / "vectors.safetensors").read_text() == "mine"


def test_a_loaded_model_can_be_saved_over_itself(small, tmp_path):
    small.save(tmp_path / "model")
    ontoembed.load(tmp_path / "model").save(tmp_path / "model")
    assert ontoembed.load(tmp_path / "model")["neuron"].tolist() == [2, 2]


@pytest.mark.parametrize("name", ["thesis.tex", "ontoembed.json"])
def test_saving_never_destroys_a_folder_that_is_not_a_model(small, tmp_path, name):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / name).write_text("{}")
    with pytest.raises(ontoembed.OutputError, match="not a model"):
        small.save(tmp_path / "work")
    assert (tmp_path / "work" / name).read_text() == "{}"


@pytest.mark.parametrize(
    ("fault", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space"), ontoembed.OutputError)]
)
def test_an_interrupted_save_leaves_the_earlier_model_and_nothing_else(
    small, drug_vectors, tmp_path, monkeypatch, fault, raised
):
    folder = tmp_path / "out" / "model"
    small.save(folder)
    real = model_module.save_arrays

    def failing(path, arrays):
        real(path, arrays)
        if path.name == "vectors.safetensors":
            raise fault

    monkeypatch.setattr(model_module, "save_arrays", failing)
    with pytest.raises(raised):
        drug_vectors.save(folder)
    assert list(folder.parent.iterdir()) == [folder]
    assert ontoembed.load(folder).ids == small.ids


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("vectors.safetensors", lambda path: path.write_bytes(path.read_bytes()[:-4]), "truncated"),
        ("ontology.safetensors", lambda path: path.unlink(), "lacks ontology.safetensors"),
        ("ontoembed.json", lambda path: path.write_text("{"), "damaged"),
        ("ontoembed.json", lambda path: path.write_text(path.read_text().replace('n": 1', 'n": 99')), "Upgrade"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(small, tmp_path, name, damage, message):
    small.save(tmp_path / "model")
    damage(tmp_path / "model" / name)
    with pytest.raises(ontoembed.InputError, match=message):
        ontoembed.load(tmp_path / "model")
