from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ddirel import query, write_corpus


def pairs_of(*documents):
    return query(documents).pairs.to_pylist()


def test_a_pair_gathers_synonyms_and_both_orders(predictions):
    pair = pairs_of(*predictions)[1]
    assert pair["finding"] == "fluconazole may raise warfarin"
    assert pair["tail_spellings"] == ["warfarin", "COUMADIN"]
    assert pair["documents"] == 2
    assert pair["best_document"] == "1"
    assert pair["size"] == "2-fold"


def test_a_denial_is_counted_apart_and_lends_no_probability(predictions):
    disputed, denied = (pairs_of(*predictions)[row] for row in (1, -1))
    assert disputed["denials"] == 1
    assert disputed["denial_document"] == "3"
    assert disputed["probability"] == 0.946
    assert denied["finding"] == "atenolol did not interact with warfarin"
    assert denied["documents"] == 0
    assert denied["probability"] is None
    assert denied["best_sentence"] is None


def test_the_summary_has_a_row_for_each_type(predictions, read_rows, tmp_path):
    write_corpus(predictions[4:6], tmp_path / "out.tsv", "summary")
    assert [row["type"] for row in read_rows(tmp_path / "out.tsv")] == ["mechanism", "advise"]
    assert [pair["type"] for pair in pairs_of(*predictions[4:6])] == ["mechanism|advise"]


def test_a_directed_relation_is_not_merged_with_its_reverse(state):
    texts = ["[z] inhibits [a].", "[a] inhibits [z]."]
    pairs = pairs_of(*(state(text, text, type="inhibits", symmetric=False) for text in texts))
    assert [pair["finding"] for pair in pairs] == ["z → inhibits → a", "a → inhibits → z"]


def test_a_directed_relation_keeps_its_ends_when_the_tail_acts(state):
    [pair] = pairs_of(state("1", "[z] is raised by [a].", symmetric=False, precipitant="tail", change="increase"))
    assert pair["head"] == "z"
    assert pair["finding"] == "a may raise z"


def test_a_symmetric_pair_reads_as_its_best_sentence_does(state):
    [pair] = pairs_of(state("1", "[a] with [z].", 0.6), state("2", "[z] with [a].", 0.9))
    assert pair["head"] == "z"


def test_most_documents_decide_the_finding_and_the_others_are_told(state):
    [pair] = pairs_of(
        state("1", "[a] raises [b].", 0.99, precipitant="head", change="increase"),
        state("2", "[b] lowers [a].", 0.6, precipitant="head", change="decrease"),
        state("3", "[a] changes with [b].", 0.7, precipitant="tail"),
    )
    assert pair["finding"] == "b may lower a"
    assert pair["best_document"] == "2"
    assert pair["other_findings"] == "a may raise b (1)"


@pytest.mark.parametrize(
    ("second", "url", "documents"),
    [("[a] and [b].", "", 1), ("[a] or [b].", "", 2), ("[a] or [b].", "https://example.org/1", 1)],
    ids=["the same text", "another text", "a revised text at the same address"],
)
def test_documents_with_one_id_count_as_two_if_they_differ(state, second, url, documents):
    [pair] = pairs_of(state("1", "[a] and [b].", url=url), state("1", second, url=url))
    assert pair["documents"] == documents


STATEMENTS = st.tuples(
    st.sampled_from("123"),
    st.sampled_from("abc"),
    st.sampled_from("abc"),
    st.booleans(),
    st.booleans(),
    st.sampled_from([None, "head", "tail"]),
    st.sampled_from([None, "increase", "decrease"]),
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(statements=st.lists(STATEMENTS, min_size=1, max_size=12))
def test_the_counts_are_those_of_a_plain_loop_and_each_finding_was_stated(state, statements):
    def key_of(head, tail, symmetric):
        return frozenset((head, tail)) if symmetric else (head, tail)

    documents, expected, stated = [], defaultdict(lambda: (set(), set())), set()
    for id, head, tail, symmetric, negated, precipitant, change in statements:
        facts = {"symmetric": symmetric, "negated": negated, "precipitant": precipitant, "change": change}
        documents.append(state(id, f"[{head}] [{tail}]", url=id, **facts))
        expected[key_of(head, tail, symmetric)][negated].add(id)
        if precipitant and not negated:
            stated.add((head, tail, change) if precipitant == "head" else (tail, head, change))
    pairs = pairs_of(*documents)
    counts = {key_of(p["head"], p["tail"], p["symmetric"]): (p["documents"], p["denials"]) for p in pairs}
    assert len(pairs) == len(expected)
    assert counts == {key: (len(supporting), len(denying)) for key, (supporting, denying) in expected.items()}
    for pair in pairs:
        if pair["precipitant"] and pair["documents"]:
            ends = (pair["head"], pair["tail"]) if pair["precipitant"] == "head" else (pair["tail"], pair["head"])
            assert (*ends, pair["change"]) in stated
