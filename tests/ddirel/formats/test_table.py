import csv

import pytest

from ddirel import InputError, read_corpus

TITLE, ABSTRACT = "Aspirin, again", 'It is "safe". CO2 rose.'
FILES = {
    "a.csv": '\ufeffPMID,Title,Abstract\r\n\r\n007,"Aspirin, again","It is ""safe"". CO2 rose."\r\n',
    "b.csv": 'pmid;title;abstract\n007;Aspirin, again;It is "safe". CO2 rose.\n;;\n',
    "titled.csv": f'Found, May\n"3, 1"\n,,\npmid,title,abstract\n007, "{TITLE}",{ABSTRACT}\npmid,title,abstract',
    "zotero.csv": f'"Key, old",ID,Title,Abstract Note,Short Title\nk,007,"{TITLE}",{ABSTRACT},Aspirin\n',
    "a.tsv": f"id\ttitle\tabstract\n007\t{TITLE}\t{ABSTRACT}\n",
    "excel.txt": f"id\ttitle\tabstract\r\n007\t{TITLE}\t{ABSTRACT}\r\n",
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
def test_an_abstract_is_the_same_in_every_format(write, sentences, name):
    [document] = read_corpus(write(name, FILES[name]))
    assert document.id == "007"
    assert sentences(document) == [TITLE, 'It is "safe".', "CO2 rose."]
    assert document.mentions is None


def test_columns_can_be_named_and_are_listed_when_none_fits(write):
    path = write("a.csv", "key,body\nk,Text.\n")
    assert [(d.id, d.text) for d in read_corpus(path, text_column="body", id_column="key")] == [("k", "Text.")]
    with pytest.raises(InputError, match="--text-column: 'key', 'body'"):
        list(read_corpus(path))


@pytest.mark.parametrize(
    ("header", "message"),
    [("Title,Summary", "--text-column: 'Title', 'Summary'"), ("PMID,Title,Citation,First Author", "format PubMed")],
)
def test_titles_are_not_read_in_place_of_the_abstracts(write, header, message):
    path = write("a.csv", f"{header}\n{header.lower().replace('title', 'A title')}\n")
    with pytest.raises(InputError, match=message):
        list(read_corpus(path))
    assert [document.text for document in read_corpus(path, text_column="title")] == ["A title"]


def test_a_further_column_of_prose_is_counted(write, caplog):
    list(read_corpus(write("a.csv", f"text,notes,year\nOne.,{'word ' * 9},2020\nTwo.,,2021\n")))
    [message] = caplog.messages
    assert "texts in the column 'notes', which --text-column can name (1)" in message


def test_rows_without_text_are_counted(write, caplog):
    assert [document.id for document in read_corpus(write("a.csv", "id,text\n1,\n2,Two.\n"))] == ["2"]
    assert "rows without text (1)" in caplog.text


def test_a_faulty_row_is_reported_and_the_rest_goes_on(write):
    errors = []
    path = write("a.csv", "text\na\nunquoted, comma\nb\n")
    assert [document.text for document in read_corpus(path, on_error=errors.append)] == ["a", "b"]
    [error] = errors
    assert "a.csv, line 3" in str(error)


def test_a_stray_quote_swallows_no_rows(write):
    path = write("a.tsv", 'id\ttext\n1\t"Avoid it, he said.\n2\tSecond.\n3\tA needle of 5"\n4\tFourth.\n')
    errors = []
    ids = [document.id for document in read_corpus(path, on_error=errors.append)]
    assert ids == ["1", "2", "3", "4"] or "quot" in str(errors[0])


def test_a_long_cell_is_read_and_the_limit_of_csv_is_left_alone(write):
    limit = csv.field_size_limit()
    [document] = read_corpus(write("a.csv", f'id,text\n1,"{"a" * 200_000}"\n'))
    assert len(document.text) == 200_000
    assert csv.field_size_limit() == limit


def test_a_row_that_holds_the_name_of_a_column_is_not_the_header(write):
    with pytest.raises(InputError, match=r"line 2 has no column text.*'section', 'body'"):
        list(read_corpus(write("a.csv", "Export\nsection,body\nabstract,One.\ntitle,Two.\n")))


@pytest.mark.parametrize(("name", "encoding"), [("a.csv", "cp1252"), ("a.txt", "utf-16")])
def test_excels_encodings_are_refused_until_they_are_named(write, name, encoding):
    path = write(name, "id\ttext\n1\t5 µg\n".encode(encoding))
    with pytest.raises(InputError, match=f"--encoding {encoding}"):
        list(read_corpus(path))
    assert [document.text for document in read_corpus(path, encoding=encoding)] == ["5 µg"]
