import gzip
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddirel import Document, Mention, Relation, read_corpus, write_corpus
from ontoembed import InputError, OutputError

DDI = """<?xml version="1.0"?><document id="d1"><sentence id="d1.s0" text=""/>
<sentence id="d1.s1" text="α- and β-blockers&#13;&#10;raise digoxin.">
<entity id="e0" charOffset="0-1;9-16" type="group" text="α-blockers"/>
<entity id="e1" charOffset="25-31" type="drug" text="digoxin"/>
<pair id="p0" e1="e0" e2="e1" ddi="true" type="effect"/></sentence></document>"""
TEXT = "Note\nAspirin and\nwarfarin cause bleeding.\n"
ANN = "T1\tDrug 5 12\tAspirin\nT2\tDrug 17 25\twarfarin\nT3\tCause 26 31\tcause\nT4\tSign 32 40\tbleeding\n"
PUBTATOR = (
    "7|t|Lithium toxicity\n7|a|It hurts renal and hepatic cells.\n7\t0\t7\tLithium\tChemical\tD1\n"
    "7\t8\t16\ttoxicity\tDisease\t-1\n7\t26\t43\trenal and hepatic\tDisease\tD2|D3\trenal|hepatic\n7\tCID\tD1\tD3\n"
)
MADE = """<collection><document><id>1_9</id><passage><offset>0</offset>
<annotation id="1"><infon key="type">Drug</infon><location length="7" offset="5"/><text>Aspirin</text></annotation>
<annotation id="2"><infon key="type">ADE</infon><location length="8" offset="32"/><text>bleeding</text></annotation>
<relation id="9"><infon key="type">adverse</infon><node refid="2" role="annotation 2"/>
<node refid="1" role="annotation 1"/></relation></passage></document></collection>"""


def facts(document):
    return [(r.type, r.head.mentions[0].text, r.tail.mentions[0].text) for r in document.relations]


def test_ddi_has_inclusive_ends_and_discontinuous_mentions(write):
    [document] = read_corpus(write("a.xml", DDI))
    assert [m.spans for m in document.mentions] == [((1, 3), (10, 18)), ((26, 33),)]
    assert facts(document) == [("effect", "α- blockers", "digoxin")]


def test_ddi_faults_are_reported(write, caplog):
    [document] = read_corpus(write("a.xml", DDI.replace("25-31", "24-30").replace(' type="effect"', "")))
    assert (document.mentions[1].spans, document.relations) == (((26, 33),), ())
    assert "e1 miss 'digoxin' by 1" in caplog.text
    assert "p0 has no type" in caplog.text
    with pytest.raises(InputError, match=r"a\.xml: the offsets of e1 give .*, not 'digoxin'"):
        list(read_corpus(write("a.xml", DDI.replace("25-31", "10-16"))))
    with pytest.raises(InputError, match="not well-formed XML"):
        list(read_corpus(write("a.xml", DDI[:-20])))


def test_unanswered_ddi_pairs_are_not_negatives(write):
    [document] = read_corpus(write("a.xml", DDI.replace(' ddi="true" type="effect"', "")))
    assert document.relations is None


def test_brat_as_people_make_it(write, caplog):
    more = (
        "R1\tadds Arg2:T1 Arg1:T2\t\nR2\tlikes Arg1:T2 Arg2:T1\nE1\tCause:T3 Agent:T1 Agent2:T2\n"
        "R3\tof Arg1:T4 Arg2:E1\n"
        "*\tEquiv T2 T1\nA1\tNegated E1\nN1\tReference T1 CHEBI:15365\taspirin\n#1\tAnnotatorNotes T1\tsure?\n\n"
    )
    write("a.txt", TEXT)
    [document] = read_corpus(write("a.ann", (ANN + more).replace("\n", "\r\n")).parent)
    assert facts(document) == [
        ("adds", "warfarin", "Aspirin"),
        ("likes", "warfarin", "Aspirin"),
        ("of", "bleeding", "cause"),
        ("Agent", "cause", "Aspirin"),
        ("Agent", "cause", "warfarin"),
        ("Equiv", "Aspirin", "warfarin"),
    ]
    assert document.mentions[0].concepts == ("CHEBI:15365",)
    assert "Negated" in caplog.text


def test_a_brat_mention_may_run_over_a_line_end_and_an_attribute_is_reported_once(write, tmp_path, caplog):
    for name in "ab":
        write(f"{name}.txt", TEXT)
        write(f"{name}.ann", "T1\tDrug 13 25\tand\nwarfarin\nT2\tDrug 5 12\tAspirin\nA1\tNegated T1\n")
    assert [[m.text for m in d.mentions] for d in read_corpus(tmp_path)] == [["Aspirin", "and\nwarfarin"]] * 2
    assert caplog.text.count("Negated") == 1


@pytest.mark.parametrize("stored", ["\n", "\r\n"])
@pytest.mark.parametrize("counted", ["\n", "\r\n"])
def test_brat_offsets_hold_whichever_line_ends_they_counted(write, caplog, stored, counted):
    text = "\n" * 9 + TEXT
    start = text.replace("\n", counted).index("warfarin")
    write("a.ann", f"T1\tDrug {start} {start + 8}\twarfarin\n")
    [document] = read_corpus(write("a.txt", text.replace("\n", stored)))
    assert document.text == text.replace("\n", stored)
    assert document.mentions[0].start == document.text.index("warfarin")
    assert not caplog.text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("R1\tx Arg1:T1 Arg2:T9", "line 5: .* T9"),
        ("T5 Drug 0 4", "line 5 is not"),
        ("T1\tDrug 0 4\tNote", "two mentions"),
    ],
)
def test_brat_faults_name_their_line(write, line, message):
    write("a.txt", TEXT)
    with pytest.raises(InputError, match=message):
        list(read_corpus(write("a.ann", ANN + line)))


def test_pubtator_relates_concepts_and_survives_bioc_and_itself(write, tmp_path):
    [document] = read_corpus(write("a.txt.gz", gzip.compress(PUBTATOR.replace("\n", "\r\n").encode())))
    assert [m.concepts for m in document.mentions] == [("D1",), (), ("D2", "D3")]
    assert (facts(document), len(document.sentences)) == ([("CID", "Lithium", "renal and hepatic")], 2)
    for format in ("pubtator", "bioc", "documents"):
        write_corpus([document], tmp_path / format, format)
        [again] = read_corpus(tmp_path / format)
        assert (again.text, again.relations, again.entities) == (document.text, document.relations, document.entities)


@pytest.mark.parametrize(("text", "xml"), [("1_9", "1_9.bioc.xml"), ("corpus/1_9", "annotations/1_9.bioc.xml")])
def test_made_has_its_text_in_another_file(write, tmp_path, text, xml):
    write(text, TEXT)
    write(xml, MADE)
    [document] = read_corpus(tmp_path)
    assert facts(document) == [("adverse", "Aspirin", "bleeding")]


@given(
    format=st.sampled_from(["brat", "bioc", "documents"]),
    name=st.sampled_from(["out", "out.zip"]),
    filler=st.text("a <&\"'\r\n\t😀é\u2028", max_size=6),
)
def test_what_is_written_is_read_back(tmp_path_factory, format, name, filler):
    text = f"{filler}one{filler}two 😀{filler}"
    start = 2 * len(filler) + 3
    first = Mention("T1", ((len(filler), len(filler) + 3),), "x", "one", ("A:1",))
    second = Mention("T2", ((start, start + 3), (start + 4, start + 5)), "y", "two 😀")
    document = Document("d", text, (), (first, second), (Relation("R1", "r", second, first),))
    path = tmp_path_factory.mktemp("written") / name
    write_corpus([document], path, format)
    [again] = read_corpus(path)
    assert replace(again, sentences=()) == document
    assert again.mentions[0].concepts == ("A:1",)


@pytest.mark.parametrize(
    ("names", "training", "evaluation"),
    [
        (["C/Train/A/1", "C/Test/Test for DDI task/2", "C/Test/Test for DrugNER task/3"], ["1"], ["2"]),
        (["X_TrainingSet", "X_DevelopmentSet", "X_TestSet"], ["X_DevelopmentSet", "X_TrainingSet"], ["X_TestSet"]),
        (
            ["a", "glucose test", "testosterone"],
            ["a", "glucose test", "testosterone"],
            ["a", "glucose test", "testosterone"],
        ),
        (["my_test/notes/1", "my_test/test/2"], ["1"], ["2"]),
    ],
)
def test_parts_are_known_by_their_names(tmp_path, names, training, evaluation):
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        for name in [*names, "README", "__MACOSX/._x"]:
            archive.writestr(f"{name}.txt", "text")
    assert [document.id for document in read_corpus(tmp_path / "c.zip", "training")] == training
    assert [document.id for document in read_corpus(tmp_path / "c.zip", "evaluation")] == evaluation


def test_a_file_of_no_known_format_is_named(write, tmp_path, caplog):
    with pytest.raises(InputError, match=r"scan\.pdf is not"):
        list(read_corpus(write("scan.pdf", b"%PDF\0")))
    write("a.xml", DDI)
    assert len(list(read_corpus(tmp_path))) == 1
    assert "scan.pdf" in caplog.text


def test_written_files_stay_in_their_folder_and_replace_nothing(tmp_path):
    documents = [Document(id, "text") for id in ("../up", "A", "a")]
    write_corpus(documents, tmp_path / "out", "brat")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["A.txt", "_._up.txt", "a~2.txt", "out"]
    with pytest.raises(OutputError, match="holds files"):
        write_corpus(documents, tmp_path / "out", "brat")
