"""Finds what built-ins and plugins give through pluggy hooks."""

import importlib
import logging
import pkgutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, NamedTuple

import pluggy

from ontoembed.support.errors import NotFoundError, ResourceError

log = logging.getLogger(__name__)

Code = str | Callable[..., Any]
"""A function or class, or "module:name" so that it is imported only when it is used."""


def resolve(code: Code) -> Any:
    try:
        return pkgutil.resolve_name(code) if isinstance(code, str) else code
    except ImportError as error:
        raise ResourceError(f"{code} cannot be imported: {error}. Install the missing package.") from error


class Entry(NamedTuple):
    plugin: str
    item: Any


class Registry:
    """The named items of one project. Each hook takes no argument and returns a list of things with a `name`."""

    def __init__(self, project: str, specification: type, builtins: Sequence[str]) -> None:
        self._project, self._specification, self._builtins = project, specification, builtins
        self._extra: ContextVar[tuple[object, ...]] = ContextVar(f"{project} plugins", default=())
        self._manager = cache(self._new_manager)
        self._entries = cache(self._collect)

    @contextmanager
    def plugged(self, *plugins: object) -> Iterator[None]:
        """Use modules or objects with hook implementations inside a `with` block, without packaging them."""
        token = self._extra.set(self._extra.get() + plugins)
        try:
            yield
        finally:
            self._extra.reset(token)

    def entries(self, hook: str) -> dict[str, Entry]:
        """What a hook gives, by name, with the plugin that gives it. Built-ins come first."""
        return self._entries(hook, self._extra.get())

    def all(self, hook: str) -> dict[str, Any]:
        return {name: entry.item for name, entry in self.entries(hook).items()}

    def get(self, hook: str, name: str, what: str) -> Any:
        items = self.all(hook)
        if name not in items:
            raise NotFoundError(f"There is no {what} '{name}'. Choose from: {', '.join(items)}.")
        return items[name]

    def _new_manager(self, extra: tuple[object, ...]) -> pluggy.PluginManager:
        from importlib.metadata import entry_points

        manager = pluggy.PluginManager(self._project)
        manager.add_hookspecs(self._specification)
        for module in self._builtins:
            manager.register(importlib.import_module(module), module)
        for point in sorted(entry_points(group=self._project), key=lambda point: point.name):
            with _contained(point.name):
                manager.register(point.load(), point.name)
        for plugin in extra:
            manager.register(plugin, getattr(plugin, "__name__", type(plugin).__name__))
        return manager

    def _collect(self, hook: str, extra: tuple[object, ...]) -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        # One implementation at a time, so that a fault has a name and spares the others.
        for implementation in getattr(self._manager(extra).hook, hook).get_hookimpls():
            plugin = "built-in" if implementation.plugin_name in self._builtins else implementation.plugin_name
            with _contained(plugin):
                for item in implementation.function():
                    if item.name in found:
                        owner = found[item.name].plugin
                        log.warning(f"Plugin '{plugin}' gives '{item.name}', which {owner} already gives; ignored.")
                    else:
                        found[item.name] = Entry(plugin, item)
        return found


@contextmanager
def _contained(plugin: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.warning(f"Plugin '{plugin}' failed to load and is left out ({type(error).__name__}: {error}).")
