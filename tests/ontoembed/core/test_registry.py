import json
from dataclasses import dataclass, make_dataclass

import numpy as np
import pytest

import ontoembed
from ontoembed import hooks


@dataclass(frozen=True)
class Settings:
    dim: int = ontoembed.setting(2, "Length.")
    seed: int = 0
    fill_with: float = ontoembed.setting(1.0, "Every number.", maximum=5)


def read_pairs(source, draft, _settings):
    for line in source.lines()[1:]:
        child, parent = line.split("<")
        draft.edges.add(child, "is_a", parent)


def fill(ontology, settings):
    return ontoembed.Embedding(ontology, np.full((len(ontology), settings.dim), settings.fill_with, np.float32))


class Plugin:
    @ontoembed.hookimpl
    def ontoembed_readers(self):
        return [ontoembed.Reader("pairs", "a<b", lambda source: source.head.startswith("PAIRS"), read_pairs)]

    @ontoembed.hookimpl
    def ontoembed_methods(self):
        return [ontoembed.Method(name, "All alike", fill, Settings) for name in ("fill", "oliv")]

    @ontoembed.hookimpl
    def ontoembed_exporters(self):
        def write(embedding, path):
            path.write_text(json.dumps({concept: embedding[concept].tolist() for concept in embedding}))

        return [ontoembed.Exporter("json", "JSON", (".json",), write)]


class Broken:
    @ontoembed.hookimpl
    def ontoembed_methods(self):
        raise RuntimeError("no licence")


def test_a_plugin_adds_a_reader_a_method_and_an_exporter_while_it_is_plugged(obo, tmp_path):
    with ontoembed.plugged(Plugin()):
        ontoembed.train(obo("PAIRS\na<b\n"), "fill", fill_with=3).export(tmp_path / "v.json")
    assert json.loads((tmp_path / "v.json").read_text()) == {"a": [3, 3], "b": [3, 3]}
    assert "fill" not in hooks.methods()


def test_a_name_in_use_and_a_failing_plugin_are_named_and_break_nothing(cli, caplog):
    with ontoembed.plugged(Broken(), Plugin()):
        result = cli("plugins")
        assert hooks.methods()["oliv"].fit != fill
    assert "'Broken' failed to load" in caplog.text
    assert "'Plugin' gives 'oliv', which built-in already gives" in caplog.text
    assert ["method", "fill", "Plugin", "All", "alike"] in [line.split() for line in result.stdout.splitlines()]


def giving(items, hook="ontoembed_methods"):
    return type("Faulty", (), {hook: ontoembed.hookimpl(lambda self: items)})()


def method_with(*field):
    return [ontoembed.Method("odd", "", fill, make_dataclass("Settings", [field], frozen=True))]


@pytest.mark.parametrize(
    ("plugin", "message"),
    [
        (object(), "no function that is marked"),
        (giving([], "ontoembed_method"), "unknown hook 'ontoembed_method'"),
        (giving(ontoembed.Method("odd", "", fill, Settings)), "must return a list of ontoembed.Method"),
        (giving([ontoembed.Exporter("odd", "", (), fill)]), "must return a list of ontoembed.Method"),
        (giving([ontoembed.Method("odd", "", fill, dict)]), "must be a dataclass"),
        (giving(method_with("sizes", list[int], None)), "the setting sizes must be"),
        (giving(method_with("size", "Undefined", None)), "NameError"),
        (giving(method_with("epochs", str, "many")), "setting epochs has another type in 'text-graph'"),
    ],
)
def test_a_plugin_that_would_break_the_commands_is_left_out(plugin, message, cli, caplog):
    before = hooks.methods()
    with ontoembed.plugged(plugin):
        assert hooks.methods() == before
        assert cli("train", "--help").exit_code == 0
    assert message in caplog.text


def test_plugging_the_same_plugin_twice_changes_nothing(caplog):
    plugin = giving([ontoembed.Method("fill", "", fill, Settings)])
    with ontoembed.plugged(plugin), ontoembed.plugged(plugin):
        assert "fill" in hooks.methods()
        assert not caplog.text


@pytest.mark.parametrize("recognises", ["no_such_module:recognises", lambda source: 1 / 0])
def test_a_reader_that_fails_to_recognise_does_not_hide_later_ones(recognises, obo, caplog):
    faulty = giving([ontoembed.Reader("odd", "", recognises, read_pairs)], "ontoembed_readers")
    with ontoembed.plugged(faulty, Plugin()):
        assert [len(ontoembed.load_ontology(obo("PAIRS\na<b\n"))) for _ in range(2)] == [2, 2]
    assert caplog.text.count("Plugin 'Faulty' failed on") == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fill_with": 6}, "at most 5"),
        ({"fill_with": float("nan")}, "type float"),
        ({"dim": 2.5}, "type int"),
        ({"epochs": 1}, "no setting 'epochs'"),
    ],
)
def test_settings_are_checked_before_anything_is_read(options, message):
    with ontoembed.plugged(Plugin()), pytest.raises(ontoembed.SettingError, match=message):
        ontoembed.train("absent.obo", "fill", **options)
