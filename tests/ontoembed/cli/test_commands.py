import json
import resource
import signal
import subprocess
import sys

import numpy as np
import pytest

import ontoembed
from ontoembed import EXAMPLE

PROGRAM = [sys.executable, "-m", "ontoembed"]


@pytest.fixture(scope="module")
def model(drug_vectors, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli") / "model"
    drug_vectors.save(folder)
    return folder


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_train_names_the_model_after_its_input_and_equals_python(cli, drug_vectors):
    result = cli("train", EXAMPLE)
    assert result.exit_code == 0
    assert result.stdout == ""
    assert np.array_equal(ontoembed.load("drugs.model").vectors, drug_vectors.vectors)


@pytest.mark.parametrize(("name", "model"), [("go.basic.obo", "go.basic"), ("hp.2024.obo.gz", "hp.2024"), ("x", "x")])
def test_the_default_name_drops_only_the_formats_suffixes(cli, obo, name, model):
    cli("train", obo(EXAMPLE.read_text(), name), "--method", "opev")
    assert len(ontoembed.load(f"{model}.model")) == 93


@pytest.mark.parametrize("command", ["dump", "identity"])
def test_a_result_never_replaces_an_input(cli, obo, command):
    path = obo(EXAMPLE.read_text())
    assert "also an input" in cli(command, path, "-o", path.name).stderr
    assert path.read_text() == EXAMPLE.read_text()


def test_settings_become_options(cli):
    cli("train", EXAMPLE, "--method", "oliv", "--dim", 7, "--seed", 3, "--relations", "has role", "-o", "m")
    settings = json.loads(cli("inspect", "m", "--json").stdout)["settings"]
    assert settings["dim"] == 7
    assert settings["seed"] == 3
    assert settings["relations"] == ["has role"]
    assert settings["hops"] == 6


def test_similar_prints_json(cli, model):
    found = json.loads(cli("similar", model, "Coumadin", "--json", "-k", 2).stdout)
    assert [list(neighbour) for neighbour in found] == [["id", "label", "score"]] * 2
    assert "acenocoumarol" in [neighbour["label"] for neighbour in found]


def test_export_takes_ids_from_a_file_saved_on_windows(cli, model, tmp_path):
    (tmp_path / "ids.txt").write_bytes(b"\xef\xbb\xbfDRUG:0048\r\n\r\nDRUG:0007\r\n")
    assert cli("export", model, "v.npz", "--ids", "ids.txt").exit_code == 0
    assert np.load("v.npz")["ids"].tolist() == ["DRUG:0048", "DRUG:0007"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.obo"], "absent.obo does not exist"),
        (["empty.obo"], "empty.obo is empty"),
        (["letter.txt"], "letter.txt is not an ontology"),
        ([EXAMPLE, "--dim", 0], "dim must be at least 1"),
        ([EXAMPLE, "--method", "olive"], "Choose from"),
        ([EXAMPLE, "--method", "opev", "--epochs", 3], "opev has no setting 'epochs'"),
        (["absent.obo", "-o", "letter.txt/model"], "Cannot write letter.txt/model"),
        (["absent.obo", "-o", "letter.txt"], "letter.txt is not a folder"),
        (["absent.obo", "-o", "."], "current folder"),
    ],
)
def test_bad_input_gets_one_message(cli, obo, tmp_path, arguments, message):
    before = {obo("", "empty.obo"), obo("Dear reader\n", "letter.txt")}
    result = cli("train", *arguments)
    assert result.exit_code == 1
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["train", "--help"],
        ["plugins"],
        ["inspect", EXAMPLE],
        ["similar", "MODEL", "aspirin"],
        ["similar", "MODEL", "a new statin", "--new"],
        ["export", "MODEL", "v.npz"],
        ["match", "MODEL", EXAMPLE],
    ],
)
def test_light_commands_do_not_import_torch(model, arguments):
    arguments = [model if argument == "MODEL" else argument for argument in arguments]
    run = subprocess.run([sys.executable, "-X", "importtime", *PROGRAM[1:], *arguments], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 0
    assert "click" in imported
    assert not imported & ({"torch", "numpy"} if "--help" in arguments else {"torch"})


def test_a_closed_pipe_ends_quietly(obo):
    path = obo("".join(f"[Term]\nid: X:{n}\nname: concept {n}\n" for n in range(20_000)))
    with subprocess.Popen([*PROGRAM, "dump", path], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(1) == b"{"
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("arguments", [["train", EXAMPLE, "--method", "opev", "-o", "m"], ["export", "m", "v.txt"]])
def test_a_write_that_runs_out_of_room_changes_nothing(drug_vectors, tmp_path, arguments):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    drug_vectors.save("m")
    run = subprocess.run([*PROGRAM, *arguments], capture_output=True, text=True, preexec_fn=limit_file_size)
    assert run.stderr.startswith("Error: Cannot write")
    assert [path.name for path in tmp_path.iterdir()] == ["m"]
    assert np.array_equal(ontoembed.load("m").vectors, drug_vectors.vectors)


def test_a_result_never_replaces_an_import(cli, obo):
    imported = obo("[Term]\nid: B:1\n", "base.json")
    result = cli("dump", obo("import: base.json\n\n[Term]\nid: A:1\n"), "-o", imported)
    assert "also an input" in result.stderr
    assert imported.read_text() == "[Term]\nid: B:1\n"


def test_an_option_s_value_may_be_the_name_of_the_result(cli, model):
    assert [cli("export", model, "npz", "--format", "npz").exit_code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("arguments", [["dump", EXAMPLE], ["identity", EXAMPLE], ["example"]])
def test_the_suffix_of_another_format_is_refused(cli, arguments):
    assert "End the name in" in cli(*arguments, "-o", "result.csv").stderr
