"""Runs the tasks of a job here, in other processes or on Ray, and repeats those whose worker is lost."""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

from ddirel.jobs.cluster import ray_pool
from ddirel.jobs.pools import Pool, process_pool
from ddirel.jobs.settings import WorkerSettings
from ddirel.jobs.worker import TaskReport, pack, work
from ontoembed import ResourceError

log = logging.getLogger(__name__)
Task = TypeVar("Task")
Result = TypeVar("Result")
_ATTEMPTS = 4
_RESULTS_WAITING = 4
"""For each worker, how many results may wait for an earlier one."""


class _Running(NamedTuple):
    number: int
    task: Any
    worker: int
    attempt: int = 1


class Workers(Generic[Task, Result]):
    def __init__(self, job: Callable[[Task], Result], pool: Pool | None = None) -> None:
        self._job, self._pool = job, pool
        self.count = pool.size if pool else 1

    def map(self, tasks: Iterable[Task]) -> Iterator[Result]:
        """The result of each task, in their order. Tasks are taken as workers become free."""
        return (result for _, result in self._results(tasks, ordered=True))

    def as_completed(self, tasks: Iterable[Task]) -> Iterator[tuple[int, Result]]:
        """The number (from 0) and the result of each task, so that a long one holds up no other."""
        return self._results(tasks, ordered=False)

    def _results(self, tasks: Iterable[Task], ordered: bool) -> Iterator[tuple[int, Result]]:
        if (pool := self._pool) is None:
            yield from enumerate(map(self._job, tasks))
            return
        upcoming = enumerate(tasks)
        next_task = next(upcoming, None)  # one is kept ready, so that no worker waits while it is read
        free_workers = list(range(pool.size))
        running: dict[Future[TaskReport], _Running] = {}
        done: dict[int, TaskReport] = {}
        yielded = 0
        while next_task or running or done:
            while next_task and free_workers and len(done) <= _RESULTS_WAITING * pool.size:
                number, task = next_task
                worker = free_workers.pop()
                running[pool.submit(worker, task)] = _Running(number, task, worker)
                next_task = next(upcoming, None)
            due = yielded if ordered else min(done, default=-1)
            if due in done:
                yielded += 1
                yield due, _take_result(done.pop(due))
                continue
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                ended = running.pop(future)
                if (loss := future.exception()) is None:
                    done[ended.number] = future.result()
                    free_workers.append(ended.worker)
                else:
                    retry = _retry(ended, loss)
                    running[pool.submit(retry.worker, retry.task)] = retry


@contextmanager
def start_workers(job: Callable[[Task], Result], where: WorkerSettings, gpu: bool) -> Iterator[Workers[Task, Result]]:
    """Workers that each get one copy of `job`, which may keep what it loads. A task must be safe to repeat."""
    if where.ray is None and (where.workers or 1) == 1:
        yield Workers(job)
        return
    packed = pack(job)
    with (
        process_pool(work, packed, where.workers or 1)
        if where.ray is None
        else ray_pool(work, packed, where.workers, where.ray, gpu)
    ) as pool:
        yield Workers(job, pool)


def _retry(lost: _Running, loss: BaseException) -> _Running:
    if lost.attempt == _ATTEMPTS:
        raise ResourceError(
            f"A worker was lost {_ATTEMPTS} times at the same task ({' '.join(str(loss).split())[:300]}). If memory "
            "ran out, use fewer workers."
        ) from loss
    log.warning("A worker was lost. Its task is given out again.")
    return lost._replace(attempt=lost.attempt + 1)


def _take_result(report: TaskReport) -> Any:
    for message in report.warnings:
        log.warning(message)
    if report.error:
        raise report.error
    return report.result
