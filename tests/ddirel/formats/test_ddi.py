from dataclasses import replace

import pytest

from ddirel import InputError, read_corpus, write_corpus

DDI = """<?xml version="1.0"?><document id="d1"><sentence id="d1.s0" text=""/>
<sentence id="d1.s1" text="α- and β-blockers&#13;&#10;raise digoxin.">
<entity id="e0" charOffset="0-1;9-16" type="group" text="α-blockers"/>
<entity id="e1" charOffset="25-31" type="drug" text="digoxin"/>
<pair id="p0" e1="e0" e2="e1" ddi="true" type="effect"/></sentence></document>"""


def test_ends_are_inclusive_and_mentions_may_be_discontinuous(write, facts):
    [document] = read_corpus(write("a.xml", DDI))
    assert [mention.spans for mention in document.mentions] == [((1, 3), (10, 18)), ((26, 33),)]
    assert facts(document) == [("effect", "α- blockers", "digoxin")]
    assert document.relations[0].symmetric


def test_a_near_miss_is_mended_and_an_interaction_without_a_type_is_counted(write, caplog):
    [document] = read_corpus(write("a.xml", DDI.replace("25-31", "24-30").replace(' type="effect"', "")))
    assert document.mentions[1].spans == ((26, 33),)
    assert document.relations == ()
    assert "e1 miss 'digoxin' by 1" in caplog.text
    assert "interactions without a type (1)" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (DDI.replace("25-31", "10-16"), r"a\.xml: the offsets of e1 give .*, not 'digoxin'"),
        (DDI[:-20], "not well-formed XML"),
        ("<document><title>Minutes</title><p>Avoid aspirin.</p></document>", "XML of no known format"),
    ],
)
def test_faults_name_their_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        list(read_corpus(write("a.xml", content)))


def test_unanswered_pairs_are_not_negatives(write):
    [document] = read_corpus(write("a.xml", DDI.replace(' ddi="true" type="effect"', "")))
    assert document.relations is None


def test_a_control_character_in_an_id_does_not_break_the_xml(annotate, tmp_path, facts):
    write_corpus([annotate("a\x0bb", "[x] [y]", ("effect", 0, 1))], tmp_path / "out", "ddi")
    [document] = read_corpus(tmp_path / "out")
    assert facts(document) == [("effect", "x", "y")]


def test_semeval_lists_every_pair_of_a_sentence(annotate, tmp_path):
    write_corpus([annotate("d", "[a] [b] [c]. Then [d].", ("EFFECT", 0, 2))], tmp_path / "out", "semeval")
    assert (tmp_path / "out").read_text().split() == ["d.s0|T1|T3|1|effect", "d.s0|T1|T2|0|null", "d.s0|T2|T3|0|null"]


def test_a_bar_or_a_line_end_in_an_id_does_not_break_semeval(annotate, tmp_path):
    document = replace(annotate("d", "[a] [b]", ("effect", 0, 1)), id="a|b\nc", sentences=())
    write_corpus([document], tmp_path / "out", "semeval")
    assert (tmp_path / "out").read_text() == "a_b_c.s0|T1|T2|1|effect\n"
