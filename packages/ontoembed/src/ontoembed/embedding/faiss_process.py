"""Runs FAISS in a child process.

FAISS and torch each bring their own OpenMP library, and on macOS a process that loads both aborts. So the user's
process never imports FAISS.
"""

import os
import pickle
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ontoembed.core.errors import ResourceError
from ontoembed.core.matrices import Dense
from ontoembed.embedding.metrics import Metric

_WORKER = Path(__file__).with_name("faiss_worker.py")


class FaissProcess:
    """A `faiss_worker.Worker` in a child process, which ends with this object."""

    def __init__(self) -> None:
        self._process = subprocess.Popen([sys.executable, "-P", _WORKER], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._owner = os.getpid()
        self._lock = threading.Lock()
        self.close = weakref.finalize(self, _stop, self._process)

    def call(self, method: str, *arguments: Any) -> Any:
        """The result of one of the worker's methods. What it raises is raised here."""
        requests, replies = self._process.stdin, self._process.stdout
        if os.getpid() != self._owner or not requests or not replies or not self.close.alive:
            raise ResourceError("This index was interrupted, or built by another process. Build it again.")
        with self._lock:
            try:
                pickle.dump((method, arguments), requests, pickle.HIGHEST_PROTOCOL)
                requests.flush()
                result = pickle.load(replies)
            except (BrokenPipeError, EOFError, pickle.UnpicklingError) as error:
                self.close()
                raise ResourceError("FAISS stopped. Check that faiss-cpu is installed and memory suffices.") from error
            except BaseException:
                self.close()  # or the next call would get this one's reply
                raise
        if isinstance(result, Exception):
            raise result
        return result


def _stop(process: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), process:
        process.kill()


def write_flat_index(blocks: Iterable[Dense], dim: int, metric: Metric, path: Path) -> None:
    """Write an exact FAISS index of all the blocks' vectors."""
    faiss = FaissProcess()
    faiss.call("create", dim, "Flat", metric.faiss_measure)
    for block in blocks:
        faiss.call("add", metric.prepared(block))
    faiss.call("write", path.absolute())
    faiss.close()
