import numpy as np

import ontoembed

TREE = [("a", "is_a", "root"), ("b", "is_a", "root"), ("a1", "is_a", "a"), ("b1", "is_a", "b")]


def test_a_position_holds_the_scaled_number_of_the_ancestor_at_that_depth(graph):
    embedding = ontoembed.train(graph(TREE), "opev", dim=4)
    assert embedding["root"].tolist() == [1, 0, 0, 0]
    assert sorted(embedding[["a1", "b1"]].tolist()) == [[1, 0.5, 0.5, 0], [1, 1, 1, 0]]


def test_the_paths_of_several_parents_are_averaged(graph):
    embedding = ontoembed.train(graph([*TREE, ("both", "is_a", "a"), ("both", "is_a", "b")]), "opev", dim=4)
    np.testing.assert_allclose(embedding["both"], [1, 0.75, 2 / 3, 0])


def test_disjoint_graphs_start_with_different_numbers(graph):
    embedding = ontoembed.train(graph([*TREE, ("x", "is_a", "other")]), "opev", dim=4)
    assert embedding["x"][0] == embedding["other"][0] != embedding["root"][0]


def test_a_cycle_counts_as_one_concept(graph):
    embedding = ontoembed.train(graph([*TREE, ("a", "is_a", "a1"), ("below", "is_a", "a1")]), "opev", dim=4)
    assert embedding["a"].tolist() == embedding["a1"].tolist()
    assert embedding["below"][:2].tolist() == embedding["a"][:2].tolist()


def test_a_relations_block_holds_the_path_of_its_target(graph):
    embedding = ontoembed.train(graph([*TREE, ("a", "part_of", "b1")]), "opev", dim=32)
    assert embedding["a"][16:].tolist() == embedding["b1"][:16].tolist()
    assert not embedding["b1"][16:].any()


def test_hundreds_of_relations_fit_because_the_rare_ones_share_a_block(graph):
    rare = [("a", f"r{n}", "b") for n in range(400)]
    embedding = ontoembed.train(graph([*TREE, *rare, ("a1", "r399", "b")]), "opev", dim=48)
    assert [block[:1] for block in embedding.info["blocks"]] == [["is_a"], ["r399"], ["r0"]]
    assert len(embedding.info["blocks"][2]) == 399
