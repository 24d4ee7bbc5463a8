"""Search speed: `similar` as a whole process and beside gensim, and the approximate index beside exact FAISS search.

python benchmarks/search.py MODEL
python benchmarks/search.py big.model --generate 3000000 --similar-only
"""

import argparse
import multiprocessing
import time

import numpy as np
from embeddings import ONTOEMBED
from processes import measure

import ontoembed
from ontoembed.embedding.search import nearest


def generate(folder: str, size: int) -> None:
    """Random vectors: exact search takes as long whatever they hold."""
    vectors = np.random.default_rng(0).random((size, 300), np.float32)
    ontology = ontoembed.Ontology.of_ids((f"X:{n}" for n in range(size)), (f"concept {n}" for n in range(size)))
    ontoembed.Embedding(ontology, vectors).save(folder)


def repeated(embedding: ontoembed.Embedding) -> None:
    from gensim.models import KeyedVectors

    keyed = KeyedVectors(embedding.dim)
    keyed.add_vectors(embedding.ids, embedding.vectors)
    for name, search in (("similar", embedding.similar), ("gensim's most_similar", keyed.most_similar)):
        start = time.perf_counter()
        for concept in embedding.ids[:500]:
            search(concept)
        print(f"{name}, in Python: {(time.perf_counter() - start) / len(embedding.ids[:500]) * 1000:.1f} ms a call")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--generate", type=int, metavar="SIZE", help="first write MODEL, with random vectors")
    parser.add_argument("--similar-only", action="store_true")
    args = parser.parse_args()
    if args.generate:  # in a process of its own, because a child inherits its parent's peak memory
        writer = multiprocessing.Process(target=generate, args=(args.model, args.generate))
        writer.start()
        writer.join()
    embedding = ontoembed.load(args.model)
    run = measure([*ONTOEMBED, "similar", args.model, embedding.ontology.column("id")[-1].as_py()])
    print(f"similar, {len(embedding):,} vectors: {run.seconds:.2f} s, {run.megabytes / 1000:.2f} GB")
    if args.similar_only:
        return
    vectors = embedding.vectors
    repeated(embedding)
    start = time.perf_counter()
    exact = nearest(vectors, vectors, 11)[0]
    print(f"ten nearest of every concept, exact: {time.perf_counter() - start:.2f} s")
    for wanted in (0.95, 0.98):
        start = time.perf_counter()
        index = ontoembed.SearchIndex(vectors, recall=wanted)
        found = index.search(vectors, 11)[0]
        seconds, recall = time.perf_counter() - start, np.mean(found[:, 1:] >= exact[:, -1:] - 1e-5)
        print(f"recall={wanted}: {seconds:.2f} s with building; states {index.recall:.3f}, truly {recall:.3f}")


if __name__ == "__main__":
    main()
