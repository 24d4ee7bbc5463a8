"""What every registered model must do. Plugins that are installed are tested too."""

import numpy as np
import pytest

import ddirel
from ddirel import hooks
from ontoembed.support.settings import names_of


@pytest.mark.parametrize("name", [*hooks.models(), "cues"])
def test_a_model_learns_and_is_the_same_once_saved(
    name, cues, corpus, unseen, quick, resources, embedding, annotate, tmp_path
):
    taken = {"tagger", "precision", *names_of(hooks.models()[name].settings)}
    options = {key: value for key, value in (quick | resources).items() if key in taken}
    trained = ddirel.train(corpus, name, embedding, tmp_path / "model", **options)
    assert ddirel.evaluate(trained, unseen)["relations"]["f1"] > 0.9

    documents = [annotate("empty", ""), annotate("lonely", "Only [aspirin]."), *unseen]
    before, after = (
        [r.probability for document in model.predict(documents, min_probability=0) for r in document.relations]
        for model in (trained, ddirel.load(tmp_path / "model", precision="fp32"))
    )
    assert len(before) > len(unseen)
    assert np.allclose(before, after, atol=1e-5)
    assert [document.relations for document in trained.predict(documents[:2])] == [(), ()]
