import pytest

import ddirel
from ddirel.corpus.written import written_corpus
from ontoembed import InputError

HEAD = "# ddirel sentence templates\n$ABS drug = aspirin | heparin | codeine\n<up> = raises | increases\n"


@pytest.fixture
def expand(write):
    return lambda lines: list(ddirel.read_corpus(write("t.txt", HEAD + lines)))


def test_a_template_gives_varied_sentences_with_their_roles(expand):
    documents = expand("copies = 20\nmechanism B>A increase :: $A {rises|climbs} as $B <up> it, unlike $a.\n")
    assert len(documents) == 20
    assert len({document.text for document in documents}) > 10
    for document in documents:
        first, second, repeated = document.mentions
        [relation] = document.relations
        assert [document.text[m.start : m.end] for m in document.mentions] == [m.text for m in document.mentions]
        assert first.name == repeated.name != second.name
        assert relation == ddirel.Relation("R1", "mechanism", second, first, None, None, True, "head", "increase")


def test_a_denial_is_negated_and_a_dash_has_no_precipitant(expand):
    [document] = expand("no advise A-B :: $A goes well with $B.\n")
    assert document.relations[0].negated
    assert document.relations[0].precipitant is None


def test_a_subject_that_the_sentence_lacks_is_implied(expand):
    [document] = expand("subject = yes\nadvise A-S :: Avoid $A.\n")
    assert document.relations[0].tail.implied
    assert document.relations[0].tail.text == document.subject


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Avoid $A.", "RELATIONS :: SENTENCE"),
        ("advise A-B :: Avoid $A.", "with slots of the sentence"),
        ("- :: Avoid $Z.", "too few names"),
        ("- :: $A <down> it.", "<down> is not defined"),
        ("<loop> = a <loop>\n- :: <loop>", "defined by itself"),
        ("copies = 1000000", "from 1 to 100"),
    ],
)
def test_a_mistake_is_named_with_its_line(expand, line, message):
    with pytest.raises(InputError, match=rf"line \d+: .*{message}"):
        expand(line)


def test_every_written_sentence_is_well_formed():
    documents = written_corpus()
    assert len(documents) > 500
    assert [d.text for d in documents if set(d.text) & set("{}$")] == []
    assert [m.text for d in documents for m in d.mentions if not m.implied and d.text[m.start : m.end] != m.text] == []
