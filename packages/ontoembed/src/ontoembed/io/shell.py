"""The command group that both programs use."""

import gc
import importlib
import io
import logging
import os
import pkgutil
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

from ontoembed.core.errors import Error
from ontoembed.io.protection import protect_inputs
from ontoembed.io.workspace import lack_of_room


class Program(click.Group):
    """Each public module of `package` is a command, held in its `command`; `import_` is named `import`.

    Failures that users can mend end in one message and no traceback.
    """

    def __init__(self, *args: Any, package: str, **kwargs: Any) -> None:
        super().__init__(*args, context_settings={"help_option_names": ["-h", "--help"]}, **kwargs)
        self._package = package

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Run as the process's own program."""
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own pool holds on to what it frees
        # A thread that spins while it waits takes the core from the one that it waits for, if other programs are busy.
        if "OMP_WAIT_POLICY" not in os.environ:
            os.environ["OMP_WAIT_POLICY"] = "PASSIVE"
            os.environ.setdefault("GOMP_SPINCOUNT", "2000")  # bridges the gap between two operations of torch
        # Libraries make a million lasting objects. Searching them for garbage, also at exit, costs most of a second.
        gc.set_threshold(200_000)
        try:
            return super().__call__(*args, **kwargs)
        finally:
            gc.freeze()

    def _modules(self) -> dict[str, str]:
        modules = pkgutil.iter_modules(importlib.import_module(self._package).__path__)
        names = [module.name for module in modules if not module.name.startswith("_")]
        return {name.rstrip("_").replace("_", "-"): name for name in names}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = self._modules().get(cmd_name)
        return importlib.import_module(f"{self._package}.{module}").command if module else None

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        # Unwind on `kill` as on Ctrl-C, so that half-written files are removed.
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with _logging_to_stderr({"ontoembed", self._package.partition(".")[0]}), protect_inputs():
                result = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            raise  # click ends quietly
        except (Error, OSError) as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException("Out of memory. Use a smaller input or a lower dimension.") from error
        except Exception as error:
            if cause := lack_of_room(error):
                raise click.ClickException(f"Cannot write: {cause}. Make room, and run it again.") from error
            raise
        finally:
            signal.signal(signal.SIGTERM, previous)
        return result


def print_table(rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns on standard output. Cells are shown as they are, less control characters."""
    cells = [["".join(c if c.isprintable() else " " for c in str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + record.getMessage(), file=sys.stderr, flush=True)


@contextmanager
def _logging_to_stderr(packages: set[str]) -> Iterator[None]:
    handler = _Messages()
    loggers = [logging.getLogger(package) for package in packages]
    for logger in loggers:
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
