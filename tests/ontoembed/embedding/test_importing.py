import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

import ontoembed
from ontoembed.embedding.importing import import_vectors
from ontoembed.io import word2vec

IDS = ["DRUG:0007", "DRUG:0008", "β-lactam"]
VECTORS = np.array([[1, 0.5], [1, 0.25], [-3e-5, 2]], "f")


@given(arrays("f", (3, 4), elements=st.floats(-1e6, 1e6, width=32)), st.booleans())
def test_what_gensim_writes_is_read_whatever_the_name(tmp_path_factory, vectors, binary):
    path = tmp_path_factory.getbasetemp() / "vectors"
    keyed = pytest.importorskip("gensim.models").KeyedVectors(4)
    keyed.add_vectors(IDS, vectors)
    keyed.save_word2vec_format(str(path), binary=binary)
    found = import_vectors(path)
    assert found.ids == IDS
    assert np.array_equal(found.vectors, vectors)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("suffix", ["npz", "txt", "bin"])
def test_exports_come_back_the_same(tmp_path, suffix, form):
    ontoembed.Embedding(ontoembed.Ontology.of_ids(IDS), form(VECTORS)).export(tmp_path / f"v.{suffix}")
    assert np.array_equal(import_vectors(tmp_path / f"v.{suffix}")[IDS], VECTORS)


def test_a_binary_file_is_read_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(word2vec, "_BLOCK_BYTES", 5)
    ontoembed.Embedding(ontoembed.Ontology.of_ids(IDS), VECTORS).export(tmp_path / "v.bin")
    assert np.array_equal(import_vectors(tmp_path / "v.bin")[IDS], VECTORS)


def test_a_binary_vector_may_start_with_a_line_feed(tmp_path):
    vector = np.frombuffer(b"7\n\x80?", "<f4")
    (tmp_path / "v").write_bytes(b"1 1\na " + vector.tobytes())
    assert import_vectors(tmp_path / "v")["a"] == vector


def test_text_needs_no_header_and_may_be_compressed(tmp_path):
    (tmp_path / "v").write_bytes(gzip.compress(b"\xef\xbb\xbfa 1 2 \r\n\r\nb\t3\t4\r\n"))
    assert import_vectors(tmp_path / "v")[["a", "b"]].tolist() == [[1, 2], [3, 4]]


def test_an_ontology_gives_labels_and_a_current_id_wins_over_an_old_one(cli, obo, tmp_path):
    terms = obo("[Term]\nid: GO:1\nname: one\nalt_id: GO:8\n\n[Term]\nid: GO:2\nname: two\nalt_id: GO:9\n")
    ids = ["GO:8", "http://purl.obolibrary.org/obo/GO_1", "word", "GO:9"]
    np.savez(tmp_path / "v.npz", ids=ids, vectors=np.arange(8.0).reshape(4, 2))
    result = cli("import", tmp_path / "v.npz", "--ontology", terms, "-o", tmp_path / "model")
    saved = ontoembed.load(tmp_path / "model")
    assert saved.ids == ["GO:1", "GO:2"]
    assert saved[["one", "two"]].tolist() == [[2, 3], [6, 7]]
    assert "2 ids" in result.stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no vectors"),
        (b"3 2\na 1 2\nb 3 4\n", "announces 3"),
        (b"2 2\na 1 2\nb 3\n", "line 3"),
        (b"a 1,5 2\n", "line 1"),
        (b"a 1 2\nb 3 4 5\n", "line 2: more than 2"),
        (b"2 1\na 1 2\nb 3 4\n", "every line has more"),
        (b"0.5\t1\n0.25\t2\n", "no ids"),
        (b"\x80\x04pickled", "pickle"),
        (b"a 1 2\nb nan 2\n", "'b' is not finite"),
        (b"a 1 2\na 3 4\n", "several vectors for 'a'"),
        (b"2 2\na " + bytes(8) + b"b " + bytes(5), "within vector 2"),
        (b"1 2\na " + bytes(8) + b"b " + bytes(8), "goes on"),
        (b"PK\x03\x04 cut", "truncated or damaged"),
        ({"vectors": VECTORS}, "not ids and vectors"),
        ({"ids": IDS[:2], "vectors": VECTORS}, "one row per id"),
        ({"ids": np.array(IDS, object), "vectors": VECTORS}, "dtype=str"),
    ],
)
def test_a_bad_file_gets_one_message_and_no_model(cli, tmp_path, content, message):
    path = tmp_path / "v.npz"
    np.savez(path, **content) if isinstance(content, dict) else path.write_bytes(content)
    result = cli("import", path, "-o", tmp_path / "model")
    assert result.exit_code == 1
    assert message in result.stderr
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize("name", ["v.npz", "v.txt", "v.txt.gz", "v.bin.xz", "v.tsv", "v.tsv.gz", "v.parquet"])
def test_ids_vectors_and_metric_come_back_from_an_export(tmp_path, name):
    ids = ["-1", "007", "β-lactam"]
    ontoembed.Embedding(ontoembed.Ontology.of_ids(ids), VECTORS / 4, "poincare").export(tmp_path / name)
    imported = import_vectors(tmp_path / name)
    assert imported.ids == ids
    assert np.array_equal(imported.vectors, VECTORS / 4)
    assert imported.metric == "poincare"


def test_the_metric_of_earlier_vectors_of_that_name_is_not_applied(tmp_path):
    for vectors, metric in ((VECTORS / 4, "poincare"), (VECTORS, "cosine")):
        ontoembed.Embedding(ontoembed.Ontology.of_ids(IDS), vectors, metric).export(tmp_path / "v.txt")
    assert import_vectors(tmp_path / "v.txt").metric == "cosine"


def test_vectors_that_fill_the_unit_ball_get_a_hint(obo, caplog):
    import_vectors(obo("a 0.1 0\nb 0 0.95\n"))
    assert "--metric poincare" in caplog.text


@pytest.mark.parametrize("key", ["edge of a leaf", "interleukin 6", "toy\xa0word", "\xa0"])
def test_a_key_may_hold_spaces(obo, key):
    imported = import_vectors(obo(f"2 2\n{key} 0.5 2\nother 3 4\n"))
    assert imported.ids == [key, "other"]
    assert imported.vectors.tolist() == [[0.5, 2], [3, 4]]


def test_ids_with_spaces_find_their_concepts_again(graph, tmp_path):
    ontology = graph([("leaf margin", "is_a", "plant_part")])
    ontoembed.Embedding(ontology, VECTORS[:2]).export(tmp_path / "v.txt")
    assert import_vectors(tmp_path / "v.txt", ontology).ids == ontology.ids


def test_an_npz_is_held_to_the_limit_on_expansion(tmp_path, monkeypatch):
    monkeypatch.setattr("ontoembed.io.unpacking.ALWAYS_ALLOWED_BYTES", 1 << 20)
    np.savez_compressed(tmp_path / "v.npz", ids=["a"], vectors=np.zeros((1, 1 << 20), "f"))
    with pytest.raises(ontoembed.InputError, match="expands"):
        import_vectors(tmp_path / "v.npz")


def test_importing_does_not_replace_a_trained_model_of_the_default_name(cli, drug_vectors, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drug_vectors.save("drugs.model")
    drug_vectors.export("drugs.npz")
    assert "-o drugs.model" in cli("import", "drugs.npz").stderr
    assert ontoembed.load("drugs.model").ontology.labels == drug_vectors.ontology.labels


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_the_first_vectors_can_be_read_alone(tmp_path, name):
    ontoembed.Embedding(ontoembed.Ontology.of_ids(IDS), VECTORS).export(tmp_path / name)
    keys, vectors = word2vec.read_word2vec(ontoembed.InputFile(tmp_path / name), limit=2)
    assert keys == IDS[:2]
    assert np.array_equal(vectors, VECTORS[:2])
