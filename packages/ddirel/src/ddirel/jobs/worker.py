"""What happens inside a worker: it unpacks its job once, and reports each task's result, error and warnings."""

import io
import logging
import pickle
import traceback
import uuid
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from typing import Any, NamedTuple

from ddirel import hooks
from ontoembed import Error
from ontoembed.core.registry import BUILT_IN


class Outcome(NamedTuple):
    result: Any
    error: Exception | None
    warnings: list[str]


def pack(job: Callable[[Any], Any]) -> bytes:
    import cloudpickle

    # A worker may outlive a job, and must not take the next for the same one.
    return bytes(cloudpickle.dumps((job, _Plugins(), uuid.uuid4())))


def work(packed: bytes, task: Any) -> Outcome:
    """Never raises, so that a failure of the call itself means that the worker is lost."""
    handler = _Warnings()
    logging.root.addHandler(handler)
    try:
        job, plugins, _ = _unpack(packed)
        # Progress bars of several workers would tangle on one terminal, and results may be going to standard output.
        with hooks.plugged(plugins), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            return Outcome(job(task), None, handler.messages)
    except (Error, OSError, MemoryError) as error:
        return Outcome(None, error, handler.messages)
    except Exception:  # it may not survive pickling, and its traceback would not
        return Outcome(None, RuntimeError(f"A worker failed:\n{traceback.format_exc()}"), handler.messages)
    finally:
        logging.root.removeHandler(handler)


_unpack = lru_cache(maxsize=1)(pickle.loads)


class _Warnings(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


class _Plugins:
    """Takes along what plugins give, as those that a script has plugged in are not installed."""

    def __init__(self) -> None:
        self._formats, self._sources, self._models = (
            [entry.item for entry in hooks.registry.entries(f"ddirel_{kind}").values() if entry.plugin != BUILT_IN]
            for kind in ("formats", "knowledge_sources", "models")
        )

    @hooks.hookimpl
    def ddirel_formats(self) -> list[hooks.Format]:
        return self._formats

    @hooks.hookimpl
    def ddirel_knowledge_sources(self) -> list[hooks.KnowledgeSource]:
        return self._sources

    @hooks.hookimpl
    def ddirel_models(self) -> list[hooks.Model]:
        return self._models
