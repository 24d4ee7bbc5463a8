import json

import pandas
import pytest

from ddirel import InputError, query, to_frame, write_corpus


@pytest.mark.parametrize(
    ("name", "format"),
    [(name, None) for name in ("r.jsonl", "r.jsonl.gz", "r.tsv", "r.csv", "r.parquet")]
    + [("r.zip", "jsonl"), ("r.jsonl", "documents")],
)
def test_every_form_of_results_gives_the_same_answer(predictions, state, tmp_path, name, format):
    documents = [*predictions, state("=1", '"[@x]" and [-y], or [z].')]
    write_corpus(documents, tmp_path / name, format)
    assert query(tmp_path / name).pairs.to_pylist() == query(documents).pairs.to_pylist()


@pytest.mark.parametrize("name", ["e.jsonl", "e.tsv", "e.parquet"])
def test_saved_evidence_can_be_asked_again(predictions, tmp_path, name):
    query(predictions).save(tmp_path / name, evidence=True)
    assert query(tmp_path / name).pairs.to_pylist() == query(predictions).pairs.to_pylist()


def test_a_folder_of_result_files_is_read_whole(predictions, tmp_path):
    write_corpus(predictions[:4], tmp_path / "a.jsonl")
    write_corpus(predictions[4:], tmp_path / "b.csv")
    assert len(to_frame(tmp_path)) == len(predictions)


def test_a_table_may_have_passed_through_pandas_or_a_spreadsheet(predictions, tmp_path):
    frame = to_frame(predictions)
    frame.to_parquet(tmp_path / "frame.parquet")
    frame.to_csv(tmp_path / "frame.csv", sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n")
    frame.astype({"head_start": float}).to_csv(tmp_path / "floats.csv")
    pandas.testing.assert_frame_equal(to_frame(tmp_path / "floats.csv"), frame)
    pandas.testing.assert_frame_equal(to_frame(tmp_path / "frame.parquet"), frame)
    pandas.testing.assert_frame_equal(to_frame(tmp_path / "frame.csv"), frame)


def plain_record(**fields):
    ends = {"head": {"text": "a", "concepts": ["A"]}, "tail": {"text": "b", "concepts": []}}
    return json.dumps({"document": "1", "type": "x", "probability": 0.5, **ends, "sentence": "a b"} | fields) + "\n"


def test_records_without_fingerprints_that_share_an_id_are_reported(write, caplog):
    [pair] = query([write("a.jsonl", plain_record()), write("b.jsonl", plain_record())]).pairs.to_pylist()
    assert pair["documents"] == 1
    assert "such as '1', are in several files" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (plain_record() + plain_record()[:40], "is damaged"),
        (plain_record().encode().replace(b"a b", b"\xe9 b"), "UTF"),
        (plain_record() + plain_record(head=None), "relation 2 has no head_text"),
        (plain_record(probability=95), "between 0 and 1"),
        ("document\ttype\thead_text\ttail_text\n1\tx\ta\n", "is damaged"),
        (plain_record(precipitant="a"), "a precipitant other than head or tail"),
        ("document,type,head_text,tail_text,probability\n1,x,a,b,nan\n", "between 0 and 1"),
        (b"PAR1 and no more", "is damaged"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        query(write("results", content))


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet", "graphml", "html"])
def test_pairs_are_refused_since_their_documents_cannot_be_counted_again(predictions, tmp_path, suffix):
    query(predictions).save(tmp_path / f"pairs.{suffix}")
    with pytest.raises(InputError, match="holds pairs"):
        query(tmp_path / f"pairs.{suffix}")


def test_raw_text_is_not_taken_for_results_without_a_word(write, caplog):
    assert len(query(write("a.txt", "Aspirin raises warfarin."))) == 0
    assert "ddirel predict" in caplog.text


def test_an_empty_file_has_no_pairs(write):
    assert len(query(write("none.jsonl", ""))) == 0
