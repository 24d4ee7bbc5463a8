from dataclasses import make_dataclass

import click
from click.testing import CliRunner

from ontoembed import setting
from ontoembed.io.options import SettingsCommand


def test_a_shared_option_shows_each_owners_help_default_and_choices():
    fields = {
        "a": setting("x", "One way.", choices=["x"]),
        "b": setting("y", "Another way.", choices=["x", "y"]),
        "c": setting("x", "One way.", choices=["x"]),
    }
    classes = {owner: make_dataclass(owner, [("mode", str, field)]) for owner, field in fields.items()}
    command = click.command(cls=SettingsCommand, settings=lambda: classes)(lambda mode: None)
    shown = " ".join(CliRunner().invoke(command, ["--help"]).output.split())
    assert "--mode [x|y] One way. [a, c: x] Another way. [b: y]" in shown
