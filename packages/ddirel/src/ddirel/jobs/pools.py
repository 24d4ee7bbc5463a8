"""What a pool of workers is, and the pool of processes on this machine."""

import multiprocessing
import os
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

_BYTES_PER_WORKER = 1300 << 20
"""What a process with a model of the default size takes at most."""


class Pool(NamedTuple):
    size: int
    submit: Callable[[int, Any], Future[Any]]
    """Gives a task to the free worker of that number. The future fails only if the worker is lost."""


def cores() -> int:
    import loky

    return int(loky.cpu_count())  # it knows of affinity and of containers' limits


def affordable_workers(may_use_gpu: bool) -> int:
    """One for each core, as far as the free memory reaches. One alone where a GPU may do the work, or it must."""
    import psutil

    # A daemon, such as a worker of the caller's own pool, cannot start processes.
    if multiprocessing.current_process().daemon or (may_use_gpu and shutil.which("nvidia-smi")):
        return 1
    return max(min(cores(), int(psutil.virtual_memory().available) // _BYTES_PER_WORKER), 1)


def thread_limits(workers: int) -> dict[str, str]:
    """The environment in which so many workers share this machine's cores, within the user's own limits."""
    share = max(cores() // workers, 1)
    names = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
    limits = {name: os.environ.get(name, "") for name in names}
    return {name: str(min(int(limit), share) if limit.isdecimal() else share) for name, limit in limits.items()}


@contextmanager
def process_pool(work: Callable[[bytes, Any], Any], job: bytes, size: int) -> Iterator[Pool]:
    """Processes that call `work(job, task)`. Each has its own executor, so that its death spares the others."""
    import loky

    executors: dict[int, Any] = {}

    def submit(number: int, task: Any) -> Any:
        with suppress(KeyError, BrokenExecutor):
            return executors[number].submit(work, job, task)
        executors[number] = loky.ProcessPoolExecutor(
            1, initializer=_end_with_parent, initargs=(os.getpid(),), env=thread_limits(size)
        )
        return executors[number].submit(work, job, task)

    try:
        yield Pool(size, submit)
    finally:
        for executor in executors.values():
            executor.shutdown(kill_workers=True)


def _end_with_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end if that is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # on Windows, a virtual environment's launcher stands between the two
        threading.Thread(target=watch, daemon=True).start()
