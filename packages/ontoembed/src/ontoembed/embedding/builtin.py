"""The built-in export formats."""

from ontoembed.hooks import Exporter, hookimpl


@hookimpl
def ontoembed_exporters() -> list[Exporter]:
    return [
        Exporter(name, summary, suffixes, f"ontoembed.embedding.formats:write_{name.replace('-', '_')}")
        for name, summary, suffixes in (
            ("npz", "NumPy archive of `ids` and `vectors`", (".npz",)),
            ("word2vec", "word2vec text", (".txt", ".vec")),
            ("word2vec-binary", "word2vec binary", (".bin",)),
            ("gensim", "gensim KeyedVectors", (".kv",)),
            ("parquet", "Parquet table of id, label and vector", (".parquet",)),
            ("tsv", "TensorBoard projector vectors, with NAME.metadata.tsv", (".tsv",)),
            ("faiss", "FAISS index, with NAME.ids.txt", (".faiss", ".index")),
        )
    ]
