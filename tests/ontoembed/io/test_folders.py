import json
import os

import numpy as np
import pytest

from ontoembed import InputError, OutputError
from ontoembed.io import tensors
from ontoembed.io.atomic import list_files, output
from ontoembed.io.folders import FolderFormat
from ontoembed.io.protection import protect_inputs

FORMAT = FolderFormat("toy", 1)


def write_files(folder, *names, content="model"):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)


def save(folder, *names):
    with FORMAT.saving(folder, {}) as staged:
        write_files(staged, *names)


@pytest.fixture
def model(tmp_path):
    save(tmp_path / "model", "head/a.json", "tagger/deep/b.safetensors")
    return tmp_path / "model"


def test_saving_again_keeps_the_user_s_files_at_any_depth_and_no_stale_ones(model):
    write_files(model, "notes.txt", "head/more/mine.json", content="mine")
    save(model, "head/c.json")
    assert list_files(model) == ["head/c.json", "head/more/mine.json", "notes.txt", "toy.json"]
    assert not (model / "tagger").exists()


def test_that_also_holds_where_the_manifest_lists_only_folders(model):
    (model / "toy.json").write_text(json.dumps({"format": "toy", "format_version": 1, "files": ["head", "tagger"]}))
    write_files(model, "head/mine.txt", content="mine")
    save(model, "head/a.json")
    assert list_files(model) == ["head/a.json", "head/mine.txt", "toy.json"]


def test_a_user_s_file_in_the_way_of_a_new_one_is_renamed(model):
    write_files(model, "README.md", content="mine")
    save(model, "README.md")
    assert (model / "README.md.old").read_text() == "mine"


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
def test_a_private_model_stays_private(model):
    model.chmod(0o700)
    (model / "head/a.json").chmod(0o600)
    save(model, "head/a.json")
    assert model.stat().st_mode & 0o777 == 0o700
    assert (model / "head/a.json").stat().st_mode & 0o777 == 0o600


def test_a_missing_file_is_noticed_at_any_depth(model):
    (model / "tagger/deep/b.safetensors").unlink()
    with pytest.raises(InputError, match="lacks tagger/deep/b"):
        FORMAT.read(model)


def test_a_result_does_not_replace_a_file_of_the_model_that_was_read(model):
    with protect_inputs(), pytest.raises(OutputError, match="also an input"):
        FORMAT.read(model)
        with output(model / "head/a.json"):
            pass


def test_the_default_name_replaces_only_a_model_of_the_same_origin(tmp_path):
    default = str(tmp_path / "x.model")

    @protect_inputs()
    def run(named, command, source):
        write_files(tmp_path, source)
        save(FORMAT.choose_target(named, default, command, [tmp_path / source]), "a")

    run(None, "train", "a/x.obo")
    run(None, "train", "a/x.obo")
    for command, source in (("import", "a/x.obo"), ("train", "b/x.obo")):
        with pytest.raises(OutputError, match="something else"):
            run(None, command, source)
    run(default, "train", "b/x.obo")
    run(None, "train", "b/x.obo")


def test_without_mapping_the_arrays_do_not_depend_on_their_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tensors, "MAPS_FILES", False)
    tensors.save_arrays(path := tmp_path / "a", {"numbers": np.arange(3)})
    numbers = tensors.load_arrays(path)["numbers"]
    with path.open("r+b") as file:
        file.write(bytes(path.stat().st_size))
    assert numbers.tolist() == [0, 1, 2]


def test_a_file_from_another_model_is_refused_but_the_card_may_be_edited(tmp_path):
    save(tmp_path / "model", "a.safetensors", "README.md")
    write_files(tmp_path / "model", "README.md", content="other")
    FORMAT.read(tmp_path / "model")
    write_files(tmp_path / "model", "a.safetensors", content="other")
    with pytest.raises(InputError, match="from another model"):
        FORMAT.read(tmp_path / "model")
