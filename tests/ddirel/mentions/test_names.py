import pytest
from hypothesis import given
from hypothesis import strategies as st

import ddirel
from ddirel.mentions.names import NameList, read_names
from ddirel.mentions.words import split_words
from ontoembed import InputError, SettingError


@given(st.text("ab1 _-,\né😀"))
def test_words_cover_all_of_a_text_but_its_spaces(text):
    words, offsets = split_words(text)
    assert [text[start:end] for start, end in offsets] == words
    assert "".join(words) == "".join(text.split())


def test_the_longest_whole_name_is_found_and_case_counts_only_in_acronyms():
    names = NameList({"folic": "a", "Folic  acid": "a", "AND": "a", "5-FU": "a"})
    text = "FOLIC ACID and AND, folical 5-FU"
    assert [mention.text for mention in names.find(text)] == ["FOLIC ACID", "AND", "5-FU"]


def test_a_file_as_a_spreadsheet_saves_it_is_read(write):
    path = write("names.txt", "\ufeff# ours\r\nZX-1\r\n\r\ngreen tea\tfood\r\nplacebo\t-\r\n")
    assert read_names(path) == {"ZX-1": "", "green tea": "food", "placebo": "-"}


@pytest.mark.parametrize(("content", "message"), [("", "has no names"), ("a\tb\tc", "line 1"), (b"\xe9t\xe9", "UTF-8")])
def test_a_faulty_file_of_names_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_names(write("names.txt", content))


def test_names_teach_a_model_without_training(model):
    extractor, text = ddirel.load(model), "Avoid the with aspirin. Avoid codeine with heparin."
    [document] = extractor.predict(text, names={"the": "", "codeine": "-"})
    assert [mention.text for mention in document.mentions] == ["the", "aspirin", "heparin"]
    assert [(r.head.text, r.tail.text) for r in document.relations] == [("the", "aspirin")]
    with pytest.raises(SettingError, match="the type 'gene'"):
        extractor.predict(text, names={"TP53": "gene"})


def test_a_table_with_commas_is_not_taken_for_names():
    with pytest.raises(SettingError, match="Use a tab"):
        NameList.for_types(["1,3-butanediol", "ZX-1,drug"], ["drug"])
