import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontoembed
from ontoembed.entities.annotation_files import read_annotations

GAF = 'MGI\tMGI:1\tNot1\t{}\tGO:0000001\tPMID:1\tIDA\t\tF\t5" name\t\tgene\ttaxon:1\t20200101\tMGI\n'


def read(path, **columns):
    return list(
        read_annotations(ontoembed.InputFile(path), {"fever"}.__contains__, ontoembed.AnnotationColumns(**columns))
    )


@pytest.mark.parametrize("head", ["!gaf-version: 2.1\n!a remark\n", ""])
def test_gaf_rows_are_negated_only_by_their_qualifier(obo, head):
    rows = read(obo(head + "".join(map(GAF.format, ["", "NOT", "NOT|enables", "contributes_to|NOT", "enables"]))))
    assert rows[0][:6] == ("MGI:1", "GO:0000001", "Not1", False, "IDA", "F")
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
    assert rows[0][:6] == ("OMIM:1", "HP:1", "A syndrome", False, "PCS", "P")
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
    assert [row[:6] for row in read(obo(text))] == [("10", "HP:1", "NAT2", False, "", "")]


def test_a_negation_in_words_does_not_count_as_the_term(obo):
    assert [row.term for row in read(obo("a\tHP:1\na\tNOT HP:2\nb\t\n"))] == ["HP:1", "NOT HP:2", ""]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("!gaf-version: 2.2\n" + GAF.format("") + "MGI\tMGI:2\tA", "line 3"),
        ("a,HP:1,present\na,HP:2,absent\n", "line 1: 3 columns"),
        ("patient,hpo_id,status\na,HP:1,absent\n", "also has the columns 'status'"),
        ("patient,hpo_id,excluded\na,HP:1,maybe\n", "line 2: 'maybe'"),
        ("patient,hpo_id,frequency\na,HP:1,2-Mar\n", "line 2: '2-Mar' is no frequency"),
        ("a,HP:1\n,HP:2\n", "line 2: the entity is missing"),
        ("HP:1,alice\n", "entity first"),
        ('a,HP:1\n"b,HP:2\nc,HP:3\n', "quotes"),
    ],
)
def test_an_ambiguous_or_damaged_file_is_refused(obo, text, message):
    with pytest.raises(ontoembed.InputError, match=message):
        read(obo(text))


@pytest.mark.parametrize("order", [("HPO-Term-ID", "HPO-Term-Name"), ("HPO-Term-Name", "HPO-Term-ID")])
def test_hpos_old_tables_of_genes_are_read_by_their_format_line(obo, order):
    cells = {"HPO-Term-ID": "HP:1", "HPO-Term-Name": "Fever"}
    header = "#Format: " + "<tab>".join(["entrez-gene-id", "entrez-gene-symbol", *order])
    (row,) = read(obo(header + "\n" + "\t".join(["10", "NAT2", *map(cells.get, order)]) + "\n"))
    assert row[:3] == ("10", "HP:1", "NAT2")


def test_further_columns_are_taken_by_name_and_the_rest_are_named(obo, caplog):
    table = obo("Visit;Sign;Case;Status;Name\n1;HP:1;a;present;Ann\n2;HP:2;a;Absent;Ann\n")
    rows = read(table, entity_column="Case", term_column="Sign", excluded_column="Status", label_column="Name")
    assert [row[:4] for row in rows] == [("a", "HP:1", "Ann", False), ("a", "HP:2", "Ann", True)]
    assert "'Visit' are not used" in caplog.text


@pytest.mark.parametrize(("text", "share"), [("3/12", 0.25), ("25%", 0.25), ("0.25", 0.25), ("HP:0040283", 0.17)])
def test_frequencies_are_read_in_each_form(obo, text, share):
    (row,) = read(obo(f"disease,hpo_id,frequency\na,HP:1,{text}\n"))
    assert row.frequency.seen / row.frequency.examined == pytest.approx(share)
