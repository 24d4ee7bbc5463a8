import pytest

import ontoembed
from ddirel import Knowledge
from ddirel.pairs.kinship import add_examples, are_akin, are_distinct


@pytest.fixture(scope="module")
def knowledge():
    return Knowledge.open([f"random:{ontoembed.EXAMPLE},dim=8"])


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Aspirin] raises [aspirin].", True),
        ("[Coumadin|brand|DRUG:0048] raises [warfarin|drug|DRUG:0048].", True),
        ("[NSAIDs|group] such as [aspirin] bleed.", True),
        ("[Aspirin], a weak [NSAID|group], bleeds.", True),
        ("[Codeine] and its active metabolite, [morphine], rose.", True),
        ("Avoid [aspirin] with [NSAIDs|group].", False),
        ("[Aspirin|drug|DRUG:0055] raises [warfarin|drug|DRUG:0048].", False),
    ],
)
def test_a_drug_is_akin_to_its_brand_its_metabolite_and_the_class_that_introduces_it(
    annotate, knowledge, marked, expected
):
    document = annotate("1", marked)
    assert are_akin(document.text, *document.mentions, knowledge) == expected


def test_a_class_carries_the_examples_that_have_no_relation_of_their_own(annotate):
    marked = "Avoid [x] with [azoles|group] (e.g., [a], [b] or [c]), and take [d]."
    document = annotate("1", marked, ("r", 0, 1), ("r", 0, 3))
    with_class, with_example = add_examples(document, document.relations)
    assert [mention.text for mention in with_class.tail.examples] == ["a", "c"]
    assert with_example.tail.examples == ()


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[A] rose with the [antifungal|group] [b].", False),
        ("[A] rose with [b], a potent [antifungal|group].", False),
        ("[A] rose with [antifungals|group] such as [b].", True),
    ],
)
def test_a_class_that_only_describes_a_drug_is_no_partner(annotate, marked, expected):
    document = annotate("1", marked)
    [group] = [mention for mention in document.mentions if mention.type == "group"]
    assert are_distinct(document, document.mentions[0], group, Knowledge()) == expected
