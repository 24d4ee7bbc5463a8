import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import ddirel
import ontoembed
from ddirel import Relation
from ddirel.data.schema import infer_schema
from ddirel.data.sentences import with_sentences
from ddirel.models.onepass import network
from ddirel.models.onepass.features import entity_features
from ddirel.models.onepass.head import range_max
from ddirel.models.onepass.windows import make_windows
from ddirel.nn.encoder import Encoder
from ddirel.pairs.candidates import find_candidates


@pytest.fixture(scope="module")
def tokenizer(encoder):
    return Encoder(encoder).tokenizer


@given(gaps=st.lists(st.integers(0, 30), min_size=2, max_size=8), size=st.integers(16, 40), hide=st.booleans())
def test_every_pair_gets_one_window_with_both_its_markers(annotate, tokenizer, gaps, size, hide):
    text = "".join("the " * gap + "[aspirin] " for gap in gaps)
    document = with_sentences(annotate("1", text, ("r", 0, 1)))
    candidates = find_candidates(document, infer_schema([document], scope="window", max_distance=10_000))
    windows = make_windows([candidates], tokenizer, size, hide)
    assert sorted(row for window in windows for row in window.rows) == list(range(len(gaps) * (len(gaps) - 1) // 2))
    for window in windows:
        assert len(window.tokens) <= size + 2
        assert np.flatnonzero(window.tokens == tokenizer.marker).tolist() == window.markers.tolist()
        assert (window.mentions[window.pairs] == candidates.pairs[window.rows]).all()
    assert hide != any("aspirin" in tokenizer.decode(window.tokens) for window in windows)


@given(st.lists(st.tuples(st.integers(0, 39), st.integers(0, 39)).map(sorted), min_size=1))
def test_range_max_equals_a_brute_force(ranges):
    rows = torch.randn(40, 3, generator=torch.Generator().manual_seed(0))
    expected = torch.stack([rows[first : last + 1].amax(0) for first, last in ranges])
    longest = max(last - first + 1 for first, last in ranges)
    assert torch.equal(range_max(rows, *torch.tensor(ranges).T, longest), expected)


def test_entity_features_count_places_rivals_and_meetings(annotate):
    mentions = annotate("1", "[a|x|A] [p|y|P]. [b|x|B]. [a|x|A].").mentions
    rows = entity_features(mentions, np.array([[0, 1], [2, 1], [3, 1]]), np.array([0, 1, 0]), np.array([0, 0, 1, 2]))
    # For each side the first sentence, sentences after the last, rivals, commoner rivals; then of the pair.
    assert rows[1].tolist() == [1, 0, 1, 2, 2, 1, 1, 0, *(0, 1, 1, 0, 0, 1)]
    assert rows[2].tolist() == [0, 0, 0, 2, 2, 1, 0, 0, *(0, 0, 0, 2, 1, 2)]


def test_scores_do_not_depend_on_padding_or_on_how_many_pairs_go_at_once(model, unseen, monkeypatch):
    extractor = ddirel.load(model, precision="fp32")

    def scores(documents):
        return [r.probability for d in extractor.predict(documents, min_probability=0) for r in d.relations]

    together = scores(unseen)
    monkeypatch.setattr(network, "_PAIRS_AT_ONCE", 2)
    assert np.allclose(together, [p for document in unseen for p in scores([document])], atol=1e-4)


def test_the_end_of_a_note_with_a_thousand_mentions_is_read(model, annotate):
    note = annotate("note", "We compared [codeine] and [heparin]. " * 499 + "Avoid [aspirin] with [warfarin].")
    [document] = ddirel.load(model).predict([note])
    assert [(r.type, r.head.id, r.tail.id) for r in document.relations] == [("advise", "T999", "T1000")]


def test_the_head_learns_from_states_of_mean_0_and_variance_1(corpus, quick):
    trained = ddirel.train(corpus, **quick | {"learning_rate": 0.0, "epochs": 1})
    states = []
    trained.classifier.network.head.register_forward_pre_hook(lambda _, given: states.append(given[0][given[1]]))
    trained.classifier.network.encoder.register_forward_hook(lambda *call: states.append(call[2][call[1][1]]))
    trained.predict(corpus[:8])
    raw, standardised = states
    assert standardised.mean(dim=0).norm() < raw.mean(dim=0).norm() / 2
    assert float(standardised.std()) == pytest.approx(1, abs=0.1)


def test_the_hierarchy_tells_a_specific_concept_from_a_general_one(annotate, graph, quick, tmp_path):
    ontology = graph([(f"X:s{number}", "is_a", f"X:g{number}") for number in range(80)])
    ontoembed.Embedding(ontology, np.ones((len(ontology), 4), np.float32)).save(tmp_path / "vectors")

    def note(number):
        kinds = random.Random(number).sample("sg", 2)
        first, second = (f"[rash|disease|X:{kind}{number}]" for kind in kinds)
        return annotate(str(number), f"{number}: [aspirin] causes {first} {second}.", ("r", 0, 1 + kinds.index("s")))

    known, new = [note(number) for number in range(60)], [note(number) for number in range(60, 80)]
    informed, blind = (
        ddirel.evaluate(ddirel.train(known, ontology=given, **quick | {"epochs": 8}), new)["relations"]["f1"]
        for given in (tmp_path / "vectors", ())
    )
    assert informed > 0.95 > 0.8 > blind


def test_int8_finds_the_same_relations(model, unseen):
    exact, rough = (
        [
            (r.type, r.head, r.tail, r.probability)
            for d in ddirel.load(model, precision=p).predict(unseen)
            for r in d.relations
        ]
        for p in ("fp32", "int8")
    )
    assert exact != rough
    assert [relation[:3] for relation in exact] == [relation[:3] for relation in rough]


def test_bf16_with_adversarial_steps_learns_too(corpus, unseen, quick):
    trained = ddirel.train(corpus, **quick | {"precision": "bf16", "adversarial": 0.2})
    assert ddirel.evaluate(trained, unseen)["relations"]["f1"] > 0.9


def test_relations_between_concepts_are_learnt_across_sentences(annotate, quick):
    def abstract(number):
        rng = random.Random(number)
        drug, (caused, treated) = rng.choice(["aspirin", "codeine"]), rng.sample(["rash", "fever", "pain"], 2)
        facts = [f"It causes [{caused}|disease|{caused}].", f"It treats [{treated}|disease|{treated}]."]
        document = annotate(str(number), f"Case {number}: [{drug}|drug|{drug}]. {' '.join(rng.sample(facts, 2))}")
        entities = {entity.id: entity for entity in document.entities}
        return replace(document, relations=(Relation("R1", "CID", entities[drug], entities[caused]),))

    trained = ddirel.train([abstract(number) for number in range(60)], **quick | {"epochs": 10})
    assert trained.schema.scope == "document"
    assert ddirel.evaluate(trained, [abstract(number) for number in range(60, 80)])["relations"]["f1"] > 0.9


def test_brackets_of_numbers_can_be_hidden_unless_they_hold_a_mention(annotate, tokenizer):
    document = with_sentences(annotate("1", "[aspirin] (7.5 vs 9) raises (the level) of ([heparin] 55)", ("r", 0, 1)))
    candidates = find_candidates(document, infer_schema([document]))
    [window] = make_windows([candidates], tokenizer, 64, hide_names=True, hide_statistics=True)
    text = tokenizer.decode(window.tokens)
    assert "7" not in text
    assert "the level" in text
    assert "55" in text.replace(" ##", "")
