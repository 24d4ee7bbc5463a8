import bz2
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ddirel
from ddirel import Document, Format, Mention, OutputError, Relation, SettingError, read_corpus, write_corpus

DOCUMENTS = [Document("d", "Text.")]


@given(
    format=st.sampled_from(["brat", "bioc", "documents"]),
    name=st.sampled_from(["out", "out.zip"]),
    filler=st.text("a <&\"'\r\n\t😀é\u2028", max_size=6),
    symmetric=st.booleans(),
)
def test_what_is_written_is_read_back(tmp_path_factory, format, name, filler, symmetric):
    text = f"{filler}one{filler}two 😀{filler}"
    start = 2 * len(filler) + 3
    first = Mention("T1", ((len(filler), len(filler) + 3),), "x", "one", ("A:1",))
    second = Mention("T2", ((start, start + 3), (start + 4, start + 5)), "y", "two 😀")
    document = Document("d", text, (), (first, second), (Relation("R1", "r", second, first, symmetric=symmetric),))
    path = tmp_path_factory.mktemp("written") / name
    write_corpus([document], path, format)
    [again] = read_corpus(path)
    assert replace(again, sentences=()) == document
    assert again.mentions[0].concepts == ("A:1",)


@pytest.mark.parametrize(
    ("name", "format", "message"),
    [
        ("out.xlsx", None, "No format has the suffix .xlsx"),
        ("out.txt.gz", None, "No format has the suffix .txt"),
        ("out.xlsx", "tsv", "Give the output .tsv"),
        ("out.html", "documents", "Give the output .jsonl"),
        ("out.xml", "brat", "as it is a folder"),
        ("out.gz", "brat", "name a zip"),
    ],
)
def test_a_suffix_that_promises_something_else_is_refused(tmp_path, name, format, message):
    with pytest.raises(SettingError, match=message):
        write_corpus(DOCUMENTS, tmp_path / name, format)
    assert not any(tmp_path.iterdir())


def test_the_suffix_chooses_the_format_and_the_compression(tmp_path):
    write_corpus(DOCUMENTS, tmp_path / "out.pubtator.bz2")
    assert bz2.decompress((tmp_path / "out.pubtator.bz2").read_bytes()).startswith(b"d|t|Text.")
    write_corpus(DOCUMENTS, tmp_path / "out.xml.zip")
    assert zipfile.ZipFile(tmp_path / "out.xml.zip").namelist() == ["out.xml"]


def test_a_plugins_writer_gets_bytes_and_knowledge_if_it_asks(tmp_path):
    class Plugin:
        @ddirel.hookimpl
        def ddirel_formats(self):
            def write(documents, stream, knowledge):
                stream.write(b"\xff" + knowledge)

            return [Format("raw", "", write=write, suffix=".raw", binary=True, takes_knowledge=True)]

    with ddirel.plugged(Plugin()):
        write_corpus(DOCUMENTS, tmp_path / "out.raw", knowledge=b"known")
    assert (tmp_path / "out.raw").read_bytes() == b"\xffknown"


@pytest.mark.parametrize("format", ["brat", "ddi", "pubtator"])
def test_a_format_is_not_given_relations_that_it_would_show_wrongly(tmp_path, caplog, format):
    azoles, statins = Mention("T1", ((0, 6),), "drug", "Azoles"), Mention("T2", ((17, 24),), "drug", "statins")
    it = Mention("T3", ((13, 15),), "drug", "toyamide", implied=True)
    unnamed = Mention("T4", ((0, 0),), "drug", "toyamide", implied=True)
    relations = (
        Relation("R1", "raises", azoles, it),
        Relation("R2", "raises", azoles, statins, negated=True),
        Relation("R3", "raises", statins, unnamed),
    )
    document = Document("d", "Azoles raise it, statins not.", (), (azoles, statins, it, unnamed), relations)
    write_corpus([document], tmp_path / "out", format)
    [again] = read_corpus(tmp_path / "out")
    assert [[mention.text for mention in relation.anchors] for relation in again.relations] == [["Azoles", "it"]]
    assert "2 such are left out" in caplog.text


def test_written_files_stay_in_their_folder_and_replace_nothing(tmp_path):
    documents = [Document(id, "text") for id in ("../up", "A", "a", "NUL")]
    write_corpus(documents, tmp_path / "out", "brat")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["A.txt", "_._up.txt", "_NUL.txt", "a~2.txt", "out"]
    with pytest.raises(OutputError, match="holds files"):
        write_corpus(documents, tmp_path / "out", "brat")


def test_what_is_being_read_is_not_written_over(write):
    path = write("a.jsonl", '{"text": "One.", "mine": 1}')
    with pytest.raises(OutputError, match="also an input"):
        write_corpus(read_corpus(path), path, "documents")
    assert "mine" in path.read_text()
