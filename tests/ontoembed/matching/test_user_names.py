import pytest

import ontoembed
from ontoembed import Matcher

TEXT = "aspirin, a kinase, an enzyme and renal failure"


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({"subtree": "drug"}, ["aspirin"]),
        ({"subtree": ["drug", "T:01"]}, ["aspirin", "kinase", "enzyme"]),
        ({"types": "Disease"}, ["renal failure"]),
        ({"ids": ["kinase"], "subtree": "drug"}, ["aspirin", "kinase"]),
        ({"subtree": "enzyme", "types": ["protein"]}, ["enzyme"]),
    ],
)
def test_matching_keeps_to_the_chosen_concepts(terms, found, choice, expected):
    assert [text for text, _ in found(TEXT, Matcher(terms, **choice))] == expected


def test_narrowing_holds_for_variants_and_misspellings(terms):
    assert Matcher(terms, subtree="enzyme").link(["warfarin sodium", "warrfarin"]) == [[], []]


def test_a_taught_name_wins_even_if_it_is_an_everyday_word_or_another_label(terms, found):
    taught = Matcher(terms, names={"Coumadin": "warfarin", "Boost": "aspirin", "chill": "stiffness"})
    assert [label for _, label in found("coumadin, Boost, chill", taught)] == ["warfarin", "aspirin", "stiffness"]


def test_a_blocked_name_is_neither_found_nor_linked(terms, found):
    matcher = Matcher(terms, blocked=["acid", "RF", ("chill", "chill")])
    assert found("Acids; salicylic acid; chill", matcher) == [("salicylic acid",) * 2, ("chill", "stiffness")]
    assert found("renal failure (RF)", matcher) == [("renal failure", "Failure, Renal")]
    assert matcher.link(["acids", "RF"], "renal failure (RF)") == [[], []]


def test_tables_are_read_from_files(terms, found, tmp_path):
    (names := tmp_path / "names.csv").write_text("\ufeffID;Name\r\nT:05;Ecotrin\r\n", encoding="utf-8")
    (blocked := tmp_path / "blocked.txt").write_text("water\n\nFailure, Renal\n")
    matcher = Matcher(terms, names=names, blocked=blocked)
    assert found("Ecotrin in water for renal failure", matcher) == [("Ecotrin", "aspirin")]


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"subtree": "drgu"}, "No concept is called"),
        ({"types": "gene"}, "It has: disease, protein"),
        ({"ids": []}, "No concept is left"),
        ({"names": ["Ecotrin"]}, "has no concept"),
        ({"names": {"--": "T:05"}}, "a letter or a digit"),
        ({"min_score": 2}, "from 0 to 1"),
    ],
)
def test_a_choice_that_cannot_work_is_refused(terms, choice, message):
    with pytest.raises(ontoembed.Error, match=message):
        Matcher(terms, **choice)


def test_an_unknown_id_is_reported_with_its_line(terms, tmp_path):
    (names := tmp_path / "names.tsv").write_text("name\tid\nEcotrin\tT:05\nZed\tT:999\n")
    with pytest.raises(ontoembed.NotFoundError, match=r"names.tsv, line 3: .*T:999"):
        Matcher(terms, names=names)


@pytest.mark.parametrize(
    "table", ["term,id\naspirin,T:05", "Blocked,\nreason,name\ntoo common,aspirin", 'name\n"aspirin"']
)
def test_a_table_of_blocked_names_needs_only_a_column_of_names(terms, tmp_path, table):
    (blocked := tmp_path / "blocked.csv").write_text(table)
    assert Matcher(terms, blocked=blocked).find("aspirin") == []


@pytest.mark.parametrize("table", ["aspirin,T:05", "aspirin;too common", "aspirin\tT:05", "word,why\naspirin,common"])
def test_a_table_of_blocked_names_without_a_header_is_refused(terms, tmp_path, table):
    (blocked := tmp_path / "blocked.csv").write_text(table)
    with pytest.raises(ontoembed.InputError, match="no header"):
        Matcher(terms, blocked=blocked)


def test_a_list_of_blocked_names_may_hold_commas(terms, tmp_path):
    (blocked := tmp_path / "blocked.txt").write_text('1,2-dioxane\nalpha,beta-diol\n"Leukemia, Myeloid, Acute"\n')
    assert Matcher(terms, blocked=blocked).find("1,2-dioxane and acute myeloid leukemia") == []


def test_a_blocked_name_does_not_fall_to_a_concept_that_only_derives_it(named):
    ontology = named({"warfarin": [], "warfarin sodium": []})
    assert Matcher(ontology, blocked=[("warfarin", "X:0")]).find("warfarin") == []
