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


def parameter(own: Any) -> str:
    if own.kind.value.startswith("variadic"):
        return f"{'*' if own.kind.value.endswith('positional') else '**'}{own.name}"
    default = str(own.default or "")
    return f"{own.name}={'...' if default.endswith('()') and default != '()' else default}" if default else own.name


def signature(name: str, member: Any) -> str:
    if member.is_attribute:
        return f"{name}: {member.annotation}" if member.annotation else name
    if member.is_class and "NamedTuple" in map(str, member.bases):
        return f"{name}({', '.join(member.attributes)})"
    if member.is_class and not member.parameters:
        return f"class {name}({', '.join(map(str, member.bases))})"
    parameters = [parameter(x) for x in member.parameters if x.name not in ("self", "cls") and x.name[0] != "_"]
    return f"{name}({', '.join(parameters)})" + (f" -> {member.returns}" if getattr(member, "returns", None) else "")


def member_lines(name: str, member: Any) -> Iterator[str]:
    yield f"\n### {name}\n\n`{signature(name.rpartition('.')[2], member)}`"
    if member.docstring:
        yield f"\n{member.docstring.value}"
    public = {n: x for n, x in member.members.items() if n[0] != "_"} if member.is_class else {}
    if rows := [f"| `{cell(signature(n, x))}` | {cell(x.docstring.value)} |" for n, x in public.items() if x.docstring]:
        yield from ("\n| Member | Is or does |", "| --- | --- |", *rows)
    if plain := [n for n, x in public.items() if not x.docstring and x.labels & {"property"}]:
        yield f"\nIt also has {', '.join(f'`{n}`' for n in plain)}."


def api_page() -> Iterator[str]:
    yield f"# Python reference\n\n{NOTICE}\n"
    yield "These names are public; any other may change. `options` and `settings` are those of the"
    yield "[commands](commands.md), with `_` for `-`."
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
