import bz2
import gzip
import lzma
import zipfile

import pytest

from ddirel import read_corpus
from ontoembed import InputError

TITLE, ABSTRACT = "Aspirin, again", 'It is "safe". CO2 rose.'
FILES = {
    "a.csv": '\ufeffPMID,Title,Abstract\r\n\r\n007,"Aspirin, again","It is ""safe"". CO2 rose."\r\n',
    "b.csv": 'pmid;title;abstract\n007;Aspirin, again;It is "safe". CO2 rose.\n;;\n',
    "titled.csv": f'Found, May\n"3, 1"\n,,\npmid,title,abstract\n007, "{TITLE}",{ABSTRACT}\npmid,title,abstract',
    "a.tsv": f"id\ttitle\tabstract\n007\t{TITLE}\t{ABSTRACT}\n",
    "a.jsonl": '{"pmid": "007", "title": "Aspirin, again", "abstract": "It is \\"safe\\". CO2 rose."}\n\n',
    "a.nbib": f'\nPMID- 007\nTI  - {TITLE}\nAB  - It is "safe".\n      CO2 rose.\nAU  - Someone\n      Else\n',
    "a.xml": (
        '<?xml version="1.0"?>\n<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD" "pubmed.dtd">\n<PubmedArticleSet>'
        f"<PubmedArticle><MedlineCitation><PMID>007</PMID><Article><ArticleTitle>{TITLE}</ArticleTitle><Abstract>"
        '<AbstractText Label="AIM">It is "safe".</AbstractText><AbstractText>CO<sub>2</sub> rose.</AbstractText>'
        "</Abstract></Article><CommentsCorrections><PMID>9</PMID></CommentsCorrections></MedlineCitation>"
        "</PubmedArticle></PubmedArticleSet>"
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_an_abstract_is_the_same_in_every_format(write, name):
    [document] = read_corpus(write(name, FILES[name]))
    assert (document.id, document.text, document.mentions) == ("007", f"{TITLE} {ABSTRACT}", None)
    assert document.sentences[0].end == len(TITLE)


def test_plain_text_is_a_document_per_file_or_per_line(write):
    path = write("notes.txt", "One.\r\n\r\nTwo.\r\n")
    assert [(d.id, d.text) for d in read_corpus(path)] == [("notes", "One.\r\n\r\nTwo.\r\n")]
    assert [(d.id, d.text) for d in read_corpus(path, per_line=True)] == [("notes:1", "One."), ("notes:3", "Two.")]


def test_columns_can_be_named_and_are_listed_when_none_fits(write):
    path = write("a.csv", "key,body\nk,Text.\n")
    assert [(d.id, d.text) for d in read_corpus(path, text_column="body", id_column="key")] == [("k", "Text.")]
    with pytest.raises(InputError, match="--text-column: 'key', 'body'"):
        list(read_corpus(path))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "a"}\n{"text": \n{"text": "b"}'),
        ("a.jsonl", '{"text": "a"}\n{"text": 5}\n{"text": "b"}'),
        ("a.jsonl", '{"text": "a"}\n{"text": "\\ud83d"}\n{"text": "b"}'),
        ("a.csv", "text\na\nunquoted, comma\nb\n"),
    ],
)
def test_a_faulty_record_is_reported_and_the_rest_goes_on(write, name, content):
    errors = []
    assert [d.text for d in read_corpus(write(name, content), on_error=errors.append)] == ["a", "b"]
    assert [f"{name}, line" in str(error) for error in errors] == [True]


def test_text_in_another_encoding_is_refused(write):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        list(read_corpus(write("a.txt", "5 µg".encode("latin-1"))))


def test_a_row_that_holds_the_name_of_a_column_is_not_the_header(write):
    with pytest.raises(InputError, match=r"line 2 has no column text.*'section', 'body'"):
        list(read_corpus(write("a.csv", "Export\nsection,body\nabstract,One.\ntitle,Two.\n")))


@pytest.mark.parametrize(("name", "module"), [("a.csv", gzip), ("a.csv.bz2", bz2), ("a.CSV.XZ", lzma)])
def test_compression_is_known_by_content(write, name, module):
    assert [d.id for d in read_corpus(write(name, module.compress(b"text\nOne.\n")))] == ["a:1"]
    assert [d.text for d in read_corpus(write("unpacked.txt.gz", "One."))] == ["One."]


def test_expansion_past_the_limit_is_refused(write, tmp_path, monkeypatch):
    monkeypatch.setattr("ontoembed.io.unpacking.ALWAYS_ALLOWED_BYTES", 1 << 18)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", b"a" * (4 << 20))
    for path in (write("a.txt.gz", gzip.compress(b"a" * (8 << 20))), tmp_path / "a.zip"):
        with pytest.raises(InputError, match="expands"):
            list(read_corpus(path))


def test_linked_folders_are_read_once(write, tmp_path):
    write("elsewhere/a.txt", "One.")
    folder = write("corpus/b.txt", "Two.").parent
    (folder / "more").symlink_to(tmp_path / "elsewhere")
    (folder / "itself").symlink_to(folder)
    assert [document.id for document in read_corpus(folder)] == ["b", "a"]


def test_files_of_the_same_name_are_told_apart_by_their_folders(write, tmp_path):
    notes = [write(name, "Text.") for name in ("a/note.txt", "a/other.txt", "b/c/note.txt")]
    assert [document.id for document in read_corpus(tmp_path)] == ["a/note", "other", "b/c/note"]
    assert [document.id for document in read_corpus(notes[::2], per_line=True)] == ["a/note:1", "b/c/note:1"]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.jsonl"])
def test_an_empty_file_is_a_fault(write, name):
    with pytest.raises(InputError, match="is empty"):
        list(read_corpus(write(name, "")))
