import logging
import os
import time

import pytest

from ddirel.jobs.settings import WorkerSettings
from ddirel.jobs.workers import started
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

    with started(job, TWO, gpu=False) as workers:
        assert list(workers.map(range(8))) == [number * number for number in range(8)]
    assert sorted(map(int, (tmp_path / "started").read_text().split())) == [0, 1, 2, 3, 3, 4, 5, 6, 7]
    assert sorted(caplog.messages) == ["A worker was lost. Its task is given out again.", "five is odd"]


def test_errors_arrive_as_they_are_and_a_task_that_always_kills_ends_the_job():
    def job(task):
        if task == "deadly":
            os._exit(1)
        raise InputError("Mend it.")

    with started(job, TWO, gpu=False) as workers:
        with pytest.raises(InputError, match=r"^Mend it\.$"):
            list(workers.map(["faulty"]))
        with pytest.raises(ResourceError, match="lost 4 times"):
            list(workers.map(["deadly"]))
