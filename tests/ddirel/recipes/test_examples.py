"""What a recipe makes of its corpora before training."""

from dataclasses import replace

import pytest

import ddirel
from ddirel.data.sentences import with_sentences
from ddirel.recipes.recipe import CorpusEntry, MentionRules, Recipe, SentenceRules, read_recipe
from ddirel.recipes.sentence_choice import SentenceChooser
from ddirel.recipes.training import prepare_documents
from ddirel.recipes.weak_mentions import WeakLabeller

DOUBTING = CorpusEntry("title", "licence", "path", doubt=True)


@pytest.mark.parametrize(
    ("marked", "is_negative"),
    [
        ("[A] and [b] reduced mortality.", True),
        ("[A] (5 mg) plus [b] lowered blood pressure more than [c].", True),
        ("Patients received [a] before [b].", True),
        ("[A] reduced the effect of [b].", False),
        ("We asked whether [a] and [b] were synergistic.", False),
    ],
)
def test_unlabelled_sentences_are_negatives_only_if_they_cannot_tell_of_an_interaction(annotate, marked, is_negative):
    chooser = SentenceChooser(read_recipe("interactions")[0].sentences)
    assert len(chooser.choose([with_sentences(annotate("1", marked))], DOUBTING, None)) == is_negative


@pytest.mark.parametrize("marked", ["[A] attenuated [b]-induced pain.", "[A] and [b] were synergistic."])
def test_a_plain_statement_in_unlabelled_text_becomes_a_relation(annotate, marked):
    chooser = SentenceChooser(read_recipe("interactions")[0].sentences)
    [document] = chooser.choose([with_sentences(annotate("1", marked))], DOUBTING, None)
    assert [relation.type for relation in document.relations] == ["effect"]


def test_a_sentence_is_learnt_once_and_unrelated_ones_are_limited(annotate):
    related = [with_sentences(annotate(id, "Avoid [a] with [b].", ("r", 0, 1))) for id in "xy"]
    unrelated = [with_sentences(annotate(str(n), f"Give [a] and [b] {n} times.")) for n in range(9)]
    chosen = SentenceChooser(SentenceRules()).choose(related + unrelated, DOUBTING, 3)
    assert [len(document.relations) for document in chosen] == [1, 0, 0, 0]


def test_rules_add_patterns_and_the_names_that_annotators_usually_mark(annotate):
    rules = MentionRules(patterns={"group": [r"\w+ \s inhibitors"]}, never_before=r"\s receptor")
    annotated = [with_sentences(annotate("1", "[Zelvora|brand] and [water] in water, water."))]
    [document] = WeakLabeller(rules, ddirel.Knowledge(), annotated).complete(
        [with_sentences(annotate("2", "Zelvora, MEK inhibitors, water and the zelvora receptor."))]
    )
    assert [(m.text, m.type) for m in document.mentions] == [("Zelvora", "brand"), ("MEK inhibitors", "group")]


def test_skipped_documents_and_left_out_sentences_reach_neither_classifier_nor_tagger(annotate, tmp_path):
    kept = annotate("kept", "Avoid [a] with [b]. Secret [c] and [d].", ("old", 0, 1), ("old", 2, 3))
    ddirel.write_corpus(
        [kept, replace(kept, id="test-1", text=kept.text + " Hidden.")], tmp_path / "c.jsonl", "documents"
    )
    entry = CorpusEntry("title", "licence", "c.jsonl", skip=["test-"], labels={"old": "new"}, held_out=0)
    recipe = Recipe([entry], sentences=SentenceRules(leave_out=[ddirel.Document("", "Secret c and d.").fingerprint]))
    (for_classifier, for_tagger), _ = prepare_documents(recipe, [tmp_path / "c.jsonl"], ddirel.Knowledge())
    assert for_classifier.text.strip() == for_tagger.text.strip() == "Avoid a with b."
    assert [relation.type for relation in for_classifier.relations] == ["new"]
    assert for_tagger.relations is None
