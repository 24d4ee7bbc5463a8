"""The command group that both programs use."""

import gc
import gzip
import importlib
import io
import logging
import os
import pkgutil
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import click

from ontoembed.core.errors import Error
from ontoembed.io.atomic import StrPath, atomic_file, check_apart

_OUTPUTS = ("out", "output", "report")
_GZIP_LEVEL = 4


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
        # Libraries make a million lasting objects. Searching them for garbage, also at exit, costs most of a second.
        gc.set_threshold(200_000)
        try:
            return super().__call__(*args, **kwargs)
        finally:
            gc.freeze()

    def _modules(self) -> dict[str, str]:
        found = pkgutil.iter_modules(importlib.import_module(self._package).__path__)
        return {module.name.rstrip("_").replace("_", "-"): module.name for module in found if module.name[0] != "_"}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = self._modules().get(cmd_name)
        return importlib.import_module(f"{self._package}.{module}").command if module else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _spare_inputs(command, rest, ctx)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        # Unwind on `kill` as on Ctrl-C, so that half-written files are removed.
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            with _logging_to_stderr({"ontoembed", self._package.partition(".")[0]}):
                result = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            raise  # click ends quietly
        except (Error, OSError) as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException("Out of memory. Use a smaller input or a lower dimension.") from error
        finally:
            signal.signal(signal.SIGTERM, previous)
        return result


def _spare_inputs(command: click.Command, arguments: list[str], parent: click.Context) -> None:
    """Refuse to write a result over a file that the same command reads."""
    if isinstance(command, click.Group) and arguments and (inner := command.get_command(parent, arguments[0])):
        command, arguments = inner, arguments[1:]
    values = command.make_context(command.name, list(arguments), parent, resilient_parsing=True).params
    targets: list[StrPath] = []
    inputs: list[StrPath] = []
    for parameter in command.params:
        given = values.get(parameter.name or "")
        for value in given if isinstance(given, tuple) else [given]:
            if isinstance(value, str | Path) and parameter.name in _OUTPUTS:
                targets.append(value)
            # The value of an option, such as `--format html`, may be the name of a folder by chance.
            elif isinstance(value, str | Path) and (isinstance(parameter, click.Argument) or not os.path.isdir(value)):  # noqa: PTH112
                inputs.append(value)
    for target in targets:
        check_apart(target, inputs)


@contextmanager
def output(path: StrPath | None) -> Iterator[TextIO]:
    """Standard output, or a UTF-8 file that appears whole or not at all. It is gzipped if its name ends in .gz."""
    if path is None or path == "-":
        yield sys.stdout
        return
    with atomic_file(path) as staged:
        # Without the time in its header, the same content gives the same file.
        packed = Path(path).suffix == ".gz"
        binary = gzip.GzipFile(staged, "wb", _GZIP_LEVEL, mtime=0) if packed else staged.open("wb")
        with io.TextIOWrapper(binary, encoding="utf-8", newline="") as file:
            yield file


def print_table(rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns on standard output. Cells are shown as they are, less control characters."""
    cells = [["".join(c if c.isprintable() else " " for c in str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage(), file=sys.stderr)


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
