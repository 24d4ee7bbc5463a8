import itertools
from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ddirel import Document, Mention, Relation, Schema, Sentence
from ddirel.data.sentences import with_sentences
from ddirel.pairs.candidates import find_candidates

SCHEMA = Schema(
    ("r",), ("a", "b"), (("a", "b"), ("a", "a")), (), "sentence", 9, ((), (("r", False),), (("r", True),)), "given"
)


@given(
    st.lists(st.tuples(st.integers(0, 50), st.integers(1, 9), st.sampled_from("ab")), max_size=12),
    st.sampled_from(["sentence", "window"]),
)
def test_candidates_are_the_pairs_that_a_brute_force_allows(places, scope):
    mentions = tuple(Mention(f"T{n}", ((a, a + size),), type, "x") for n, (a, size, type) in enumerate(places))
    document = Document("1", "x" * 60, (Sentence("s0", 0, 25), Sentence("s1", 25, 60)), mentions)
    expected = [
        [i, j]
        for (i, a), (j, b) in itertools.combinations(enumerate(document.mentions), 2)
        if b.start - a.end <= 9 and "a" in (a.type, b.type) and (scope == "window" or (a.start < 25) == (b.start < 25))
    ]
    assert find_candidates(document, replace(SCHEMA, scope=scope)).pairs.tolist() == expected


def test_targets_keep_direction_and_unreachable_relations_are_counted(annotate):
    document = with_sentences(annotate("1", "[x|a] [y|a] and far away [z|b]", ("r", 1, 0), ("r", 0, 2)))
    candidates = find_candidates(document, SCHEMA)
    assert candidates.targets.tolist() == [2]
    assert candidates.out_of_reach() == 1


def test_entities_pool_the_odds_of_their_mentions(annotate):
    document = with_sentences(annotate("1", "[x|a|C] [y|b|D|E] [z|a|C] [w|b]"))
    entities = {entity.id: entity for entity in document.entities}
    document = replace(document, relations=(Relation("R", "r", entities["C"], entities["E"]),))
    candidates = find_candidates(document, replace(SCHEMA, scope="document"))
    assert [[candidates.arguments[i].id for i in pair] for pair in candidates.decisions] == [["C", "D"], ["C", "E"]]
    assert candidates.targets.tolist() == [0, 1]
    odds, best = candidates.pool(np.log([[1, 2 if a == 0 else 3, 1] for a, _ in candidates.pairs]))
    assert np.allclose(np.exp(odds[:, 1]), 5)
    assert candidates.pairs[best].tolist() == [[2, 1], [2, 1]]
