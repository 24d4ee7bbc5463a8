"""Progress bars on standard error."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

log = logging.getLogger(__name__)
T = TypeVar("T")
SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances a bar with a time estimate. Without a terminal, long jobs log a line at times."""
    if not sys.stderr.isatty():
        yield _logger(description, total)
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(description), total=total)
        yield lambda amount: bar.advance(task, amount)


def track(items: Iterable[T], description: str, total: float | None) -> Iterator[T]:
    """The items, with a bar that advances by one for each."""
    with progress(description, total) as advance:
        for item in items:
            yield item
            advance(1)


def _logger(description: str, total: float | None) -> Callable[[float], None]:
    start = last = time.monotonic()
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal last, done
        done += amount
        if total and done and (now := time.monotonic()) - last > SECONDS_BETWEEN_LINES:
            last = now
            log.info(f"{description}: {done / total:.0%}, about {(now - start) * (total / done - 1):.0f} s left")

    return advance
