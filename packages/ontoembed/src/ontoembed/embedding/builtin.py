"""The built-in export formats."""

from ontoembed.hooks import Exporter, hookimpl

_WRITERS = "ontoembed.embedding.formats"


@hookimpl
def ontoembed_exporters() -> list[Exporter]:
    """The formats of vectors."""
    return [
        Exporter("npz", "NumPy archive of `ids` and `vectors`", (".npz",), f"{_WRITERS}:write_npz", keeps_metric=True),
        Exporter("word2vec", "word2vec text", (".txt", ".vec"), f"{_WRITERS}:write_word2vec"),
        Exporter("word2vec-binary", "word2vec binary", (".bin",), f"{_WRITERS}:write_word2vec_binary"),
        Exporter("gensim", "gensim KeyedVectors", (".kv",), f"{_WRITERS}:write_gensim"),
        Exporter("parquet", "Parquet table of id, label and vector", (".parquet",), f"{_WRITERS}:write_parquet"),
        Exporter("tsv", "TensorBoard projector vectors, with NAME.metadata.tsv", (".tsv",), f"{_WRITERS}:write_tsv"),
        Exporter(
            "faiss",
            "FAISS index, with NAME.ids.txt",
            (".faiss", ".index"),
            f"{_WRITERS}:write_faiss",
            keeps_metric=True,
        ),
    ]
