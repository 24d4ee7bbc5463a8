import pytest

from ddirel.mentions.document_rules import apply_document_rules, repeat_spans
from ddirel.mentions.spans import TaggedSpan


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Steroids] ease atopic dermatitis ([AD]), but [AD] returns.", ["Steroids"]),
        ("[Hydrochlorothiazide] (HCTZ) was given. HCTZ helped.", ["Hydrochlorothiazide", "HCTZ", "HCTZ"]),
        ("Angiotensin-converting enzyme (ACE) rose under [ACE inhibitors].", ["ACE inhibitors"]),
        ("[Estrogen] replacement therapy (ERT) and [ERT].", ["Estrogen", "ERT"]),
        ("[Acheson] et al. gave [caffeine] ([Lunn] and [Kuiken], 2010; [Takey] (1999)).", ["caffeine"]),
        ("[Aspirin], 2000 mg, or [Warfarin] (2000 mg) and [heparin] (1999).", ["Aspirin", "Warfarin", "heparin"]),
    ],
)
def test_abbreviations_follow_their_long_form_and_authors_are_no_mentions(annotate, marked, expected):
    document = annotate("1", marked)
    kept = apply_document_rules(document.text, [TaggedSpan(m.start, m.end, 0, 1) for m in document.mentions])
    assert [document.text[x.start : x.end] for x in kept] == expected


def test_a_name_is_a_mention_wherever_it_recurs_as_a_word():
    text = "Oridonin helps, as oridonins and oridonin do."
    assert [span[:2] for span in repeat_spans(text, [TaggedSpan(0, 8, 0, 1)])] == [(0, 8), (33, 41)]
