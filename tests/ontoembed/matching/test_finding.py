import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontoembed
from ontoembed import Matcher, Ontology


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ("ASPIRIN", "aspirin"),
        ("acetylsalicylic acid", "aspirin"),
        ("acetyl-salicylic\u00a0acid", "aspirin"),
        ("acetylsalicylic\r\nacid", "aspirin"),
        ("aspi\u00adrin", "aspirin"),
        ("β\u2011Blockers", "beta-blocker"),
        ("betablocker", "beta-blocker"),
        ("beta blockers", "beta-blocker"),
        ("arteries", "artery"),
        ("metastases", "metastasis"),
        ("haemorrhages", "hemorrhage"),
        ("ferrous sulphate", "ferrous sulfate"),
        ("ﬂuoxetine", "fluoxetine"),
        ("Sjogren’s syndrome", "Sjögren syndrome"),
        ("Sjo\u0308gren syndrome", "Sjögren syndrome"),
        ("renal failure", "Failure, Renal"),
        ("Failure, Renal", "Failure, Renal"),
        ("acute myeloid leukaemia", "Leukemia, Myeloid, Acute"),
        ("breast tumours", "Breast Neoplasms"),
        ("(+)-catechin", "(+)-catechin"),
        ("(−)-catechin", "(-)-catechin"),
        ("calcium(2+)", "calcium(2+)"),
        ("calcium2+", "calcium(2+)"),
        ("IL2", "IL-2"),
        ("il-2", "IL-2"),
        ("WAS", "WAS"),
        ("water", "water"),
        ("nelfinavir", "nelfinavir mesylate"),
        ("hypoglycemics", "hypoglycemic drug"),
        ("Аспирин", "аспирин"),
    ],
)
def test_a_name_is_found_however_it_is_written(found, written, label):
    assert found(f"We saw {written}, twice.") == [(written, label)]


@pytest.mark.parametrize(
    "text",
    [
        "In short, it was as good as it can be. As was said. Can it? Was it?",
        "NOBODY CAN SAY",
        "paid in advance by the group in India, in 2 parts",
        "As’s and the advance’s",
        "an ion",
        "cycling",
        "12-dioxane",
        "aspirinate and nonaspirin",
        "asa",
        "CC(=O)O InChI=1S/H2O/h1H2",
        "a hypoglycemic episode",
        "ferrous",
        "renal. Failure",
        "renal\n\nfailure",
        "",
    ],
)
def test_ordinary_text_gives_no_match(found, text):
    assert found(text) == []


def test_the_longest_name_wins_and_a_list_is_no_name(found):
    assert [text for text, _ in found("salicylic acid, sodium chloride; sodium, chloride")] == [
        "salicylic acid",
        "sodium chloride",
        "sodium",
    ]


def test_the_marks_that_end_a_name_count_and_the_quotes_around_it_do_not(found):
    labels = ["nitrogen", "nitrogen(.)", "cytochrome c", "cytochrome c'", "'limma'"]
    matcher = Matcher(Ontology.of_ids("abcde", labels))
    assert [label for _, label in found("nitrogen. nitrogen(.), cytochrome c, cytochrome c′, limma", matcher)] == labels


def test_a_letter_behind_a_name_is_no_ending(found):
    assert found("kinase S, kinase-S") == [("kinase", "kinase")] * 2


def test_a_name_is_found_in_a_script_without_spaces(matcher):
    assert [match[:3] for match in matcher.find("他有糖尿病和aspirin")] == [(2, 5, "糖尿病"), (6, 13, "aspirin")]


def test_an_abbreviation_means_its_long_form_throughout_the_document(found):
    text = "RF before. Renal failure (RF) is bad; RFs too, but not RFID."
    assert found(text) == [(written, "Failure, Renal") for written in ("RF", "Renal failure", "RF", "RFs")]


def test_by_the_rules_alone_an_abbreviation_holds_from_its_definition_on(found, terms):
    matches = found("RF before. Renal failure (RF), RF", Matcher(terms, learnt=False))
    assert [written for written, _ in matches] == ["Renal failure", "RF", "RF"]


def test_the_long_form_may_be_the_one_in_brackets(found):
    assert found("RF (renal failure), then RF") == [(text, "Failure, Renal") for text in ("RF", "renal failure", "RF")]
    assert found("CAN (cardiac autonomic neuropathy) and CAN") == []


def test_the_longest_abbreviation_wins_and_the_latest_definition(found):
    text = "loop diuretic (LD-C) or leukemia dose (LD): LD-C, LD. Now loop diuretics (LDs): LD"
    assert [written for written, _ in found(text)] == ["loop diuretic", "LD-C", "LD-C", "loop diuretics", "LDs", "LD"]


def test_a_symbol_that_is_defined_as_something_else_is_not_matched(found):
    assert found("the American Society of Anesthesiologists (ASA) gives an ASA score") == []


def test_a_symbol_keeps_its_meaning_beside_a_long_form_that_is_nearly_its_label():
    ontology = Ontology.of_ids(["X:1"], ["tetrahydrocannabinol"])
    matches = Matcher(ontology, names={"THC": "X:1"}).find("tetrahydrocannabinnol (THC), and THC")
    assert [match.text for match in matches] == ["THC", "THC"]


def test_a_defined_abbreviation_does_not_reach_the_next_document(matcher):
    assert list(map(len, matcher.find_all(["renal failure (RF)", "RF", "", "renal", "failure"]))) == [2, 0, 0, 0, 0]


def test_a_label_wins_over_a_synonym_and_an_exact_synonym_over_a_looser_one(found):
    assert found("chill, rigor, shivering") == [("chill", "chill"), ("rigor", "stiffness"), ("shivering", "chill")]


def test_the_other_concepts_of_the_document_settle_a_tie(found):
    assert found("catalin and a kinase")[0] == ("catalin", "catalase")
    assert found("catalin and warfarin")[0] == ("catalin", "pirenoxine")


def test_the_order_of_the_file_settles_nothing(matcher, stanzas, obo, terms):
    backwards = ontoembed.load_ontology(obo("\n".join(reversed(stanzas))))
    for ontology in (backwards, terms.subset(list(reversed(range(len(terms)))))):
        assert Matcher(ontology).find("catalin") == matcher.find("catalin") != []


def test_min_score_drops_an_undefined_short_synonym_but_not_a_defined_one(found, terms):
    careful = Matcher(terms, min_score=0.8)
    assert found("ASA or aspirin", careful) == [("aspirin", "aspirin")]
    assert [text for text, _ in found("acetylsalicylic acid (ASA)", careful)] == ["acetylsalicylic acid", "ASA"]


NOISE = st.lists(
    st.sampled_from(["\r\n", "ﬁ", "ﬃ", "e\u0301", "\u0301", "😀", "👩‍⚕️", "β", "İ", "ß", "?", "½", "中", "\ud800"])
)
NAMES = st.sampled_from(
    ["ﬂuoxetine", "β-blockers", "warfarin", "hemorrhagé", "hemorrhage\u0301", "Sjo\u0308gren syndrome"]
)


@given(st.lists(st.tuples(NOISE, NAMES), max_size=6))
def test_offsets_count_the_code_points_of_the_text_as_stored(matcher, parts):
    text, expected = "", []
    for noise, name in parts:
        text += "".join(noise) + "❤️"
        expected.append((len(text), len(text) + len(name), name))
        text += name + "😀"
    assert [match[:3] for match in matcher.find(text)] == expected


@given(st.text())
def test_any_text_gives_ordered_matches_that_quote_it(matcher, noise):
    text = f"{noise} aspirin {noise}"
    matches = matcher.find(text)
    assert "aspirin" in [match.text for match in matches]
    assert all(text[match.start : match.end] == match.text for match in matches)
    assert all(one.end <= other.start for one, other in zip(matches, matches[1:], strict=False))  # noqa: RUF007


@given(st.text(st.characters(categories=["Ll", "Lu"]), min_size=8, max_size=20))
def test_a_label_in_any_script_finds_itself_composed_or_not(label):
    matcher = Matcher(Ontology.of_ids(["X:1"], [f"xq{label}"]))
    for form in ("NFC", "NFD"):
        assert [match.id for match in matcher.find(unicodedata.normalize(form, f"an xq{label}."))] == ["X:1"]


WORDS = st.sampled_from(["bradk", "tivolg", "wumpet", "grolnix", "dwarv"])


@given(st.sets(st.lists(WORDS, min_size=1, max_size=14).map(" ".join), min_size=1), st.data())
def test_plain_names_are_found_as_a_regular_expression_finds_them(names, data):
    names = sorted(names, key=lambda name: (-len(name), name))
    text = " ".join(data.draw(st.lists(WORDS | st.sampled_from(names))))
    matcher = Matcher(Ontology.of_ids([f"X:{number}" for number in range(len(names))], names), learnt=False)
    assert [match[:2] for match in matcher.find(text)] == [m.span() for m in re.finditer("|".join(names), text)]


def test_an_ontology_without_names_matches_nothing():
    matcher = Matcher(Ontology.of_ids(["X:1"]))
    assert matcher.find("it's X:1") == []
    assert matcher.link(["s", "something"]) == [[], []]


def test_a_related_synonym_of_three_letters_needs_the_concept_named_in_its_document(found):
    assert found("Patients in ASA class II.") == []
    assert found("ASA was stopped, as aspirin upsets them.") == [("ASA", "aspirin"), ("aspirin", "aspirin")]


def test_a_concept_whose_only_name_is_its_iri_is_found_by_the_words_in_it(graph):
    inn, cheese, cited, serial = (
        f"http://e.org/{end}" for end in ("BedAndBreakfast", "CheeseTopping", "Cited", "C123")
    )
    edges = [(child, "is_a", cited) for child in (inn, cheese, serial)]
    matcher = ontoembed.Matcher(graph(edges, labels={inn: "BedAndBreakfast"}))
    assert [match.id for match in matcher.find("A bed and breakfast cited C123 cheese toppings.")] == [inn, cheese]


def test_abbreviations_come_with_all_their_uses():
    text = "BBs: beta blockers (BBs), one BB, no BBQ."
    [(definition, uses)] = ontoembed.find_abbreviations(text)
    assert (definition.short, text[definition.start : definition.end]) == ("BBs", "beta blockers")
    assert uses == [(0, 3), (20, 23), (30, 32)]
