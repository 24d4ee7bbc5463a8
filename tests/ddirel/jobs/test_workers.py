import logging
import os
import time
from types import SimpleNamespace

import pytest

from ddirel.jobs.pools import affordable_workers, thread_limits
from ddirel.jobs.settings import WorkerSettings
from ddirel.jobs.workers import start_workers
from ontoembed import InputError, ResourceError

TWO = WorkerSettings(workers=2)


def test_results_keep_their_order_and_only_a_lost_task_is_repeated(tmp_path, caplog):
    def job(number):
        with (tmp_path / "started").open("a") as file:
            file.write(f"{number}\n")
        if number == 3 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        time.sleep(0.1 * (number % 2 == 0))
        if number == 5:
            logging.getLogger("ddirel").warning("five is odd")
        return number * number

    with start_workers(job, TWO, gpu=False) as workers:
        assert list(workers.map(range(8))) == [number * number for number in range(8)]
    assert sorted(map(int, (tmp_path / "started").read_text().split())) == [0, 1, 2, 3, 3, 4, 5, 6, 7]
    assert sorted(caplog.messages) == ["A worker was lost. Its task is given out again.", "five is odd"]


@pytest.mark.parametrize(
    ("free_gigabytes", "gpu", "expected"), [(64, False, 8), (3, False, 2), (0, False, 1), (64, True, 1)]
)
def test_the_default_number_of_workers_fits_the_cores_the_memory_and_a_gpu(monkeypatch, free_gigabytes, gpu, expected):
    monkeypatch.setattr("ddirel.jobs.pools.cores", lambda: 8)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=free_gigabytes << 30))
    monkeypatch.setattr("shutil.which", lambda program: gpu)
    assert affordable_workers(may_use_gpu=True) == expected


def test_workers_share_the_cores_within_the_users_limit(monkeypatch):
    monkeypatch.setattr("ddirel.jobs.pools.cores", lambda: 8)
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    monkeypatch.setenv("MKL_NUM_THREADS", "1")
    assert thread_limits(4)["OMP_NUM_THREADS"] == "2"
    assert thread_limits(4)["MKL_NUM_THREADS"] == "1"


def test_errors_arrive_as_they_are_and_a_task_that_always_kills_ends_the_job():
    def job(task):
        if task == "deadly":
            os._exit(1)
        raise InputError("Mend it.")

    with start_workers(job, TWO, gpu=False) as workers:
        with pytest.raises(InputError, match=r"^Mend it\.$"):
            list(workers.map(["faulty"]))
        with pytest.raises(ResourceError, match="lost 4 times"):
            list(workers.map(["deadly"]))
