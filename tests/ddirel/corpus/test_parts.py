from pathlib import PurePosixPath

import pytest

from ddirel import read_corpus
from ddirel.corpus.parts import parts_of


@pytest.mark.parametrize(
    "expected",
    [
        {"C/Train/A/1": "train", "C/Test/Test for DDI task/2": "test", "C/Test/Test for DrugNER task/3": "ner"},
        {"X_TrainingSet": "train", "X_DevelopmentSet": "dev", "X_TestSet": "test"},
        {"my_test/notes/1": "", "my_test/test/2": "test"},
        {"x_training/1": "train", "x_test_gs/2": "test", "x_sample/3": ""},
        {"notes/1": "", "notes_test/2": "test"},
        {"a": "", "glucose test": "", "testosterone": ""},
        {"a": "", "staff training": "", "resistance training": ""},
        {"cardiology/1": "", "drug development/2": "", "blood test results/3": "", "staff training/4": ""},
    ],
)
def test_parts_are_known_by_their_names(expected):
    assert parts_of(list(map(PurePosixPath, expected))) == list(expected.values())


@pytest.mark.parametrize(
    ("folders", "training", "evaluation"),
    [
        (["train", "dev", "test"], ["dev", "train"], ["test"]),
        (["notes", "dev", "test"], ["dev", "notes"], ["test"]),
        (["notes", "dev"], ["dev", "notes"], ["dev"]),
    ],
)
def test_training_reads_all_but_the_test_part(write, tmp_path, folders, training, evaluation):
    for folder in folders:
        write(f"{folder}/{folder}.txt", "Text.")
    assert [document.id for document in read_corpus(tmp_path, "training")] == training
    assert [document.id for document in read_corpus(tmp_path, "evaluation")] == evaluation


def test_files_beside_a_training_part_are_named(write, tmp_path, caplog):
    for name in ("train/a.txt", "more/b.txt"):
        write(name, "Text.")
    assert [document.id for document in read_corpus(tmp_path, "training")] == ["a"]
    assert "such as more/b.txt, are in no part" in caplog.text
