import pytest

from ddirel import InputError, read_corpus, write_corpus

TEXT = "Note\nAspirin and\nwarfarin cause bleeding.\n"
ANN = "T1\tDrug 5 12\tAspirin\nT2\tDrug 17 25\twarfarin\nT3\tCause 26 31\tcause\nT4\tSign 32 40\tbleeding\n"


@pytest.fixture
def read(write):
    def read_with(lines, folder="."):
        write(f"{folder}/a.txt", TEXT)
        [document] = read_corpus(write(f"{folder}/a.ann", ANN + lines).parent)
        return document

    return read_with


def test_every_kind_of_line_is_read(read, facts):
    lines = (
        "R1\tadds Arg2:T1 Arg1:T2\t\nR2\tlikes Arg1:T2 Arg2:T1\nE1\tCause:T3 Agent:T1 Agent2:T2\n"
        "R3\tof Arg1:T4 Arg2:E1\n*\tEquiv T2 T1\n"
        "N1\tReference T1 CHEBI:15365\taspirin\n#1\tAnnotatorNotes T1\tsure?\n\n"
    )
    document = read(lines.replace("\n", "\r\n"))
    assert facts(document) == [
        ("adds", "warfarin", "Aspirin"),
        ("likes", "warfarin", "Aspirin"),
        ("of", "bleeding", "cause"),
        ("Agent", "cause", "Aspirin"),
        ("Agent", "cause", "warfarin"),
        ("Equiv", "Aspirin", "warfarin"),
    ]
    assert [relation.type for relation in document.relations if relation.symmetric] == ["Equiv"]
    assert document.mentions[0].concepts == ("CHEBI:15365",)


@pytest.mark.parametrize(
    ("attribute", "negated"),
    [("Negation E1", True), ("Negated E1", True), ("Polarity E1 Negative", True), ("Polarity E1 Positive", False)],
)
def test_a_negated_event_is_no_true_one(read, attribute, negated):
    document = read(f"E1\tCause:T3 Agent:T1\nE2\tCause:T3 Agent:T2\nA1\t{attribute}\n")
    assert [relation.negated for relation in document.relations] == [negated, False]


def test_other_attributes_are_counted_over_all_files(write, tmp_path, caplog):
    for name in "ab":
        write(f"{name}.txt", TEXT)
        write(f"{name}.ann", ANN + "A1\tSpeculation T1\n")
    list(read_corpus(tmp_path))
    assert [message.partition(": ")[2] for message in caplog.messages] == ["attributes of the kind Speculation (2)."]


@pytest.mark.parametrize("folder", [".", "train"])
def test_the_configuration_says_which_role_is_the_head(read, write, facts, folder):
    relations = "Treats\tCure:Drug, Ailment:Sign\nWith\tArg1:Drug, Arg2:Drug, <REL-TYPE>:symmetric"
    write("annotation.conf", f"[entities]\nDrug\n[relations]\n{relations}\n[events]\n")
    document = read("R1\tTreats Ailment:T4 Cure:T1\nR2\tTreats Cure:T2 Ailment:T4\nR3\tWith Arg1:T1 Arg2:T2\n", folder)
    assert facts(document)[:2] == [("Treats", "Aspirin", "bleeding"), ("Treats", "warfarin", "bleeding")]
    assert [relation.symmetric for relation in document.relations] == [False, False, True]


def test_usual_roles_need_no_configuration(read, facts):
    assert facts(read("R1\tRaises Target:T1 Agent:T2\n")) == [("Raises", "warfarin", "Aspirin")]


def test_unknown_roles_in_both_orders_are_refused(read):
    with pytest.raises(InputError, match=r"line 6: .* both orders\. Put annotation\.conf"):
        read("R1\tTreats Ailment:T4 Cure:T1\nR2\tTreats Cure:T2 Ailment:T4\n")


def test_a_mention_may_run_over_a_line_end(read):
    assert "and\nwarfarin" in [mention.text for mention in read("T5\tDrug 13 25\tand\nwarfarin\n").mentions]


def test_an_empty_file_of_annotations_says_that_nobody_has_annotated(write):
    write("a.ann", "")
    [document] = read_corpus(write("a.txt", TEXT))
    assert document.mentions is None


def test_naming_both_files_gives_one_document(write):
    assert len(list(read_corpus([write("a.ann", ANN), write("a.txt", TEXT)]))) == 1


@pytest.mark.parametrize("stored", ["\n", "\r\n"])
@pytest.mark.parametrize("counted", ["\n", "\r\n"])
@pytest.mark.parametrize(("encoding", "width"), [("utf-32-le", 4), ("utf-16-le", 2), ("utf-8", 1)])
def test_offsets_hold_whatever_they_counted(write, caplog, stored, counted, encoding, width):
    text = "😀😀 é\n" * 9 + TEXT
    start = len(text.replace("\n", counted).partition("warfarin")[0].encode(encoding)) // width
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
def test_faults_name_their_line(read, line, message):
    with pytest.raises(InputError, match=message):
        read(line)


@pytest.mark.parametrize(("concept", "written"), [("D1", "ddirel:D1"), ("a b", "ddirel:a%20b"), ("EX:1", "EX:1")])
def test_a_concept_is_written_with_the_database_that_brat_asks_for(annotate, tmp_path, concept, written):
    write_corpus([annotate("d", f"[x|drug|{concept}]")], tmp_path / "out", "brat")
    assert f"N1\tReference T1 {written}\tx" in (tmp_path / "out" / "d.ann").read_text()
    [document] = read_corpus(tmp_path / "out")
    assert document.mentions[0].concepts == (concept,)
