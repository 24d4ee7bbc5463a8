from dataclasses import replace

import pytest

from ddirel.data.document import QUALIFIERS
from ddirel.data.schema import infer_schema
from ddirel.data.sentences import with_sentences
from ddirel.pairs.candidates import find_candidates
from ddirel.pairs.qualifiers import UNKNOWN, qualifier_targets


@pytest.mark.parametrize(
    ("complete", "expected"),
    [
        ((), [[2, UNKNOWN, UNKNOWN], [UNKNOWN, UNKNOWN, 1], [UNKNOWN, UNKNOWN, UNKNOWN]]),
        (QUALIFIERS, [[2, 0, UNKNOWN], [UNKNOWN, UNKNOWN, 1], [UNKNOWN, UNKNOWN, 0]]),
    ],
)
def test_a_missing_value_is_learnt_only_where_it_was_looked_for(annotate, complete, expected):
    document = with_sentences(annotate("1", "[a] [b] [c]", ("r", 1, 0), ("r", 2, 0)))
    stated, denied = (replace(relation, symmetric=True) for relation in document.relations)
    relations = (replace(stated, precipitant="head"), replace(denied, negated=True))
    document = replace(document, relations=relations, complete=complete)
    candidates = find_candidates(document, replace(infer_schema([document]), qualifiers=QUALIFIERS))
    assert candidates.targets.tolist() == [1, 0, 0]
    assert qualifier_targets(candidates).tolist() == expected
