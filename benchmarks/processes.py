"""Runs a command and measures it. Needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    """The peak. It starts from the caller's own size, so a caller must stay small."""
    last_line: str
    """Of standard output."""


def measure(command: Sequence[str | Path], folder: Path | None = None, limit: float = 86_400) -> Run:
    """Raises `CalledProcessError` if the command fails, or is killed after `limit` seconds."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=errors)
        (timer := threading.Timer(limit, process.kill)).start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            timer.cancel()
        seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            raise subprocess.CalledProcessError(process.returncode, command, stderr=errors.read())
        output.seek(max(output.tell() - 10_000, 0))
        last_line = output.read().decode(errors="replace").rstrip().rpartition("\n")[2]
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(seconds, usage.ru_utime + usage.ru_stime, megabytes, last_line)
