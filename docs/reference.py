"""Writes commands.md and api.md, from the commands' options and the public docstrings. Run `python dev.py docs`."""

import importlib
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import click
import griffe

import ddirel.cli
import ontoembed.cli

DOCS = Path(__file__).resolve().parent
PROGRAMS = {"ontoembed": ontoembed.cli.main, "ddirel": ddirel.cli.main}
MODULES = ("ontoembed", "ontoembed.testing", "ddirel", "ddirel.testing")
NOTICE = "<!-- Written by `python dev.py docs`. Edit the source, not this page. -->"
_SHORT = 45  # characters: a description that is quicker read again than looked up

_LINE = 100


def cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def command_lines(context: click.Context, seen: dict[tuple[str, str], str]) -> Iterator[str]:
    """`seen` has the command under which each option was first described."""
    command, path = context.command, context.command_path
    yield f"\n{'###' if context.parent else '##'} {path}\n"
    if not isinstance(command, click.Group):
        yield f"`{path} {' '.join(command.collect_usage_pieces(context))}`\n"
    yield inspect.cleandoc(command.help or "").replace("\b\n", "")
    options = [x for x in command.get_params(context) if isinstance(x, click.Option) and not x.is_eager]
    by_command: dict[str, list[tuple[str, str]]] = {}
    for record in filter(None, (option.get_help_record(context) for option in options)):
        by_command.setdefault(seen.setdefault(record, path) if len(record[1]) > _SHORT else path, []).append(record)
    if own := by_command.pop(path, None):
        yield from ("\n| Option | Effect |", "| --- | --- |")
        yield from (f"| `{cell(flags)}` | {cell(text)} |" for flags, text in own)
    for other, records in by_command.items():
        flags = ", ".join(f"`{flags.split()[0].rstrip(',')}`" for flags, _ in records)
        yield f"\nAs for [`{other}`](#{other.replace(' ', '-')}): {flags}."
    if isinstance(command, click.Group):
        for name in sorted(command.list_commands(context), key=lambda name: name != "train"):
            child = command.get_command(context, name)
            assert child
            yield from command_lines(click.Context(child, context, name), seen)


def commands_page() -> Iterator[str]:
    yield f"# Commands\n\n{NOTICE}\n"
    yield "Results go to standard output or `-o`, and progress and warnings to standard error. Brackets after a setting"
    yield "name the methods or models that take it, with their defaults. `--help` also lists those of your plugins."
    with mock.patch("importlib.metadata.entry_points", return_value=()):  # whichever plugins are installed
        for name, program in PROGRAMS.items():
            yield from command_lines(click.Context(program, info_name=name), {})


def arguments_of(member: Any) -> list[Any]:
    return [x for x in member.parameters if x.name not in ("self", "cls") and not x.name.startswith("_")]


def declaration(argument: Any) -> str:
    stars = {"variadic positional": "*", "variadic keyword": "**"}.get(argument.kind.value, "")
    annotation = f": {argument.annotation}" if argument.annotation else ""
    default = "" if stars or not argument.default else str(argument.default)
    if "(" in default and default != "()":
        default = "..."
    return f"{stars}{argument.name}{annotation}" + (f" = {default}" if default else "")


def signature(name: str, member: Any) -> str:
    if member.is_attribute:
        return f"{name}: {member.annotation}" if member.annotation else name
    if member.is_class and "NamedTuple" in map(str, member.bases):
        parts = [signature(field, x) for field, x in member.attributes.items() if "property" not in x.labels]
    elif member.is_class and not member.parameters:
        return f"class {name}({', '.join(map(str, member.bases))})"
    else:
        parts = [declaration(argument) for argument in arguments_of(member)]
        kinds = [argument.kind.value for argument in arguments_of(member)]
        if "keyword-only" in kinds and "variadic positional" not in kinds:
            parts.insert(kinds.index("keyword-only"), "*")
    result = f" -> {member.returns}" if getattr(member, "returns", None) else ""
    one_line = f"{name}({', '.join(parts)}){result}"
    return (
        one_line if len(one_line) <= _LINE else "".join([f"{name}(\n", *(f"    {x},\n" for x in parts), f"){result}"])
    )


def docstring_lines(member: Any) -> Iterator[str]:
    for section in member.docstring.parse("google", warnings=False) if member.docstring else ():
        kind = section.kind.value
        if kind == "text":
            yield f"\n{section.value}"
        elif kind in ("parameters", "attributes"):
            yield from (f"\n| {'Argument' if kind == 'parameters' else 'Attribute'} | Is |", "| --- | --- |")
            yield from (f"| `{item.name}` | {cell(item.description)} |" for item in section.value)
        elif kind in ("returns", "yields"):
            yield f"\n**{kind.title()}:** {cell(' '.join(item.description for item in section.value))}"
        elif kind == "raises":
            yield from (f"\n**Raises** `{item.annotation}`: {cell(item.description)}" for item in section.value)
        elif kind == "examples":
            yield from (f"\n```text\n{code}\n```" for _, code in section.value)
        else:
            yield f"\n**{section.title}:**\n\n```text\n{section.value.description}\n```"


def is_plumbing(member: Any) -> bool:
    return bool(member.docstring and ":meta private:" in member.docstring.value)


def member_lines(name: str, member: Any, heading: str = "###") -> Iterator[str]:
    constructor = member.members.get("__init__")
    yield f"\n{heading} {name}"
    if not (constructor and is_plumbing(constructor)):
        yield f"\n```py\n{signature(name.rpartition('.')[2], member)}\n```"
    yield from docstring_lines(member)
    public = {n: x for n, x in member.members.items() if n[0] != "_" and not is_plumbing(x)}
    attributes = {n: x for n, x in public.items() if x.is_attribute}
    if rows := [
        f"| `{cell(signature(n, x))}` | {cell(x.docstring.value)} |" for n, x in attributes.items() if x.docstring
    ]:
        yield from ("\n| Member | Is |", "| --- | --- |", *rows)
    if plain := [n for n, x in attributes.items() if not x.docstring and "property" in x.labels]:
        yield f"\nIt also has {', '.join(f'`{n}`' for n in plain)}."
    if constructor and not is_plumbing(constructor):
        yield from docstring_lines(constructor)
    for method_name, method in public.items():
        if method.is_function and method.docstring:
            yield from member_lines(f"{name.rpartition('.')[2]}.{method_name}", method, "####")


def api_page() -> Iterator[str]:
    yield f"# Python reference\n\n{NOTICE}\n"
    yield "These names are public, as is the [code that both packages share](shared-code.md); any other may change."
    yield "A plugin's settings are given as keywords, named as in the [commands](commands.md) with `_` for `-`."
    loader = griffe.GriffeLoader(search_paths=sorted(DOCS.parent.glob("packages/*/src")))
    for package in PROGRAMS:
        loader.load(package)
    seen = set()
    for path in MODULES:
        module = loader.modules_collection[path]
        own = [name for name, x in module.members.items() if not x.is_alias and x.is_function and name[0] != "_"]
        names = sorted(getattr(importlib.import_module(path), "__all__", own), key=str.lower)
        yield f"\n## {path}"
        if again := [name for name in names if module[name].canonical_path in seen]:
            yield f"\nThe same as in `ontoembed`: {', '.join(f'`{name}`' for name in again)}."
        for name in (name for name in names if name not in again):
            seen.add(module[name].canonical_path)
            yield from member_lines(f"{path}.{name}", module[name])


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else DOCS
    for file, lines in (("commands.md", commands_page()), ("api.md", api_page())):
        (folder / file).write_text("\n".join(lines) + "\n", encoding="utf-8")
