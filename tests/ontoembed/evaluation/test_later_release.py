import json

import numpy as np
import pytest

import ontoembed
from ontoembed.evaluation.later_release import split_by_release
from ontoembed.ontology.views import dump

EARLIER = [
    ("a", "is_a", "root"),
    ("b", "is_a", "root"),
    ("a1", "is_a", "a"),
    ("b1", "is_a", "b"),
    ("a", "part_of", "b"),
]


def test_the_answers_are_the_added_edges_and_concepts_that_can_be_asked_for(graph):
    asked = [("a1", "is_a", "b"), ("b1", "BFO:0000050", "a"), ("new", "is_a", "a")]
    not_asked = [("a1", "is_a", "root"), ("newer", "is_a", "new"), ("b1", "is_a", "new"), ("a1", "unheard_of", "b1")]
    earlier = graph(EARLIER, labels={"a": "old name"})
    later = graph([*EARLIER[1:4], *asked, *not_asked], labels={"a": "new name", "new": "x", "newer": "y"})
    split = split_by_release(earlier, later)
    assert dump(split.train) == dump(earlier)
    edges = np.array(dump(split.whole)["edges"])
    assert edges[split.hidden].tolist() == [["a1", "is_a", "b"], ["b1", "part_of", "a"]]
    assert edges[split.of_leaves].tolist() == [["new", "is_a", "a"]]
    assert split.as_new(split.leaves) == [ontoembed.NewConcept("x", (), "", [])]


def test_another_ontology_is_refused(graph, drugs):
    with pytest.raises(ontoembed.InputError, match="shares no id"):
        split_by_release(graph(EARLIER), drugs)


def test_the_command_scores_what_the_later_release_added(cli, drugs, tmp_path):
    ontoembed.write_split(split := ontoembed.hold_out(drugs), tmp_path / "split")
    result = cli("evaluate", tmp_path / "split/train.obo", "--later", ontoembed.EXAMPLE, "--dim", 64, "--json")
    figures = json.loads(result.stdout)
    assert figures["held_out"]["leaves"] == len(split.leaves)
    assert figures["later_sources"][0]["name"] == "drugs.obo"
    default, popularity = figures["results"]
    assert default["suggest_leaf_parent_mrr"] > popularity["leaf_parent_mrr"]


def test_a_model_of_the_later_release_is_refused_as_it_saw_the_answers(drugs, drug_vectors):
    with pytest.raises(ontoembed.InputError, match="held-out edges"):
        ontoembed.evaluate(ontoembed.hold_out(drugs).train, vectors={"late": drug_vectors}, later=drugs)
