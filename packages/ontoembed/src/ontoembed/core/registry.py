"""Finds what built-ins and plugins give through pluggy hooks. A faulty plugin is named, and spares the others."""

import dataclasses
import logging
import pkgutil
import typing
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import Any, NamedTuple

import pluggy

from ontoembed.core.errors import Error, NotFoundError, ResourceError
from ontoembed.core.settings import NoSettings, kind_of

log = logging.getLogger(__name__)
BUILT_IN = "built-in"
_IGNORED = "It is ignored; rename it, or uninstall a plugin."

Code = str | Callable[..., Any]
"""A function or class, or "module:name" so that it is imported only when it is used."""


def resolve(code: Code) -> Any:
    if not isinstance(code, str):
        return code
    try:
        return pkgutil.resolve_name(code)
    except (Exception, SystemExit) as error:
        package = code.partition(":")[0].partition(".")[0]
        raise ResourceError(
            f"The package {package} failed to load {code} ({_cause(error)}). Install what it lacks, or reinstall it."
        ) from error


class Entry(NamedTuple):
    plugin: str
    item: Any


Entries = dict[str, dict[str, Entry]]
"""By hook, then by name."""


class Registry:
    """The named items of one project. Each hook takes no argument and returns a list of things with a `name`."""

    def __init__(self, project: str, specification: type, builtins: Sequence[str]) -> None:
        self._project, self._specification, self._builtins = project, specification, builtins
        hooks = {name: hook for name, hook in vars(specification).items() if name.startswith(f"{project}_")}
        self._classes = {name: typing.get_args(hook.__annotations__["return"])[0] for name, hook in hooks.items()}
        self._plugged: ContextVar[Entries] = ContextVar(f"{project} plugins")

    @contextmanager
    def plugged(self, *plugins: object) -> Iterator[None]:
        """Use modules or objects with hook implementations inside a `with` block, without packaging them."""
        entries = {hook: dict(self.entries(hook)) for hook in self._classes}
        for plugin in plugins:
            self._add(entries, getattr(plugin, "__name__", type(plugin).__name__), plugin)
        token = self._plugged.set(entries)
        try:
            yield
        finally:
            self._plugged.reset(token)

    def entries(self, hook: str) -> dict[str, Entry]:
        """What a hook gives, by name, with the plugin that gives it. Built-ins come first."""
        return (self._plugged.get(None) or self._installed)[hook]

    def all(self, hook: str) -> dict[str, Any]:
        return {name: entry.item for name, entry in self.entries(hook).items()}

    def get(self, hook: str, name: str, what: str) -> Any:
        items = self.all(hook)
        if name not in items:
            raise NotFoundError(
                f"There is no {what} '{name}'. Choose from: {', '.join(items)}. Or install the plugin that gives it."
            )
        return items[name]

    def recognising(self, hook: str, source: object) -> Any:
        """The first item that `recognises` a source, or None. One that fails at it is not asked again."""
        entries = self.entries(hook)
        for name, (plugin, item) in list(entries.items()):
            try:
                if item.recognises and resolve(item.recognises)(source):
                    return item
            except Exception as error:
                of_source = isinstance(error, Error | OSError) and not isinstance(error, ResourceError)
                if of_source or plugin == BUILT_IN:
                    raise
                log.warning(f"Plugin '{plugin}' failed on {source}, so '{name}' is left out ({_cause(error)}).")
                entries[name] = Entry(plugin, dataclasses.replace(item, recognises=None))
        return None

    def listing(self) -> Iterator[tuple[str, str, str, str]]:
        """The kind, name, plugin and summary of every item."""
        for hook in self._classes:
            kind = hook.removeprefix(f"{self._project}_").removesuffix("s").replace("_", " ")
            yield from ((kind, name, plugin, item.summary) for name, (plugin, item) in self.entries(hook).items())

    @cached_property
    def _installed(self) -> Entries:
        from importlib.metadata import entry_points

        entries: Entries = {hook: {} for hook in self._classes}
        for module in self._builtins:
            self._add(entries, BUILT_IN, resolve(module))
        points = sorted(entry_points(group=self._project), key=lambda point: (point.name, point.value))
        names = [point.name for point in points]
        for point in points:
            with _contained(name := point.name if names.count(point.name) == 1 else point.module):
                self._add(entries, name, point.load())
        return entries

    def _add(self, entries: Entries, name: str, plugin: object) -> None:
        """All that a plugin gives under a free name, or nothing if it fails."""
        with _contained(name):
            for hook, item in self._items(plugin, name):
                taken = entries[hook].get(item.name)
                if taken and taken.item != item:
                    log.warning(f"Plugin '{name}' gives '{item.name}', which {taken.plugin} already gives. {_IGNORED}")
                elif name != BUILT_IN and (clash := _clashing_setting(item, entries)):
                    log.warning(f"Plugin '{name}' gives '{item.name}', whose setting {clash}. {_IGNORED}")
                elif not taken:
                    entries[hook][item.name] = Entry(name, item)

    def _items(self, plugin: object, name: str) -> list[tuple[str, Any]]:
        manager = pluggy.PluginManager(self._project)  # its own, so that a failure leaves nothing behind
        manager.add_hookspecs(self._specification)
        manager.register(plugin, name)
        manager.check_pending()
        if not manager.get_hookcallers(plugin):
            raise TypeError(f"it has no function that is marked with @{self._project}.hookimpl")
        items = []
        for hook, wanted in self._classes.items():
            for given in getattr(manager.hook, hook)():
                if not isinstance(given, list | tuple) or not all(isinstance(item, wanted) for item in given):
                    raise TypeError(f"{hook} must return a list of {self._project}.{wanted.__name__}")
                for item in given if name != BUILT_IN else ():
                    _kinds(item)
                items += [(hook, item) for item in given]
        return items


def _kinds(item: object) -> dict[str, tuple[type, bool]]:
    """The type of each of an item's settings. They all become options, so one that cannot would break every command."""
    settings = getattr(item, "settings", NoSettings)
    if not (isinstance(settings, type) and dataclasses.is_dataclass(settings)):
        raise TypeError(f"settings must be a dataclass, not {settings!r}")
    kinds = {}
    for field in dataclasses.fields(settings):
        kinds[field.name] = kind_of(settings, field.name)
        if kinds[field.name][0] not in (bool, int, float, str) or field.default is dataclasses.MISSING:
            raise TypeError(f"the setting {field.name} must be a bool, int, float, str or tuple, with a default")
    return kinds


def _clashing_setting(item: object, entries: Entries) -> str:
    """Settings of one name share one option, so they need one type."""
    own = _kinds(item)
    for entry in (entry for named in entries.values() for entry in named.values()):
        settings = getattr(entry.item, "settings", NoSettings)
        for field in dataclasses.fields(settings):
            if field.name in own and own[field.name] != kind_of(settings, field.name):
                return f"{field.name} has another type in '{entry.item.name}'"
    return ""


@contextmanager
def _contained(plugin: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        if plugin == BUILT_IN:
            raise
        log.warning(f"Plugin '{plugin}' failed to load and is left out ({_cause(error)}). Mend or uninstall it.")


def _cause(error: BaseException) -> str:
    text = " ".join(str(error).split()).rstrip(".")
    return text if isinstance(error, Error) else f"{type(error).__name__}: {text}"
