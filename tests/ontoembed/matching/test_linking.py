import pytest

import ontoembed


def labels(candidates):
    return [candidate.label for candidate in candidates]


@pytest.mark.parametrize(
    ("mention", "label"),
    [
        (" Aspirin\n", "aspirin"),
        ("As", "arsenic"),
        ("advance", "fluoxetine"),
        ("warfarin sodium", "warfarin"),
        ("fluoxetine HCl", "fluoxetine"),
        ("(S)-warfarin", "warfarin"),
        ("syndrome, Sjögren", "Sjögren syndrome"),
        ("cancer of the breast", "Breast Neoplasms"),
        ("kidney failure", "Failure, Renal"),
        ("severe hypertension", "hypertension"),
        ("hypertensive", "hypertension"),
        ("type 2 diabetes", "diabetes type II"),
        ("Na", "sodium"),
        ("fluoxteine", "fluoxetine"),
        ("fluoxxetine", "fluoxetine"),
        ("prednisolone", None),
        ("ethanol", None),
        ("ferrous sulfite", None),
        ("vitamin K", None),
        ("potassium chloride", None),
        ("", None),
        ("()", None),
        ("x" * 5000, None),
    ],
)
def test_a_mention_gets_its_concept_or_no_answer(matcher, mention, label):
    assert labels(matcher.link([mention])[0])[:1] == ([label] if label else [])


def test_a_name_that_is_only_part_of_the_mention_is_doubtful(matcher):
    assert all(candidate.score < 0.5 for candidate in matcher.link(["artery disease"])[0])


def test_scores_fall_from_exact_through_variants_to_approximate(matcher):
    linked = matcher.link(["warfarin", "warfarins", "warfarin sodium", "warrfarin"])
    scores = [candidates[0].score for candidates in linked]
    assert 1 == scores[0] > scores[1] > scores[2] > scores[3] > 0


def test_candidates_are_ranked_and_limited(matcher):
    assert labels(matcher.link(["chill"])[0]) == ["chill", "stiffness"]
    assert labels(matcher.link(["chill"], count=1)[0]) == ["chill"]


def test_a_sign_rules_out_the_other_enantiomer(matcher):
    signed, unsigned = matcher.link(["(-)-catechin", "catechin"])
    assert labels(signed) == ["(-)-catechin"]
    assert len(unsigned) == 2


def test_a_split_mention_gives_each_of_its_parts(matcher):
    diuretics, vitamins = matcher.link(["loop and thiazide diuretics", "vitamins A and D"])
    assert [(c.text, c.label) for c in diuretics] == [
        ("loop diuretics", "loop diuretic"),
        ("thiazide diuretics", "thiazide diuretic"),
    ]
    assert labels(vitamins) == ["vitamin A", "vitamin D"]


def test_each_mention_is_read_in_its_own_document(matcher):
    documents = ["renal failure (RF)", "rheumatoid factor (RF)", "a kinase", "warfarin", "anti-sperm antibody (ASA)"]
    linked = matcher.link(["RF", "RF", "catalin", "catalin", "ASA"], documents, count=1)
    assert list(map(labels, linked)) == [["Failure, Renal"], [], ["catalase"], ["pirenoxine"], []]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("aspirin",), "list of mentions"), ((["a", "b"], ["one"]), "one for each"), ((["a"], "", 0), "at least 1")],
)
def test_a_wrong_call_says_what_to_do(matcher, arguments, message):
    with pytest.raises(ontoembed.Error, match=message):
        matcher.link(*arguments)


@pytest.mark.parametrize(
    ("mention", "expected"), [("O2", ["oxygen"]), ("B", ["boron"]), ("B2", []), ("C3", []), ("Fe(3+)", ["iron"])]
)
def test_a_symbol_with_a_number_is_an_element_only_as_an_ion_or_a_gas(graph, mention, expected):
    names = {f"X:{name}": name for name in ("oxygen", "boron", "carbon", "iron")}
    assert labels(ontoembed.Matcher(graph([], names, names)).link([mention])[0]) == expected


@pytest.mark.parametrize(
    ("mention", "document", "label"),
    [
        ("RF", "RF (renal failure) is common.", "Failure, Renal"),
        ("severe RF-related", "renal failure (RF)", "Failure, Renal"),
        ("Zorbex", "We gave warfarin (Zorbex) daily.", "warfarin"),
        ("Zorbex", "We gave Zorbex (warfarin) daily.", "warfarin"),
        ("Zorbex", "We gave Zorbex and warfarin.", None),
        ("FLX", "FLX and aspirin; fluoxetine was stopped.", "fluoxetine"),
        ("FLX", "FLX and aspirin.", None),
        ("P", "prednisone (P)", "prednisone"),
    ],
)
def test_the_document_explains_an_abbreviation_or_a_brand(matcher, mention, document, label):
    assert labels(matcher.link([mention], document)[0])[:1] == ([label] if label else [])
