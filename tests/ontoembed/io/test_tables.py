import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontoembed import InputError, InputFile
from ontoembed.io.tables import Column, Table, find_separator, headless_rows


@pytest.fixture(scope="module")
def file_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def write(text, name="table.csv"):
        (folder / name).write_bytes(text.encode())
        return InputFile(folder / name)

    return write


def cells_of(rows):
    return [cells for _, cells in rows]


@given(
    st.lists(st.text('ab ,;"\n|', min_size=1).map(lambda text: f"x{text}x"), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back(file_of, texts, separator, quoting):
    rows = [[f"r{number}", text] for number, text in enumerate(texts)]
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, quoting=quoting).writerows([["id", "text"], *rows])
    assert cells_of(file_of(buffer.getvalue()).rows("id", "text")) == rows


@given(st.lists(st.text('ab "', min_size=1).map(str.strip).filter(lambda text: text.count('"') == 1), min_size=1))
def test_stray_quotes_in_a_plain_tsv_are_text(file_of, texts):
    rows = [[f"r{number}", text] for number, text in enumerate(texts)]
    content = "".join("\t".join(row) + "\n" for row in [["id", "text"], *rows])
    assert cells_of(file_of(content).rows("id", "text")) == rows


@pytest.mark.parametrize(
    "content", ['id,text\n1,"Avoid it.\n2,Second.\n3,A needle of 5"\n', 'id,text\n1,"Avoid it.\n2,Second.\n']
)
def test_a_stray_quote_in_a_csv_is_refused_by_its_line(file_of, content):
    with pytest.raises(InputError, match=r"line 2: .*quote"):
        list(file_of(content).rows("id", "text"))


def test_a_quoted_separator_in_the_header_shifts_nothing(file_of):
    file = file_of('"note, free",child,parent,curator\nx,aspirin,salicylate,alice\n')
    assert list(file.rows("child", "parent")) == [(2, ["aspirin", "salicylate"])]
    assert Table(file, "child").unused("child", "parent") == ["note, free", "curator"]


def test_a_long_cell_is_read_and_the_limit_of_csv_stays(file_of):
    limit = csv.field_size_limit()
    rows = file_of(f'id,text\n1,"{"a" * (limit + 1)}"\n').rows("text")
    assert next(rows) == (2, ["a" * (limit + 1)])
    assert csv.field_size_limit() == limit


def test_two_columns_that_could_be_meant_are_refused_with_the_option(file_of):
    file = file_of("id,Text,body\n1,a,b\n")
    with pytest.raises(InputError, match=r"'Text' and 'body'.*--text-column"):
        list(file.rows(Column("text|body", "--text-column")))
    assert cells_of(file.rows(Column("text|body", "--text-column", chosen="BODY"))) == [["b"]]
    assert cells_of(file.rows(Column("body", fallback="text"))) == [["b"]]


def test_a_name_that_stands_twice_is_refused_only_if_it_is_read(file_of):
    file = file_of("id,note,note\n1,a,b\n")
    assert cells_of(file.rows("id")) == [["1"]]
    with pytest.raises(InputError, match="could each be meant"):
        list(file.rows("note"))


def test_an_optional_column_that_the_user_named_must_be_there(file_of):
    with pytest.raises(InputError, match="no column 'key'"):
        list(file_of("id,text\n1,a\n").rows("text", optional=[Column("id", "--id-column", chosen="key")]))


def test_a_row_that_holds_the_column_s_name_is_no_header(file_of):
    with pytest.raises(InputError, match=r"line 2 has no column text.*'section', 'body'"):
        Table(file_of("Export\nsection,body\ntext,One.\ntitle,Two.\n"), "text")


def test_reading_can_go_on_after_a_faulty_row(file_of):
    first, fault, last = Table(file_of("text\na\nunquoted, comma\nb\n"), "text").rows_or_errors("text")
    assert [first, last] == [(2, ["a"]), (4, ["b"])]
    assert "line 3: more cells" in str(fault)


def test_a_table_without_a_header_is_cut_at_the_earlier_mark(file_of):
    file = file_of("My genes\n\na,X:1;X:2\nb,X:3;X:4,,\n")
    separator = find_separator(file, lambda cells: len(cells) == 2)
    assert list(headless_rows(file, separator)) == [(1, ["My genes"]), (3, ["a", "X:1;X:2"]), (4, ["b", "X:3;X:4"])]


def test_a_line_break_in_a_middle_cell_of_a_quoted_tsv_is_text(file_of):
    file = file_of('id\ttext\tyear\n1\t"One.\nTwo."\t2020\n2\tThree.\t2021\n')
    assert list(file.rows("text")) == [(2, ["One.\nTwo."]), (4, ["Three."])]
