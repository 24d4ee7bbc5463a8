import pytest

from ddirel import InputError, read_corpus


def test_a_document_per_file_or_per_line(write):
    path = write("notes.txt", "One.\r\n\r\nTwo.\r\n")
    assert [(d.id, d.text) for d in read_corpus(path)] == [("notes", "One.\r\n\r\nTwo.\r\n")]
    assert [(d.id, d.text) for d in read_corpus(path, per_line=True)] == [("notes:1", "One."), ("notes:3", "Two.")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("%PDF-1.4\n1 0 obj", "PDF"),
        ("{\\rtf1\\ansi Avoid aspirin.}", "RTF"),
        ("<!DOCTYPE html><p>Avoid aspirin.", "HTML"),
        ("<notes><note>Avoid aspirin.</note></notes>", "root <notes>"),
        ('["Avoid aspirin.", "Avoid warfarin."]', "JSON without records"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("1. Toy J. 2020;1:1.\n\nA title.\n\nAn abstract.\n\nPMID: 101\n", "format PubMed"),
        ("TY  - JOUR\nTI  - A title\nER  - \n", "RIS"),
        ("Avoid\tO\naspirin\tB-Drug\n.\tO\n", "table"),
        ("Export of May\n1|t|One.\n1|a|Two.\n", "PubTator"),
        ("5 µg".encode("latin-1"), "--encoding"),
        ("Avoid aspirin.".encode("utf-16-le"), "--encoding"),
    ],
)
def test_what_is_not_prose_is_refused_with_its_cause(write, content, cause):
    with pytest.raises(InputError, match=cause):
        list(read_corpus(write("a.txt", content)))


@pytest.mark.parametrize(
    "content",
    [
        "[A translated title]. Avoid aspirin.",
        "1. Avoid aspirin.\n2. Rest.\n",
        "1.\tAvoid aspirin.\n2.\tRest.\n",
        "\tAn indented paragraph.\n\tAnd another.\n",
        "<5 mg is safe.",
        "Title, abstract, text and more\nfollow here.",
    ],
)
def test_prose_that_resembles_something_else_is_read(write, content):
    assert [document.text for document in read_corpus(write("a.txt", content))] == [content]


@pytest.mark.parametrize(("name", "above"), [("a.json", "// exported"), ("a.txt", "```json")])
def test_json_under_other_lines_is_not_prose(write, name, above):
    with pytest.raises(InputError, match="Remove"):
        list(read_corpus(write(name, f'{above}\n{{"text": "One."}}')))


def test_naming_the_reader_overrides_the_content(write):
    [document] = read_corpus(write("a.json", '{"text": "One."}'), input_format="text")
    assert document.text == '{"text": "One."}'
