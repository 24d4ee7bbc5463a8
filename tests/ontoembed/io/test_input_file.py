import bz2
import copy
import gzip
import hashlib
import io
import lzma
import pickle
import zipfile

import pytest

from ontoembed import InputError, InputFile, SettingError
from ontoembed.io import unpacking

TEXT = "Take 5 µg.\r\nThen rest.\r\n"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def file_of(tmp_path):
    def write(content, name="file", **options):
        (tmp_path / name).write_bytes(content)
        return InputFile(tmp_path / name, **options)

    return write


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        lzma.compress,
        bz2.compress,
        lambda content: bz2.compress(content, 1),
        lambda content: zipped({"a.txt": content, ".DS_Store": b""}),
        lambda content: zipped({"inner": zipped({"a.gz": gzip.compress(content)})}),
    ],
)
def test_compression_is_known_by_content(file_of, pack):
    assert file_of(pack(TEXT.encode())).content() == TEXT


def test_text_that_starts_like_bzip2_is_text(file_of):
    assert file_of(b"BZh9 is a word").content() == "BZh9 is a word"


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (TEXT.encode("utf-8-sig"), None),
        (TEXT.encode("cp1252"), "windows-1252"),
        (TEXT.encode("utf-16"), "utf-16"),
        (TEXT.encode("utf-16-le"), "utf-16-le"),
        (f"\ufeff{TEXT}".encode("utf-16-be"), "utf-16-be"),
    ],
)
def test_a_named_encoding_gives_the_same_text(file_of, content, encoding):
    file = file_of(content, encoding=encoding)
    assert file.content() == TEXT
    assert file.head == TEXT
    with file.utf8() as stream:
        assert stream.read() == TEXT.encode()


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (TEXT.encode("cp1252"), None, "--encoding cp1252"),
        (TEXT.encode("utf-16"), None, "--encoding utf-16"),
        ("Take it.".encode("utf-16-le"), None, "--encoding utf-16-le"),
        ("Take it.".encode("utf-16-le"), "utf-16", "--encoding utf-16-le"),
        (TEXT.encode("utf-8-sig"), "cp1252", "Leave out --encoding"),
        (b"%PDF-1.7\n", None, "a PDF"),
        (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), None, "Office document"),
    ],
)
def test_other_bytes_are_refused_with_the_way_out(file_of, content, encoding, message):
    file = file_of(content, encoding=encoding)
    for read in (file.content, file.check_text):
        with pytest.raises(InputError, match=message):
            read()


@pytest.mark.parametrize("encoding", ["ansi-ish", "zlib"])
def test_an_unknown_encoding_is_refused(file_of, encoding):
    with pytest.raises(SettingError, match="no encoding"):
        file_of(b"a", encoding=encoding).content()


def test_a_member_of_a_zip_finds_its_partner_in_another_process(file_of):
    archive = file_of(zipped({"a/note.txt": b"\xb5", "a/note.ann": b"\xb5g"}), encoding="cp1252")
    note = pickle.loads(pickle.dumps(archive.files[1]))
    assert note.path == archive.path / "a/note.txt"
    assert note == InputFile(archive.path, "a/note.txt", encoding="cp1252")
    assert note.sha256() == hashlib.sha256(b"\xb5").hexdigest()
    assert note.beside("note.ann").content() == "µg"
    assert note.beside("other.ann") is None


def test_a_copy_forgets_the_head(file_of):
    file = file_of(b"old")
    assert file.head == "old"
    file.path.write_text("new")
    assert copy.copy(file).head == "new"


def test_stem_and_suffix_leave_out_the_compression():
    file = InputFile("notes.2024.CSV.gz")
    assert file.stem == "notes.2024"
    assert file.suffix == ".csv"


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda content: zipped({"a": content, "b": ""})])
def test_the_limit_on_expansion_holds_for_a_zip_as_a_whole(file_of, monkeypatch, pack):
    monkeypatch.setattr(unpacking, "ALWAYS_ALLOWED_BYTES", 3 << 20)
    archive = file_of(zipped({f"{number}": pack(b"a" * (1 << 20)) for number in range(8)}))
    with pytest.raises(InputError, match="expands"):
        for member in archive.files:
            for file in member.files or [member]:
                file.content()


def test_reading_a_member_again_does_not_count_twice(file_of, monkeypatch):
    monkeypatch.setattr(unpacking, "ALWAYS_ALLOWED_BYTES", 3 << 20)
    file = file_of(zipped({"a": b"a" * (1 << 20)}))
    assert [len(file.content()) for _ in range(5)] == [1 << 20] * 5


@pytest.mark.parametrize(
    ("content", "message"), [(b"[" * 100_000, "depth"), (b'{\n"a":', "line 2"), (b"1" * 5000, "digits")]
)
def test_bad_json_gets_a_message(file_of, content, message):
    with pytest.raises(InputError, match=message):
        file_of(content).json()


def test_xml_follows_a_named_encoding(file_of):
    content = '<?xml version="1.0" encoding="UTF-8"?><a><b>µ</b></a>'.encode("cp1252")
    assert [element.text for element in file_of(content, encoding="cp1252").elements("b")] == ["µ"]
    with pytest.raises(InputError, match="--encoding"):
        list(file_of(content).elements("b"))
