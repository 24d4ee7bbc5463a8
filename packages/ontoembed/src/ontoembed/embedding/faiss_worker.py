"""The program that `FaissProcess` starts. It is the only code that imports FAISS.

It reads pickled calls of `Worker`'s methods from standard input, and writes each result to standard output.
"""

import pickle
import signal
import sys
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.float32]
Hits = tuple[Rows, NDArray[np.int64]]


class Worker:
    """Holds one index. A `measure` is the name of one of FAISS's metric constants."""

    def __init__(self) -> None:
        self._index: Any = None

    def create(self, dim: int, description: str, measure: str) -> None:
        self._index = faiss.index_factory(dim, description, getattr(faiss, measure))

    def train(self, sample: Rows) -> None:
        self._index.train(sample)

    def add(self, vectors: Rows) -> None:
        self._index.add(vectors)

    def search(self, queries: Rows, count: int, lists: int) -> Hits:
        self._index.nprobe = lists
        hits: Hits = self._index.search(queries, count)
        return hits

    def share_read(self, queries: Rows, lists: int) -> float:
        """The mean share of the vectors that a query reads. Equal vectors lie in one list, which may hold most."""
        index = self._index
        sizes = np.array([index.invlists.list_size(number) for number in range(index.nlist)])
        _, probed = index.quantizer.search(queries, min(lists, index.nlist))
        return float(sizes[probed].sum(axis=1).mean() / index.ntotal)

    def write(self, path: Path) -> None:
        with path.open("wb") as file:
            faiss.write_index(self._index, faiss.PyCallbackIOWriter(file.write))  # type: ignore[attr-defined]

    def count_gpus(self) -> int:
        return int(faiss.get_num_gpus())

    def search_on_gpu(self, vectors: Rows, queries: Rows, count: int, measure: str) -> Hits:
        hits: Hits = faiss.knn_gpu(
            faiss.StandardGpuResources(), queries, vectors, count, metric=getattr(faiss, measure)
        )
        return hits


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, whose end closes the pipe
    worker = Worker()
    while True:
        try:
            method, arguments = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        try:
            result = getattr(worker, method)(*arguments)
        except Exception as error:
            result = error
        pickle.dump(result, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
