import pytest

from ontoembed import InputError


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("above", ["", "My taxonomy\n\n", "sep=;\n"])
def test_ids_stay_text_however_the_table_is_saved(separator, above, read):
    rows = ["Parent ID,Child,", "NA,007,", ",,", " 1e3 ,NA,", ",1e3,", "Parent ID,Child,", "007,7,"]
    result = read(above + "\r\n".join(rows).replace(",", separator))
    assert result["edges"] == {("007", "is_a", "NA"), ("NA", "is_a", "1e3"), ("7", "is_a", "007")}


def test_relations_and_names_are_optional_columns(read):
    result = read('subject,predicate,object,label,synonyms\na,rdfs:subClassOf,b,"x, y",p|q\na,part of,d\n')
    assert result["edges"] == {("a", "is_a", "b"), ("a", "part of", "d")}
    assert result["labels"] == {"a": "x, y"}
    assert result["synonyms"] == {"a": ["p", "q"]}


def test_a_label_names_the_edge_in_a_list_of_edges_and_the_concept_in_a_list_of_concepts(read):
    result = read("source,target,label,weight\na,b,treats,1\n")
    assert result["edges"] == {("a", "treats", "b")}
    assert result["skipped"] == {"cells of the column weight": 1}
    result = read("id,parents,label\na,b|c,aspirin\n")
    assert result["edges"] == {("a", "is_a", "b"), ("a", "is_a", "c")}
    assert result["labels"] == {"a": "aspirin"}


@pytest.mark.parametrize(("row", "cause"), [("c", "stops short"), ('c,"d', "truncated"), ("c,d,e", "more cells")])
def test_a_bad_row_is_refused_by_its_line(row, cause, read):
    with pytest.raises(InputError, match=f"line 3.*{cause}"):
        read(f"child,parent\na,b\n{row}")


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("id,source,target\n1,a,b\n", {}),
        ("Source,Target,Type,Id,Label\na,b,Directed,0,\n", {}),
        ('"note, free",child,parent,curator\nx,a,b,alice\n', {}),
        ("id,child,parent\n1,a,b\n", {}),
        ("id,code,parent\n1,b,\n2,a,b\n", {}),
        ("id,source,parent\nb,mesh,\na,mesh,b\n", {}),
        ("drug,class\na,b\n", {"child_column": "drug", "parent_column": "class"}),
        ("source,target\nb,a\n", {"child_column": "target", "parent_column": "source"}),
        ("id,name,parent\n1,b,\n2,a,b\n", {"child_column": "name"}),
    ],
)
def test_the_columns_follow_from_the_header_the_rows_or_the_options(table, options, read):
    assert read(table, **options)["edges"] == {("a", "is_a", "b")}


@pytest.mark.parametrize(
    ("table", "option"),
    [
        ("id,code,parent\n1,a,b\n", "--child-column"),
        ("id,name,parent\n1,drug,\n2,aspirin,drug\n", "--child-column"),
        ("child,parent,broader\na,b,c\n", "--parent-column"),
        ("subject,object,source,target\na,b,c,d\n", "--parent-column"),
        ("id,name,target\n1,aspirin,PTGS1\n", "--parent-column"),
        ("drug,class\na,b\n", "--child-column"),
    ],
)
def test_a_table_with_two_readings_or_none_is_refused_with_the_option(table, option, read):
    with pytest.raises(InputError, match=option):
        read(table)


def test_the_relation_and_the_label_can_be_named(read):
    dump = read("source,target,how,label\na,b,treats,aspirin\n", relation_column="how", label_column="label")
    assert dump["edges"] == {("a", "treats", "b")}
    assert dump["labels"] == {"a": "aspirin"}


@pytest.mark.parametrize("rows", ["1,\n2,1.0\n3,2.0\n", "1,NA\n2,1\n3,2\n", "1,NULL\n2,1.0\n3,2.0\n"])
def test_parents_as_a_data_frame_writes_them_are_read_with_a_warning(rows, read):
    dump = read("id,parent_id\n" + rows)
    assert dump["edges"] == {("2", "is_a", "1"), ("3", "is_a", "2")}
    assert dump["warnings"]


def test_codes_with_a_decimal_point_stay_as_they_are(read):
    assert read("code,parent\n250.01,250.0\n")["edges"] == {("250.01", "is_a", "250.0")}


def test_an_id_that_a_spreadsheet_has_rounded_is_refused(read):
    with pytest.raises(InputError, match=r"line 2.*rounded"):
        read("child,parent\n1.08E+16,404684003\n")


@pytest.mark.parametrize(("ending", "warnings"), [("nsa", 1), ("nsaid", 0), ("other\n", 0), ('"other"', 0)])
def test_a_last_cell_that_may_be_cut_gets_a_warning(ending, warnings, read):
    assert len(read(f"child,parent\naspirin,nsaid\nibuprofen,{ending}")["warnings"]) == warnings


def test_a_parent_without_a_row_gets_a_warning_where_the_roots_have_rows(read):
    assert "'7'" in read("id,parent\n007,\n008,7\n")["warnings"][0]
