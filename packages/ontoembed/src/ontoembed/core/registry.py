"""Finds what built-ins and plugins give through pluggy hooks. A faulty plugin is named, and spares the others."""

import dataclasses
import importlib
import logging
import typing
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

import pluggy

from ontoembed.core.errors import Error, NotFoundError, ResourceError
from ontoembed.core.settings import NoSettings, field_kinds

log = logging.getLogger(__name__)
T = TypeVar("T")
BUILT_IN = "built-in"

Code = str | Callable[..., Any]
"""A function or class, or "module:name" so that it is imported only when it is used."""

_import_module = cache(importlib.import_module)  # every reader is resolved for every file of a folder


def resolve(code: Code) -> Any:
    """The function, class or module itself, imported if need be."""
    if not isinstance(code, str):
        return code
    module, _, name = code.partition(":")
    try:
        imported = _import_module(module)
        return attrgetter(name)(imported) if name else imported
    except (Exception, SystemExit) as error:
        package = module.partition(".")[0]
        raise ResourceError(
            f"The package {package} failed to load {code} ({_cause(error)}). Install what it lacks, or reinstall it."
        ) from error


class Entry(NamedTuple, Generic[T]):
    """An item, with the name of the plugin that gives it."""

    plugin: str
    item: T


_Entries = dict[type, dict[str, Entry[Any]]]
"""By the items' class, then by name."""


class Registry:
    """The named items of one project, asked for by their class: `registry.get(Method, "civ")`.

    Args:
        project: The name of its pluggy markers and of its group of entry points.
        specification: A class of hooks. Each takes no argument, and returns a list of one class of items, which
            have a `name`, a `summary` and perhaps `settings`.
        builtins: The modules that implement hooks for the project itself.
    """

    def __init__(self, project: str, specification: type, builtins: Sequence[str]) -> None:
        self._project, self._specification, self._builtins = project, specification, builtins
        self._hook_names: dict[type, str] = {
            typing.get_args(typing.get_type_hints(hook)["return"])[0]: name
            for name, hook in vars(specification).items()
            if name.startswith(f"{project}_")
        }
        self._plugged: ContextVar[_Entries] = ContextVar(f"{project} plugins")

    @contextmanager
    def plugged(self, *plugins: object) -> Iterator[None]:
        """Use modules or objects with hook implementations inside a `with` block, without packaging them."""
        entries: _Entries = {kind: dict(self.entries(kind)) for kind in self._hook_names}
        for plugin in plugins:
            name = getattr(plugin, "__name__", type(plugin).__name__)
            with _contain_failure(name):
                self._add(entries, name, plugin)
        token = self._plugged.set(entries)
        try:
            yield
        finally:
            self._plugged.reset(token)

    def entries(self, kind: type[T]) -> dict[str, Entry[T]]:
        """The items of a class by name, each with its plugin. Built-ins come first."""
        return (self._plugged.get(None) or self._installed)[kind]

    def all(self, kind: type[T]) -> dict[str, T]:
        """The items of a class by name."""
        return {name: entry.item for name, entry in self.entries(kind).items()}

    def get(self, kind: type[T], name: str) -> T:
        """The item of that class and name, or an error that lists the names."""
        items = self.all(kind)
        if name not in items:
            raise NotFoundError(
                f"There is no {self._noun(kind)} '{name}'. Choose from: {', '.join(items)}. "
                "Or install the plugin that gives it."
            )
        return items[name]

    def recognising(self, kind: type[T], file: object, names: Sequence[str] | None = None) -> T | None:
        """The first item whose `recognises` takes a file. Those with `fallback = True` are asked after all others.

        A plugin's item that fails at it is named, and is not asked again. `names` limits the items to ask.
        """
        entries: dict[str, Entry[Any]] = self.entries(kind)
        asked = entries.values() if names is None else [entries[name] for name in names]
        for plugin, item in sorted(asked, key=lambda entry: getattr(entry.item, "fallback", False)):
            try:
                if item.recognises and resolve(item.recognises)(file):
                    return typing.cast(T, item)
            except Exception as error:
                is_files_fault = isinstance(error, Error | OSError) and not isinstance(error, ResourceError)
                if is_files_fault or plugin == BUILT_IN:
                    raise
                log.warning(f"Plugin '{plugin}' failed on {file}, so '{item.name}' is left out ({_cause(error)}).")
                entries[item.name] = Entry(plugin, dataclasses.replace(item, recognises=None))
        return None

    def listing(self) -> Iterator[tuple[str, str, str, str]]:
        """The kind, name, plugin and summary of every item."""
        for kind in self._hook_names:
            entries: dict[str, Entry[Any]] = self.entries(kind)
            for name, (plugin, item) in entries.items():
                yield self._noun(kind), name, plugin, item.summary

    def _noun(self, kind: type) -> str:
        """`knowledge source` for the hook `ddirel_knowledge_sources`."""
        return self._hook_names[kind].removeprefix(f"{self._project}_").removesuffix("s").replace("_", " ")

    @cached_property
    def _installed(self) -> _Entries:
        from importlib.metadata import entry_points

        entries: _Entries = {kind: {} for kind in self._hook_names}
        for module in self._builtins:
            self._add(entries, BUILT_IN, resolve(module))
        points = sorted(entry_points(group=self._project), key=lambda point: (point.name, point.value))
        names = [point.name for point in points]
        for point in points:
            name = point.name if names.count(point.name) == 1 else point.module
            with _contain_failure(name):
                self._add(entries, name, point.load())
        return entries

    def _add(self, entries: _Entries, name: str, plugin: object) -> None:
        """Add all that a plugin gives, but for items that clash with earlier ones."""
        for kind, item in self._ask(plugin, name):
            earlier = entries[kind].get(item.name)
            if earlier and earlier.item == item:
                continue
            clash = f"which {earlier.plugin} already gives" if earlier else ""
            if name != BUILT_IN:
                clash = clash or _find_clashing_setting(item, entries)
            if clash:
                log.warning(
                    f"Plugin '{name}' gives '{item.name}', {clash}. It is ignored; rename it, or uninstall a plugin."
                )
            else:
                entries[kind][item.name] = Entry(name, item)

    def _ask(self, plugin: object, name: str) -> list[tuple[type, Any]]:
        """Call a plugin's hooks, and check what they return."""
        manager = pluggy.PluginManager(self._project)  # one for each plugin, so that a failure leaves nothing behind
        manager.add_hookspecs(self._specification)
        manager.register(plugin, name)
        manager.check_pending()
        if not manager.get_hookcallers(plugin):
            raise TypeError(f"it has no function that is marked with @{self._project}.hookimpl")
        items = []
        for kind, hook in self._hook_names.items():
            for returned in getattr(manager.hook, hook)():
                if not isinstance(returned, list | tuple) or not all(isinstance(item, kind) for item in returned):
                    raise TypeError(f"{hook} must return a list of {self._project}.{kind.__name__}")
                items += [(kind, item) for item in returned]
        if name != BUILT_IN:
            for _, item in items:
                field_kinds(getattr(item, "settings", NoSettings))  # a field that is no option would break `--help`
        return items


def _find_clashing_setting(item: object, entries: _Entries) -> str:
    """Settings of one name share one option, so they need one type. Empty if nothing clashes."""
    new_kinds = _option_kinds(item)
    for entry in (entry for by_name in entries.values() for entry in by_name.values()) if new_kinds else ():
        for name, kind in _option_kinds(entry.item).items():
            if new_kinds.get(name, kind) != kind:
                return f"whose setting {name} has another type in '{entry.item.name}'"
    return ""


def _option_kinds(item: object) -> dict[str, tuple[type, bool]]:
    """A class of items whose settings never become options says so with `shares_options = False`."""
    return field_kinds(getattr(item, "settings", NoSettings)) if getattr(item, "shares_options", True) else {}


@contextmanager
def _contain_failure(plugin: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        log.warning(f"Plugin '{plugin}' failed to load and is left out ({_cause(error)}). Mend or uninstall it.")


def _cause(error: BaseException) -> str:
    text = " ".join(str(error).split()).rstrip(".")
    return text if isinstance(error, Error) else f"{type(error).__name__}: {text}"
