from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ontoembed
from ontoembed.evaluation.split import Split, hold_out
from ontoembed.evaluation.split_files import read_split, write_split
from ontoembed.ontology.views import dump

EDGES = st.lists(st.tuples(st.integers(0, 29), st.sampled_from([0, 0, 1, 2]), st.integers(0, 14)), max_size=90)


def edges_of(ontology):
    return set(map(tuple, dump(ontology)["edges"]))


@given(EDGES, st.integers(0, 5))
def test_no_held_out_pair_stays_linked_and_nobody_loses_all_parents(linked, edges, seed):
    whole = linked(30, edges)
    train = hold_out(whole, seed).train
    before, after = edges_of(whole), edges_of(train)
    assert after <= before
    assert not {frozenset((s, t)) for s, _, t in before - after} & {frozenset((s, t)) for s, _, t in after}
    assert {s for s, r, _ in after if r == "is_a"} == {s for s, r, _ in before if r == "is_a"} & set(train.ids)
    assert {t for _, _, t in before} <= set(train.ids)


def test_a_tenth_of_the_edges_and_leaves_is_held_out_by_seed(tangled):
    split = hold_out(tangled)
    leaves = set(tangled.ids) - {t for _, _, t in edges_of(tangled)}
    assert len(split.leaves) == len(leaves) // 10
    assert split.hidden.sum() / (split.hidden.sum() + len(split.train.edges)) == pytest.approx(0.1, abs=0.001)
    assert Counter(tangled.edges[split.hidden, 1]).keys() == {0, 1}  # every part_of has its inverse
    assert edges_of(split.train) == edges_of(hold_out(tangled).train) != edges_of(hold_out(tangled, 1).train)


def test_a_logical_definition_does_not_give_a_held_out_edge_away(obo, tmp_path):
    stanza = "[Term]\nid: A:{0}\nis_a: R:0\nrelationship: part_of B:{0}\n"
    stanza += "intersection_of: R:0\nintersection_of: part_of B:{0}\n"
    write_split(hold_out(ontoembed.load_ontology(obo("".join(map(stanza.format, range(20)))))), tmp_path / "split")
    text = (tmp_path / "split/train.obo").read_text()
    assert text.count("part_of B:") == 20 - 4


def test_a_written_split_reads_back_the_same(drugs, tmp_path):
    split = hold_out(drugs)
    write_split(split, tmp_path / "split")
    again = read_split(drugs, tmp_path / "split")
    assert np.array_equal(again.hidden, split.hidden)
    assert np.array_equal(again.leaves, split.leaves)
    assert dump(ontoembed.load_ontology(tmp_path / "split/train.obo")) == dump(split.train) | {"aliases": {}}
    rows = (tmp_path / "split/train.tsv").read_text().splitlines()
    assert {tuple(row.split("\t")) for row in rows} == edges_of(split.train)
    leaves = ontoembed.load_ontology(tmp_path / "split/leaves.obo")
    assert set(leaves.ids) == set(drugs.ids) - set(split.train.ids)
    assert not len(leaves.edges)


def test_labels_survive_as_text(tmp_path):
    labels = ['5" ! {a=b} \\n', "two\nis_a: X:0", "β-lactam"]
    write_split(Split.of_nothing(ontoembed.Ontology.of_ids(["X:0", "X:1", "X:2"], labels)), tmp_path / "split")
    assert ontoembed.load_ontology(tmp_path / "split/train.obo").labels == labels


def test_a_split_neither_overwrites_nor_fits_another_ontology(drugs, tangled, tmp_path):
    write_split(hold_out(drugs), tmp_path)
    with pytest.raises(ontoembed.OutputError, match="in use"):
        write_split(hold_out(drugs, 1), tmp_path)
    for other in (tangled, hold_out(drugs).train):
        with pytest.raises(ontoembed.InputError, match="another ontology"):
            read_split(other, tmp_path)
    (tmp_path / "held_out.json").write_text('[["a", "b"')
    with pytest.raises(ontoembed.InputError, match="damaged"):
        read_split(drugs, tmp_path)
