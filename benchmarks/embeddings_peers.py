"""Embeds the training part of a written split with another tool, for `embeddings.py --peer`.

    python benchmarks/embeddings_peers.py line split theirs.npz --dim 300

Run it in an environment of its own: `pip install grape obonet scikit-learn`. Each tool has its default settings.
"""

import argparse
from pathlib import Path

import numpy as np

Vectors = tuple[list[str], np.ndarray]


def embed_by_line(split: Path, dim: int) -> Vectors:
    """GRAPE's first-order LINE, on the undirected edges."""
    import pandas
    from grape import Graph
    from grape.embedders import FirstOrderLINEEnsmallen

    edges = pandas.read_csv(split / "train.tsv", sep="\t", names=["subject", "relation", "target"], dtype=str)
    graph = Graph.from_pd(edges_df=edges, edge_src_column="subject", edge_dst_column="target", directed=False)
    table = FirstOrderLINEEnsmallen(embedding_size=dim).fit_transform(graph).get_all_node_embedding()[0]
    return table.index.tolist(), table.to_numpy()


def read_descriptions(split: Path) -> dict[str, str]:
    """For each concept, its label, its parents' labels and its definition."""
    import obonet

    terms = obonet.read_obo(split / "train.obo").nodes
    descriptions = {}
    for concept, term in terms.items():
        parents = [terms[parent].get("name", "") for parent in term.get("is_a", ())]
        definition = term.get("def", "").removesuffix(" []").strip('"')
        descriptions[concept] = ". ".join([term.get("name", ""), *parents, definition])
    return descriptions


def embed_by_tfidf(split: Path, dim: int) -> Vectors:
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer

    descriptions = read_descriptions(split)
    weights = TfidfVectorizer(sublinear_tf=True).fit_transform(descriptions.values())
    return list(descriptions), TruncatedSVD(dim, random_state=0).fit_transform(weights)


def main() -> None:
    peers = {"line": embed_by_line, "tfidf": embed_by_tfidf}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("split", type=Path, help="what `ontoembed evaluate --write-split` wrote")
    parser.add_argument("out", type=Path)
    parser.add_argument("--dim", type=int, default=300)
    args = parser.parse_args()
    ids, vectors = peers[args.peer](args.split, args.dim)
    np.savez(args.out, ids=np.array(ids), vectors=vectors.astype(np.float32))


if __name__ == "__main__":
    main()
