import bz2
import gzip
import lzma
import zipfile

import pytest

import ddirel
from ddirel import Document, Format, InputError, SettingError, read_corpus
from ddirel.data.unused import Unused


def plugin(*formats):
    class Plugin:
        @ddirel.hookimpl
        def ddirel_formats(self):
            return list(formats)

    return ddirel.plugged(Plugin())


def texts(*arguments, **options):
    return [(document.id, document.text) for document in read_corpus(*arguments, **options)]


def partner(file):
    return [file.beside(f"{file.stem}.txt" if file.suffix == ".tags" else f"{file.stem}.tags")]


def read_pair(file, settings):
    text, tags = (file.beside(file.stem + suffix).content() for suffix in (".txt", ".tags"))
    yield Document(file.stem, f"{text}|{tags}")
    yield Unused({"colours": 2})


STANDOFF = Format(
    "standoff",
    "A text beside its tags",
    recognises=lambda file: file.beside(f"{file.stem}.tags") is not None,
    read=read_pair,
    companions=partner,
    may_be_empty=True,
    ids_from_file_name=True,
)


def test_a_plugin_can_be_all_that_brat_is(write, tmp_path, run, caplog):
    text = write("one/note.txt", "A")
    tags = write("one/note.tags", "")
    write("two/note.txt", "B")
    write("two/note.tags", "b")
    with plugin(STANDOFF):
        assert texts(tmp_path) == [("one/note", "A|"), ("two/note", "B|b")]
        assert "colours (4)" in caplog.text
        assert texts(text) == texts([text, tags]) == [("note", "A|")]
        assert "also an input" in run("convert", text, "--format", "documents", "-o", tags).stderr


@pytest.mark.parametrize("text", ["Prose.", "%PDF-"])
def test_a_companion_that_comes_first_is_no_input_of_its_own(write, tmp_path, text):
    write("a.txt", text)
    write("a.zzz", "tags")
    late = Format(
        "late",
        "",
        recognises=lambda file: file.suffix == ".zzz",
        read=lambda file, settings: [Document("pair", "")],
        companions=lambda file: [file.beside("a.txt")],
    )
    with plugin(late):
        assert texts(tmp_path) == [("pair", "")]


def rows(file):
    return [line.split() for line in file.content().splitlines()]


FEED = Format(
    "feed",
    "Lines of an id, a version and a text, or a dash for a deletion",
    recognises=lambda file: file.suffix == ".feed",
    read=lambda file, settings: (Document(id, text) for id, _, text in rows(file) if text != "-"),
    revisions=lambda file: [(int(id), int(version), text == "-") for id, version, text in rows(file)],
)


def test_a_plugin_can_be_all_that_pubmed_is(write, model, tmp_path):
    write("in/1.feed", "1 1 old\n2 2 kept\n3 1 gone\n9000000000 1 large\n")
    write("in/2.feed", "1 1 new\n2 1 stale\n3 1 -\n")
    article = "<PubmedArticle><PMID>3</PMID><ArticleTitle>another</ArticleTitle></PubmedArticle>"
    write("in/0.xml", f"<PubmedArticleSet>{article}</PubmedArticleSet>")
    expected = [("3", "another"), ("2", "kept"), ("9000000000", "large"), ("1", "new")]
    with plugin(FEED):
        assert texts(tmp_path / "in") == expected
        for name in ("in/1.feed", "in/2.feed"):  # as files of their own size, each has its own shard
            write(f"{name}.gz", gzip.compress((tmp_path / name).read_bytes()))
            (tmp_path / name).unlink()
        ddirel.predict(model, tmp_path / "in", shards=tmp_path / "shards")
    assert texts(tmp_path / "shards") == expected


@pytest.mark.parametrize("name", ["a.conll", "a.txt", "a.csv", "a.jsonl"])
def test_a_plugins_reader_is_asked_before_the_general_ones(write, name):
    conll = Format("conll", "", lambda file: "-DOCSTART-" in file.head, lambda file, settings: [Document("c", "")])
    with plugin(conll):
        assert texts(write(name, "-DOCSTART- O")) == [("c", "")]


def test_a_reader_that_recognises_nothing_can_be_named(write):
    path = write("a.txt", "abc")
    with plugin(Format("upper", "", read=lambda file, settings: [Document("u", file.content().upper())])):
        assert texts(path, input_format="upper") == [("u", "ABC")]
    with pytest.raises(SettingError, match="no input format 'upper'"):
        texts(path, input_format="upper")


def test_a_file_of_no_known_format_is_named(write, tmp_path, caplog):
    write("scan.pdf", b"%PDF-\0")
    with pytest.raises(InputError, match=r"scan\.pdf is not in a known format"):
        texts(tmp_path)
    write("a.txt", "One.")
    assert texts(tmp_path) == [("a", "One.")]
    assert "scan.pdf" in caplog.text


@pytest.mark.parametrize(("name", "module"), [("a.csv", gzip), ("a.csv.bz2", bz2), ("a.CSV.XZ", lzma)])
def test_compression_is_known_by_content(write, name, module):
    assert texts(write(name, module.compress(b"text\nOne.\n"))) == [("a:1", "One.")]


def test_a_zip_is_known_by_content_and_its_clutter_is_passed_over(tmp_path, caplog):
    with zipfile.ZipFile(tmp_path / "download", "w") as archive:
        for name in ("a.txt", "b.txt", "README.txt", "__MACOSX/._a.txt"):
            archive.writestr(name, "One.")
    assert texts(tmp_path / "download") == [("a", "One."), ("b", "One.")]
    assert not caplog.text


def test_expansion_past_the_limit_is_refused(write, tmp_path, monkeypatch):
    monkeypatch.setattr("ontoembed.io.unpacking.ALWAYS_ALLOWED_BYTES", 1 << 18)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(20):
            archive.writestr(f"{number}.txt", b"a" * (1 << 17))
    for path in (write("a.txt.gz", gzip.compress(b"a" * (8 << 20))), tmp_path / "a.zip"):
        with pytest.raises(InputError, match="expands"):
            texts(path)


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


def test_recurring_ids_are_counted(write, caplog):
    assert len(texts(write("a.csv", "id,text\n1,One.\n1,One.\n1,Two.\n1,Three.\n"))) == 4
    assert "there again: 1" in caplog.text
    assert "id of a different one: 2" in caplog.text


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.jsonl"])
def test_an_empty_file_is_a_fault(write, name):
    with pytest.raises(InputError, match="is empty"):
        texts(write(name, ""))
