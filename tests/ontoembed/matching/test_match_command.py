import gzip
import json
import subprocess
import sys

import numpy as np
import pytest

import ontoembed

ASPIRIN = {"line": 2, "start": 3, "end": 10, "text": "aspirin", "id": "T:05", "label": "aspirin"}
TEXT = 'nothing\r\n😀 "aspirin"\r\n'.encode()


def records(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_standard_input_gives_json_lines(cli, terms_file):
    assert records(cli("match", terms_file, input=TEXT)) == [ASPIRIN]


def test_a_saved_model_matches_several_files_and_names_them(cli, terms, tmp_path):
    ontoembed.Embedding(terms, np.ones((len(terms), 2), np.float32)).save(tmp_path / "model")
    (plain := tmp_path / "a.txt").write_bytes(TEXT)
    (packed := tmp_path / "b.gz").write_bytes(gzip.compress(TEXT))
    result = cli("match", tmp_path / "model", plain, packed, "--scores")
    assert records(result) == [{**ASPIRIN, "file": str(path), "score": 1.0} for path in (plain, packed)]


def test_abbreviations_cross_lines_only_in_one_document(cli, terms_file):
    text = "renal failure (RF)\nRF"
    assert [record["line"] for record in records(cli("match", terms_file, input=text))] == [1, 1]
    assert [record["line"] for record in records(cli("match", terms_file, "--one-document", input=text))] == [1, 1, 2]


def test_options_widen_narrow_and_teach(cli, terms_file, obo, tmp_path):
    more = obo("[Term]\nid: U:1\nname: heparin\nis_a: T:00\n")
    (names := tmp_path / "names.tsv").write_text("name\tid\nEcotrin\tT:05\n")
    (blocked := tmp_path / "blocked.txt").write_text("warfarin\n")
    (ids := tmp_path / "ids.txt").write_text("T:04\n")
    options = ["--with", more, "--subtree", "drug", "--ids", ids, "--names", names, "--blocked", blocked]
    result = cli("match", terms_file, *options, input="heparin Ecotrin warfarin water kinase")
    assert [record["id"] for record in records(result)] == ["U:1", "T:05", "T:04"]


def test_mentions_get_ranked_candidates(cli, terms_file):
    linked = records(cli("match", terms_file, "--mentions", input="chill\n\nzzz\n"))
    assert [(r["line"], [c["label"] for c in r["candidates"]]) for r in linked] == [
        (1, ["chill", "stiffness"]),
        (3, []),
    ]


@pytest.mark.parametrize(
    "content", [b"aspirin caf\xe9", "aspirin".encode("utf-16"), "aspirin".encode("utf-16-le"), None]
)
def test_bad_text_is_named_and_leaves_the_output_alone(cli, terms_file, tmp_path, content):
    (output := tmp_path / "out.jsonl").write_text("earlier")
    if content:
        (tmp_path / "text.txt").write_bytes(content)
    result = cli("match", terms_file, tmp_path / "text.txt", "-o", output)
    assert result.exit_code == 1
    assert "text.txt" in result.stderr
    assert output.read_text() == "earlier"


def test_the_output_never_replaces_an_input(cli, terms_file, tmp_path):
    (text := tmp_path / "text.txt").write_bytes(TEXT)
    assert cli("match", terms_file, text, "-o", text).exit_code != 0
    assert text.read_bytes() == TEXT


def test_a_name_runs_over_a_line_break_only_in_one_document(cli, terms_file):
    text = "no acute myeloid\nleukemia, but aspirin"
    assert [record["text"] for record in records(cli("match", terms_file, input=text))] == ["aspirin"]
    wrapped, aspirin = records(cli("match", terms_file, "--one-document", input=text))
    assert wrapped.items() >= {"line": 1, "start": 3, "end": 8, "more_lines": 1, "negated": True}.items()
    assert aspirin == {**ASPIRIN, "start": 14, "end": 21}


def test_mentions_come_with_their_documents_as_json_lines(cli, terms_file):
    lines = [{"mention": "RF", "document": "renal failure (RF)"}, {"mention": "RF"}, {"mention": "\ud800"}]
    linked = records(cli("match", terms_file, "--mentions", input="\n".join(map(json.dumps, lines))))
    assert [[one["label"] for one in record["candidates"]] for record in linked] == [["Failure, Renal"], [], []]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("m.jsonl", '{"text": "aspirin"}', ["--mentions"], 'line 1 is not like {"mention"'),
        ("m.jsonl", '{"mention": "a"}\n{"mention": ', ["--mentions"], "line 2"),
        ("m.txt", '["aspirin"]', ["--mentions"], "JSON array"),
        ("m.tsv", "aspirin\t12", ["--mentions"], "several columns"),
        ("m.txt", "x" * 2000, ["--mentions"], "at most 1000 characters"),
        ("m.jsonl", '{"mention": "aspirin"}', [], "Add --mentions"),
        ("m.txt", "aspirin", ["-o", "out.csv"], "JSON Lines"),
    ],
)
def test_what_could_be_misread_is_refused(cli, terms_file, tmp_path, name, content, options, message):
    (tmp_path / name).write_text(content)
    result = cli("match", terms_file, tmp_path / name, *options)
    assert result.exit_code != 0
    assert message in result.stderr


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_the_encoding_holds_for_texts_and_tables(cli, terms_file, tmp_path, encoding):
    (text := tmp_path / "text.txt").write_text("Sjögren syndrome, Écotrine", encoding=encoding)
    (names := tmp_path / "names.csv").write_text("name,id\nÉcotrine,T:05\n", encoding=encoding)
    result = cli("match", terms_file, text, "--names", names, "--encoding", encoding)
    assert [record["label"] for record in records(result)] == ["Sjögren syndrome", "aspirin"]


def test_a_pipe_is_linked_without_importing_torch_or_faiss(terms_file):
    program = "import sys; sys.modules.update(torch=None, faiss=None); from ontoembed.cli import main; main()"
    command = [sys.executable, "-c", program, "match", terms_file, "--mentions"]
    done = subprocess.run(command, input=b"oral aspirin", capture_output=True, check=True)
    assert json.loads(done.stdout)["candidates"][0]["calibrated"]


def test_a_pipe_is_matched_without_importing_torch(terms_file):
    program = "import sys; sys.modules['torch'] = None; from ontoembed.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", program, "match", terms_file, "-"], input=TEXT, capture_output=True, check=True
    )
    assert json.loads(done.stdout) == ASPIRIN
