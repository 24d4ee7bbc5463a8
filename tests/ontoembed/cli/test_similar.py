import json

import pytest

import ontoembed


@pytest.fixture(scope="module")
def model(drug_vectors, tmp_path_factory):
    folder = tmp_path_factory.mktemp("similar") / "model"
    drug_vectors.save(folder)
    return folder


def labels(result):
    return [neighbour["label"] for neighbour in json.loads(result.stdout)]


def test_it_says_which_concept_a_name_resolved_to(cli, model):
    assert cli("similar", model, "Coumadin").stderr == "Nearest to warfarin (DRUG:0048)\n"


def test_a_subtree_keeps_its_part_of_the_whole_ranking(cli, model):
    everything = labels(cli("similar", model, "codeine", "-k", 1000, "--json"))
    expected = [label for label in everything if label in ("opioid", "morphine", "fentanyl")]
    assert labels(cli("similar", model, "codeine", "--subtree", "opioid", "--json")) == expected


def test_free_text_that_names_a_concept_gives_that_concept_first(cli, model):
    assert labels(cli("similar", model, "coumadin", "--new", "--json"))[0] == "warfarin"


def test_free_text_is_linked_even_where_the_method_cannot_encode(drugs):
    assert ontoembed.train(drugs, "civ").similar_to_text("coumadin", 1)[0].label == "warfarin"
