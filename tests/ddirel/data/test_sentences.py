import pytest
from hypothesis import given
from hypothesis import strategies as st

from ddirel import Document
from ddirel.data.sentences import with_sentences


def sentences(document):
    return [document.text[s.start : s.end] for s in with_sentences(document).sentences]


@pytest.mark.parametrize(
    "expected",
    [
        ["It rose 2.5 times.", "Was it safe?", "(Yes.)", "mRNA fell."],
        ["Azoles (e.g. Nizoral, etc.) may act on E. coli, as Li et al. (2001) found."],
        ["Give vitamin K.", "Then wait."],
        ["It prolongs the action of NO.", "Ranitidine binds Ca.", "Trial no. NCT01 had No. 5 and subsp. lactis."],
        ["Rats given i.c.v. MK-801 or i.v. Taxol slept, as did those dosed p.o.", "The others did not."],
        ["It has a narrow margin.[4]", "Levels rose in patients.12,13", "Atenolol did not.(5)", "We gave 2.5 Gy."],
        ["The change c.123 G>A is in Fig.2 Left."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences(Document("1", " ".join(expected))) == expected


def test_paragraphs_end_sentences_and_wrapped_lines_do_not():
    wrapped = "The level of the drug in the plasma of our patients rose under\r\nNizoral, and\r\nthen fell."
    assert sentences(Document("1", f"Title\r\n\r\n{wrapped}")) == ["Title", wrapped]


@pytest.mark.parametrize(
    "lines",
    [
        ["Add 5 mL of PBS", "Spin at 300 x g for 5 min", "Give Dr.\nWho these:\nAspirin,\nHeparin"],
        ["Warfarin", "Aspirin raises the risk of bleeding in the patients who take it.", "Digoxin", "None is known."],
    ],
)
def test_a_heading_or_a_step_ends_with_its_line(lines):
    assert sentences(Document("1", "\n".join(lines))) == lines


def test_no_mention_is_cut(annotate):
    assert len(sentences(annotate("1", "Use [Mag. Oxide] daily."))) == 1


@given(st.text("aB. \n!(-;"))
def test_sentences_hold_all_the_text_once(text):
    assert "".join("".join(sentences(Document("1", text))).split()) == "".join(text.split())
