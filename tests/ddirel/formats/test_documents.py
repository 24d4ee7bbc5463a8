import json
from dataclasses import astuple, fields, replace

import pytest

from ddirel import Document, InputError, Mention, Relation, Section, Sentence, read_corpus, write_corpus

MEMBER = Mention("T2", ((13, 16), (17, 20)), "drug", "ket ole", ("EX:2",), ("ketoconazole",))
CLASS = Mention("T1", ((6, 12),), "group", "azoles", examples=(MEMBER,))
SUBJECT = Mention("S", ((0, 0),), "drug", "toyamide", implied=True)
RELATION = Relation("R1", "effect", CLASS, SUBJECT, 0.5, (CLASS, SUBJECT), True, "head", "increase", "3-fold", True)
FULL = Document(
    "d",
    "Avoid azoles ket-ole.",
    (Sentence("s", 0, 21),),
    (SUBJECT, CLASS, MEMBER),
    (RELATION,),
    source="labels",
    subject="toyamide",
    aliases=("Toyor",),
    sections=(Section("Warnings", 0, 21),),
    url="https://example.org/d",
    licence="CC0",
    partial=True,
    complete=("negated",),
)


def test_every_field_is_kept(tmp_path):
    assert all(getattr(FULL, field.name) for field in fields(FULL))
    assert all(getattr(RELATION, field.name) for field in fields(RELATION))
    write_corpus([FULL], tmp_path / "out.jsonl.gz", "documents")
    [again] = read_corpus(tmp_path / "out.jsonl.gz")
    assert astuple(again) == astuple(FULL)


def test_a_relation_between_concepts_keeps_its_evidence(annotate, tmp_path):
    document = annotate("4", "[a|drug|A] [b|drug|B]. Also [b|drug|B] with [a|drug|A].")
    document = replace(document, relations=(Relation("R1", "x", *document.entities, 0.5, document.mentions[:1:-1]),))
    write_corpus([document], tmp_path / "out", "documents")
    [again] = read_corpus(tmp_path / "out")
    assert again.relations == document.relations


@pytest.mark.parametrize("indent", [None, 2])
def test_an_array_holds_documents_too(write, indent):
    content = json.dumps([{"id": "a", "text": "One."}, {"text": "Two."}], indent=indent)
    assert [(d.id, d.text) for d in read_corpus(write("x.json", content))] == [("a", "One."), ("x:2", "Two.")]


def test_an_indented_object_is_a_document(write):
    assert [d.text for d in read_corpus(write("x.json", json.dumps({"text": "One."}, indent=2)))] == ["One."]


@pytest.mark.parametrize(
    "line",
    [
        '{"text": ',
        '{"text": 5}',
        '{"text": "\\ud83d"}',
        '{"text": "x", "meta": ' + "[" * 100_000,
        '{"text": "x", "mentions": [], "relations": [{"type": "t", "head": "a", "tail": "b", "negated": "no"}]}',
        '{"text": "x", "sections": [{"title": "t", "start": 0, "end": 9}]}',
    ],
    ids=["cut", "number", "surrogate", "deep", "flag", "section"],
)
def test_a_faulty_line_is_reported_and_the_rest_goes_on(write, line):
    errors = []
    path = write("a.jsonl", f'{{"text": "a"}}\n{line}\n{{"text": "b"}}')
    assert [document.text for document in read_corpus(path, on_error=errors.append)] == ["a", "b"]
    [error] = errors
    assert "a.jsonl, line 2" in str(error)


def test_another_tools_spans_and_further_prose_are_counted(write, caplog):
    record = {"text": "One.", "spans": [{"start": 0}, {"start": 1}], "body": "A long text " * 5, "year": "2020"}
    list(read_corpus(write("a.jsonl", json.dumps(record))))
    assert len(caplog.messages) == 2
    assert "items in the field 'spans' (2)" in caplog.text
    assert "texts in the column 'body', which --text-column can name (1)" in caplog.text


@pytest.mark.parametrize(("name", "format"), [("r.jsonl", "jsonl"), ("r.tsv", "tsv"), ("r.tsv", "summary")])
def test_results_are_not_taken_for_documents(annotate, write, tmp_path, caplog, name, format):
    write_corpus([annotate("d", "[a] [b]", ("effect", 0, 1))], tmp_path / name, format)
    with pytest.raises(InputError, match="holds results"):
        list(read_corpus(tmp_path / name))
    write("note.txt", "One.")
    assert [document.id for document in read_corpus(tmp_path)] == ["note"]
    assert "files of results, which hold no documents (1)" in caplog.text
