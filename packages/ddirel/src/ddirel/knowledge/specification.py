"""What follows `--ontology`: `[KIND:]ARGUMENT[,OPTION=VALUE]...`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from ddirel import hooks
from ddirel.hooks.knowledge_source import KnowledgeSource, UncheckedOptions
from ddirel.knowledge.builtin import DEFAULT_SOURCE
from ddirel.knowledge.protocol import Source
from ontoembed.core.errors import SettingError
from ontoembed.core.registry import resolve
from ontoembed.core.settings import names_of, parse_settings, path_names_of


def source_kind(name: str) -> KnowledgeSource:
    return hooks.registry.get(KnowledgeSource, name)


@dataclass(frozen=True)
class Specification:
    kind: str
    argument: str
    options: dict[str, list[str]] = field(default_factory=dict)
    """The texts given for each option, in order."""

    @classmethod
    def parse(cls, text: str) -> Self:
        if Path(text).exists():
            return cls(DEFAULT_SOURCE, text)
        argument, *names_and_values = re.split(r",([A-Za-z][\w-]*)=", text)
        options: dict[str, list[str]] = {}
        for name, value in zip(names_and_values[::2], names_and_values[1::2], strict=True):
            options.setdefault(name.replace("-", "_"), []).append(value)
        # One letter before the colon is a drive, and two slashes after it make a URL.
        prefixed = re.fullmatch(r"([\w-]{2,}):(?!//)(.*)", argument)
        if prefixed and not Path(argument).exists():
            return cls(prefixed[1], prefixed[2], options)
        return cls(DEFAULT_SOURCE, argument, options)

    def __str__(self) -> str:
        options = "".join(f",{name}={value}" for name, values in self.options.items() for value in values)
        return f"{self.kind}:{self.argument}{options}"

    def takes(self, option: str) -> bool:
        return option in _fields_by_option(source_kind(self.kind))

    def relative_to(self, folder: Path) -> Self:
        """With its paths taken from `folder`, where they exist there."""

        def locate(text: str) -> str:
            return str(folder / text) if text and (folder / text).exists() else text

        fields = _fields_by_option(source_kind(self.kind))
        options = {}
        for option, texts in self.options.items():
            settings, name = fields.get(option, (UncheckedOptions, option))
            is_path = settings is UncheckedOptions or name in path_names_of(settings)
            options[option] = list(map(locate, texts)) if is_path else texts
        return replace(self, argument=locate(self.argument), options=options)

    def open(self) -> Source:
        """Check the options against the settings of the kind, and open the source."""
        kind = source_kind(self.kind)
        open_source: Callable[..., Source] = resolve(kind.open)
        if kind.settings is UncheckedOptions:
            return open_source(self.argument, self.options)
        owner, fields = f"The knowledge source {kind.name}", _fields_by_option(kind)
        texts: dict[str, list[str]] = {}
        forwarded: dict[str, Any] = {}
        for option, given in self.options.items():
            if option not in fields:
                raise SettingError(f"{owner} has no option '{option}'. It has: {', '.join(sorted(fields)) or 'none'}.")
            settings, name = fields[option]
            if settings is kind.settings:
                texts[name] = given
            else:
                forwarded[name] = getattr(parse_settings(settings, {name: given}, owner), name)
        return open_source(self.argument, parse_settings(kind.settings, texts, owner), **forwarded)


def _fields_by_option(kind: KnowledgeSource) -> dict[str, tuple[type, str]]:
    """The settings class and the field of each option. A field ends in _ where its option is a keyword of Python."""
    classes = [kind.settings, *(resolve(kind.forwarded_settings)() if kind.forwarded_settings else ())]
    return {name.removesuffix("_"): (settings, name) for settings in reversed(classes) for name in names_of(settings)}
