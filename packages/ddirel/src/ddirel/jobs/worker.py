"""What happens inside a worker: it unpacks its job once, and reports each task's result, error and warnings."""

import io
import logging
import pickle
import traceback
import uuid
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, NamedTuple, get_args, get_type_hints

from ddirel import hooks
from ontoembed import Error
from ontoembed.core.registry import BUILT_IN


class TaskReport(NamedTuple):
    result: Any
    error: Exception | None
    warnings: list[str]


def pack(job: Callable[[Any], Any]) -> bytes:
    import cloudpickle

    # A worker may outlive a job, and must not take the next for the same one.
    return bytes(cloudpickle.dumps((job, _given_by_plugins(), uuid.uuid4())))


def work(packed: bytes, task: Any) -> TaskReport:
    """Never raises, so that a failure of the call itself means that the worker is lost."""
    handler = _Warnings()
    logging.root.addHandler(handler)
    try:
        job, items, _ = _unpack(packed)
        # Progress bars of several workers would tangle on one terminal, and results may be going to standard output.
        with hooks.plugged(_as_plugin(items)), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            return TaskReport(job(task), None, handler.messages)
    except (Error, OSError, MemoryError) as error:
        return TaskReport(None, error, handler.messages)
    except Exception:  # it may not survive pickling, and its traceback would not
        return TaskReport(None, RuntimeError(f"A worker failed:\n{traceback.format_exc()}"), handler.messages)
    finally:
        logging.root.removeHandler(handler)


_unpack = lru_cache(maxsize=1)(pickle.loads)


class _Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def _given_by_plugins() -> dict[str, list[Any]]:
    """By hook. They are taken along, as the plugins that a script has plugged in are not installed."""
    items_by_hook = {}
    for name, hook in vars(hooks.Hooks).items():
        if name.startswith("ddirel_"):
            [kind] = get_args(get_type_hints(hook)["return"])
            entries = hooks.registry.entries(kind).values()
            items_by_hook[name] = [entry.item for entry in entries if entry.plugin != BUILT_IN]
    return items_by_hook


def _as_plugin(items_by_hook: dict[str, list[Any]]) -> object:
    def implement(items: list[Any]) -> Callable[[], list[Any]]:
        return hooks.hookimpl(lambda: items)

    return SimpleNamespace(**{name: implement(items) for name, items in items_by_hook.items()})
