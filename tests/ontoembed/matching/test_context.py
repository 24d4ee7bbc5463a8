import pytest

import ontoembed

NAMES = ["seizure", "fever", "cough", "rash", "absence of speech", "low-set ears"]


@pytest.fixture(scope="module")
def marked():
    matcher = ontoembed.Matcher(ontoembed.Ontology.of_ids(NAMES, NAMES))

    def labels(text, mark):
        matches = matcher.find(text)
        assert matches
        return [match.label for match in matches if getattr(match, mark)]

    return labels


@pytest.mark.parametrize(
    ("text", "denied"),
    [
        ("No seizures.", ["seizure"]),
        ("She has never had a seizure.", ["seizure"]),
        ("He doesn’t have a fever", ["fever"]),
        ("Denies fever, cough, and a new rash.", ["fever", "cough", "rash"]),
        ("No fever, cough or rash.", ["fever", "cough", "rash"]),
        ("No fever, cough, rash.", ["fever", "cough", "rash"]),
        ("No fever, mild cough.", ["fever"]),
        ("No fever but a cough.", ["fever"]),
        ("No fever. Cough at night.", ["fever"]),
        ("No fever\nCough at night", ["fever"]),
        ("There was no\nfever", ["fever"]),
        ("Fever without rash", ["rash"]),
        ("Neither fever nor rash", ["fever", "rash"]),
        ("Seizures were ruled out; fever was not observed.", ["seizure", "fever"]),
        ("Fever: none. Rash: yes.", ["fever"]),
        ("Seizure-free since May", ["seizure"]),
        ("The ears are not low-set.", ["low-set ears"]),
        ("No change in the rash.", []),
        ("The drug did not improve the cough.", []),
        ("Not only fever was seen.", []),
        ("Seizures cannot be ruled out.", []),
        ("Seizures were not excluded.", []),
        ("Absence of speech and seizures", []),
        ("Children (no adults) with fever", []),
    ],
)
def test_what_the_text_denies_is_negated(marked, text, denied):
    assert marked(text, "negated") == denied


@pytest.mark.parametrize(
    ("text", "doubted"),
    [
        ("Possible seizures, and a clear rash.", ["seizure"]),
        ("Admitted to rule out seizures.", ["seizure"]),
        ("Seizures cannot be excluded.", ["seizure"]),
        ("?seizure", ["seizure"]),
        ("Fever is suspected. Cough.", ["fever"]),
        ("Is it likely? Fever was measured.", []),
    ],
)
def test_what_the_text_doubts_is_uncertain(marked, text, doubted):
    assert marked(text, "uncertain") == doubted


@pytest.mark.parametrize(
    ("text", "of_relatives"),
    [
        ("Her mother had seizures. She has a rash.", ["seizure"]),
        ("Family history: seizures and rash", ["seizure", "rash"]),
        ("Seizures in two paternal uncles", ["seizure"]),
        ("His father has a cough, but he has a fever.", ["cough"]),
        ("Mother reports a fever.", []),
        ("According to her mother, the fever is new.", []),
    ],
)
def test_what_the_text_says_of_a_relative_is_marked(marked, text, of_relatives):
    assert marked(text, "family") == of_relatives
