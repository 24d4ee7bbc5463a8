import numpy as np
import pytest

import ontoembed
from ontoembed.curation.suggestions.suggester import Suggester
from ontoembed.evaluation import suggestions


@pytest.mark.parametrize("figure", ["parent", "relation", "leaf_parent"])
def test_the_figures_are_the_ranks_in_the_lists_of_suggest(tangled, figure):
    split = ontoembed.hold_out(tangled)
    embedding = ontoembed.train(split.train, "civ", dim=16)
    drawn = suggestions.draw_questions(split, np.random.default_rng(0))
    (questions,) = [questions for questions in drawn if questions.figure == figure]
    suggester, ids = Suggester(embedding, questions.relation), embedding.ids
    subjects = questions.subjects if figure == "leaf_parent" else [ids[row] for row in questions.subjects]
    everything = suggester.suggest(subjects, len(ids))
    reciprocal_ranks = []
    for hits, allowed, answers in zip(
        suggester.suggest(subjects, 100), everything, questions.answers.toarray(), strict=True
    ):
        right = {ids[row] for row in np.flatnonzero(answers)}
        for answer in right & {hit.id for hit in allowed}:
            listed = [hit.id for hit in hits if hit.id == answer or hit.id not in right]
            reciprocal_ranks.append(1 / (listed.index(answer) + 1) if answer in listed else 0)
    figures = suggestions.score_suggestions(embedding, [questions])
    assert figures[f"suggest_{figure}_mrr"] == pytest.approx(np.mean(reciprocal_ranks))
