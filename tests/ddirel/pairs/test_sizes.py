from dataclasses import replace

import pytest

from ddirel.data.sentences import with_sentences
from ddirel.pairs.sizes import read_size

ONE, SHARED_FIRST, SHARED_LAST = [(0, 1)], [(0, 1), (0, 2)], [(0, 2), (1, 2)]


@pytest.mark.parametrize(
    ("marked", "pairs", "expected"),
    [
        ("[A] raised the AUC of [b] 3.4-fold.", ONE, ["3.4-fold"]),
        ("[A] lowered [b] levels by 40 to 70%.", ONE, ["40 to 70%"]),
        ("[A] doubled the AUC of [b].", ONE, ["doubled"]),
        ("[A] raised [b] in 20% of patients (95% CI 10% to 30%).", ONE, [None]),
        ("[A], 3 times daily, cut [b] levels from 80% to 40%.", ONE, [None]),
        ("[A] and [b] raised [c] twofold and 5-fold, respectively.", SHARED_LAST, ["twofold", "5-fold"]),
        ("[A] raised [b] by 20% and [c] by 30%.", SHARED_FIRST, ["20%", "30%"]),
        ("[A] rose 2-fold with [b] and 4-fold with [c].", SHARED_FIRST, ["2-fold", "4-fold"]),
        ("[A] and [b] both raised [c] by 40%.", SHARED_LAST, ["40%", "40%"]),
        ("[A] and [b] raised [c] by 40%, 50% or 60%.", SHARED_LAST, [None, None]),
        ("[A] raised [b] by 10%, and [c] raised [d] by 20%.", [(0, 1), (2, 3)], ["10%", "20%"]),
    ],
)
def test_each_relation_gets_its_own_size_or_none(annotate, marked, pairs, expected):
    document = with_sentences(annotate("1", marked, *(("r", *pair) for pair in pairs)))
    document = replace(document, relations=tuple(replace(r, change="increase") for r in document.relations))
    assert [read_size(document, relation) for relation in document.relations] == expected


def test_without_a_change_there_is_no_size(annotate):
    document = with_sentences(annotate("1", "Avoid [a] with 20% more [b].", ("r", 0, 1)))
    assert read_size(document, document.relations[0]) is None
