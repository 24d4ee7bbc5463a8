import faiss
import numpy as np
import pytest
import torch
from pyarrow import parquet
from scipy import sparse

import ontoembed
from ontoembed.embedding import formats

IDS = ["X:007", "é:2", "NA"]
VECTORS = np.array([[1 / 3, -2e-12], [5e20, 0], [-1, 7]], np.float32)


@pytest.fixture(params=[np.asarray, sparse.csr_array])
def embedding(request):
    return ontoembed.Embedding(ontoembed.Ontology.of_ids(IDS, ["=1+1", "two\tlines\nhere", ""]), request.param(VECTORS))


def test_numpy_or_scipy_reads_npz_without_pickle(embedding, tmp_path):
    embedding.export(tmp_path / "v.npz")
    stored = np.load(tmp_path / "v.npz", allow_pickle=False)
    vectors = sparse.load_npz(tmp_path / "v.npz").toarray() if sparse.issparse(embedding.vectors) else stored["vectors"]
    assert stored["ids"].tolist() == IDS
    assert vectors.tolist() == VECTORS.tolist()


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.kv"])
def test_gensim_reads_its_formats_exactly(embedding, tmp_path, name):
    reader, path = pytest.importorskip("gensim.models").KeyedVectors, str(tmp_path / name)
    embedding.export(path)
    keyed = reader.load(path) if name == "v.kv" else reader.load_word2vec_format(path, binary=name == "v.bin")
    assert keyed.index_to_key == IDS
    assert keyed[IDS].tolist() == VECTORS.tolist()


def test_pyarrow_reads_parquet(embedding, tmp_path):
    embedding.export(tmp_path / "v.parquet")
    row = parquet.read_table(tmp_path / "v.parquet").to_pylist()[2]
    vector = {"indices": [0, 1], "values": [-1, 7]} if sparse.issparse(embedding.vectors) else {"vector": [-1, 7]}
    assert row == {"id": "NA", "label": "", **vector}


def test_tsv_has_a_line_of_metadata_per_vector_and_labels_stay_text(embedding, tmp_path):
    embedding.export(tmp_path / "v.tsv")
    assert np.loadtxt(tmp_path / "v.tsv", np.float32, delimiter="\t").tolist() == VECTORS.tolist()
    lines = (tmp_path / "v.metadata.tsv").read_text(encoding="utf-8").splitlines()
    assert lines == ["label\tid", "'=1+1\tX:007", "two lines here\té:2", "NA\tNA"]


def test_the_faiss_index_finds_what_similar_finds(drug_vectors, tmp_path):
    drug_vectors.export(tmp_path / "v.faiss")
    _, rows = faiss.read_index(str(tmp_path / "v.faiss")).search(drug_vectors[["warfarin"]], 4)
    ids = (tmp_path / "v.ids.txt").read_text().splitlines()
    assert [ids[row] for row in rows[0, 1:]] == [neighbour.id for neighbour in drug_vectors.similar("warfarin", 3)]


def test_the_torch_layer_gives_the_same_rows(embedding):
    assert embedding.to_torch()(torch.tensor([2, 0])).tolist() == VECTORS[[2, 0]].tolist()


def test_a_large_sparse_embedding_is_not_made_dense(drugs, tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_DENSIFIED_VALUES", 100)
    with pytest.raises(ontoembed.OutputError, match="stay sparse"):
        ontoembed.train(drugs, "civ").export(tmp_path / "v.txt")
    assert not list(tmp_path.iterdir())


def test_an_unknown_suffix_lists_the_known_ones(embedding, tmp_path):
    with pytest.raises(ontoembed.SettingError, match=r"\.parquet"):
        embedding.export(tmp_path / "v.xyz")
