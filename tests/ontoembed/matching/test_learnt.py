import pickle
import random

import numpy as np
import pytest

import ontoembed
from ontoembed.core.matrices import unit
from ontoembed.matching.learnt import encoder, model
from ontoembed.matching.learnt.neighbours import build_index


def invent_words(count, seed):
    generator = random.Random(seed)
    return [
        "".join(generator.choice("bdgklmnprt") + generator.choice("ou") for _ in range(4)) + "k" for _ in range(count)
    ]


@pytest.fixture(scope="module")
def two_languages(named):
    """Each name has a synonym that translates both its words. The last 20 concepts lack theirs."""
    ours, theirs = invent_words(40, 0), invent_words(40, 1)
    pairs = [(first, second) for first in range(20) for second in range(20, 40)]
    random.Random(0).shuffle(pairs)
    translations = {f"{ours[a]} {ours[b]}": f"{theirs[a]} {theirs[b]}" for a, b in pairs}
    held_out = dict(list(translations.items())[-20:])
    return named({label: [] if label in held_out else [name] for label, name in translations.items()}), held_out


def test_a_wording_that_shares_no_letters_with_its_name_is_linked_by_what_other_concepts_teach(two_languages):
    ontology, held_out = two_languages
    linked = ontoembed.Matcher(ontology).link(held_out.values(), count=1)
    assert [candidates[0].label for candidates in linked] == list(held_out)
    assert all(candidates[0].calibrated for candidates in linked)
    assert not any(ontoembed.Matcher(ontology, learnt=False).link(held_out.values()))


def test_the_probabilities_of_a_mention_sum_to_at_most_one(drugs):
    [candidates] = ontoembed.Matcher(drugs).link(["some diuretic of a loop or thiazide kind"])
    assert len(candidates) > 1
    assert sum(candidate.score for candidate in candidates) <= 1


@pytest.mark.parametrize("mention", ["tea", "qwertyuiop", "the weather in March", "12345", "of the", "lovastatil", "%"])
def test_nonsense_gets_no_answer(drugs, mention):
    assert ontoembed.Matcher(drugs).link([mention]) == [[]]


def test_a_mention_has_the_same_answer_alone_and_among_others(drugs):
    matcher, mentions = ontoembed.Matcher(drugs), ["tea", "strong loop diuretics", "", "oral warfarin tablets"]
    assert matcher.link(mentions) == [matcher.link([mention])[0] for mention in mentions]


def test_narrowing_and_blocking_hold_for_learnt_links(drugs):
    mention = ["oral warfarin tablets"]
    assert ontoembed.Matcher(drugs).link(mention)[0][0].label == "warfarin"
    assert ontoembed.Matcher(drugs, subtree="diuretic").link(mention) == [[]]
    assert "warfarin" not in [one.label for one in ontoembed.Matcher(drugs, blocked=["warfarin"]).link(mention)[0]]


def test_teaching_one_name_does_not_count_against_the_other_branches(drugs):
    near, far = (ontoembed.Matcher(drugs, names={"Zorbex": concept}) for concept in ("diuretic", "simvastatin"))
    scores = [matcher.link(["strong loop diuretics"])[0][0].score for matcher in (near, far)]
    assert scores[1] == pytest.approx(scores[0], abs=0.1)


def test_a_matcher_can_be_pickled_after_use(drugs):
    matcher = ontoembed.Matcher(drugs, names={"blood thinner": "warfarin"})
    answers = matcher.link(["oral blood thinners"]), matcher.find("a blood thinner")
    copy = pickle.loads(pickle.dumps(matcher))
    assert (copy.link(["oral blood thinners"]), copy.find("a blood thinner")) == answers


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOEMBED_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(model, "_CACHED_FROM_NAMES", 0)
    return tmp_path / "cache"


def link(ontology, **options):
    return ontoembed.Matcher(ontology, **options).link(["strong loop diuretics", "oral blood thinners"])


def test_what_is_learnt_is_learnt_once(drugs, cache, monkeypatch):
    first = link(drugs)
    monkeypatch.delattr(model, "collect_bags")
    assert link(drugs) == first


def test_other_names_are_not_answered_from_the_cache(drugs, cache):
    assert link(drugs)[1] == []
    assert link(drugs, names={"blood thinner": "warfarin"})[1][0].label == "warfarin"


def test_a_damaged_entry_is_learnt_again(drugs, cache):
    first = link(drugs)
    for entry in (cache / "linkers").iterdir():
        entry.write_bytes(entry.read_bytes()[:100])
    assert link(drugs) == first


def test_a_cache_that_cannot_be_written_costs_only_a_warning(drugs, cache, caplog):
    cache.write_text("a file, not a folder")
    assert link(drugs)[0][0].label == "loop diuretic"
    assert "cannot be kept" in caplog.text


def test_the_gradient_is_that_of_the_contrastive_loss():
    def loss(vectors):
        logits = unit(vectors[:3]).astype(float) @ unit(vectors[3:]).T / encoder._TEMPERATURE
        return sum((np.log(np.exp(logits).sum(axis)) - logits.diagonal()).sum() for axis in (0, 1))

    vectors, direction = np.random.default_rng(0).standard_normal((2, 6, 8))
    gradient = encoder._contrastive_gradient(vectors, np.tile(np.arange(3), 2)) / encoder._TEMPERATURE
    slope = (loss(vectors + 0.01 * direction) - loss(vectors - 0.01 * direction)) / 0.02
    assert (gradient * direction).sum() == pytest.approx(slope, rel=0.01)


def test_the_index_finds_what_a_full_search_does():
    generator = np.random.default_rng(0)
    vectors = unit(generator.standard_normal((8000, 64)))
    queries = unit(vectors[:200] + 0.03 * generator.standard_normal((200, 64)))
    nearest = build_index(lambda rows: vectors[rows], len(vectors)).nearest(queries, 3)
    assert (nearest == (queries @ vectors.T).argmax(axis=1)[:, None]).any(axis=1).mean() > 0.98
