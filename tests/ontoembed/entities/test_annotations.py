import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontoembed
from ontoembed.entities.annotations import read_annotations

GAF = 'MGI\tMGI:1\tNot1\t{}\tGO:0000001\tPMID:1\tIDA\t\tF\t5" name\t\tgene\ttaxon:1\t20200101\tMGI\n'


def read(path):
    return list(read_annotations(ontoembed.Source(path), {"fever"}.__contains__))


@pytest.mark.parametrize("head", ["!gaf-version: 2.1\n!a remark\n", ""])
def test_gaf_rows_are_negated_only_by_their_qualifier(obo, head):
    rows = read(obo(head + "".join(map(GAF.format, ["", "NOT", "NOT|enables", "contributes_to|NOT", "enables"]))))
    assert rows[0] == ("MGI:1", "GO:0000001", "Not1", False, "IDA", "F")
    assert [row.negated for row in rows] == [False, True, True, True, False]


@pytest.mark.parametrize(
    "header",
    [
        "database_id\tdisease_name\tqualifier\thpo_id\treference\tevidence\tonset\tfrequency\tsex\tmodifier\taspect",
        "#DatabaseID\tDiseaseName\tQualifier\tHPO_ID\tReference\tEvidence\tOnset\tFrequency\tSex\tModifier\tAspect",
        "",
    ],
)
def test_hpoa_features_that_were_never_seen_count_as_negated(obo, header):
    cases = [("", "10/20"), ("", "0.5%"), ("NOT", ""), ("", "0/12"), ("", "HP:0040285")]
    lines = [f"OMIM:1\tA syndrome\t{no}\tHP:1\tPMID:1\tPCS\t\t{frequency}\t\t\tP" for no, frequency in cases]
    rows = read(obo("\n".join(["#version: 1", header, *lines])))
    assert rows[0] == ("OMIM:1", "HP:1", "A syndrome", False, "PCS", "P")
    assert [row.negated for row in rows] == [False, False, True, True, True]


@pytest.mark.parametrize(
    "text",
    [
        "007\tHP:1\n007\tHP:2\nNA\tfever\n",
        "\ufeffCohort of 2020;\r\n\r\npatient;term\r\n007;HP:1,HP:2;\r\n;\r\nNA; fever\r\n",
        "# a remark\npatient,hpo_id\n007,HP:1;HP:2\npatient,hpo_id\nNA,fever",
        '"007","HP:1 HP:2"\n"NA","fever"\n',
        "007 HP:1\n007  HP:2\nNA fever\n",
    ],
)
def test_tables_are_read_as_people_save_them(obo, text):
    assert [row[:2] for row in read(obo(text))] == [("007", "HP:1"), ("007", "HP:2"), ("NA", "fever")]


NAMES = st.text('ab1 ,;"#é', min_size=1, max_size=8).filter(lambda name: name == name.strip())


@given(st.lists(st.tuples(NAMES, st.integers(0, 99).map("HP:{}".format)), min_size=1), st.sampled_from("\t,;"))
def test_any_table_that_the_csv_module_writes_reads_back(tmp_path_factory, pairs, separator):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(pairs)
    (path := tmp_path_factory.getbasetemp() / "table").write_bytes(text.getvalue().encode())
    assert [row[:2] for row in read(path)] == pairs


def test_the_gene_table_of_hpo_is_read_by_its_header(obo):
    text = "ncbi_gene_id\tgene_symbol\thpo_id\thpo_name\tfrequency\n10\tNAT2\tHP:1\tFever\t-\n"
    assert read(obo(text)) == [("10", "HP:1", "NAT2", False, "", "")]


def test_a_negation_in_words_does_not_count_as_the_term(obo):
    assert [row.term for row in read(obo("a\tHP:1\na\tNOT HP:2\nb\t\n"))] == ["HP:1", "NOT HP:2", ""]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("!gaf-version: 2.2\n" + GAF.format("") + "MGI\tMGI:2\tA", "line 3"),
        ("a,HP:1,present\na,HP:2,absent\n", "line 1: 3 columns"),
        ("a,HP:1\n,HP:2\n", "line 2: the entity is missing"),
        ("HP:1,alice\n", "entity first"),
        ('a,HP:1\n"b,HP:2\nc,HP:3\n', "quotes"),
    ],
)
def test_an_ambiguous_or_damaged_file_is_refused(obo, text, message):
    with pytest.raises(ontoembed.InputError, match=message):
        read(obo(text))
