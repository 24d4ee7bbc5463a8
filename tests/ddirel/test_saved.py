"""Models that earlier versions saved must still open, and give the same answers."""

from pathlib import Path

import pytest

import ddirel


def test_a_model_of_format_1_predicts_as_it_did():
    model = ddirel.load(Path(__file__).parent / "saved" / "v1-onepass", precision="fp32")
    [document] = model.predict("Unlike codeine, aspirin raises the level of digoxin.", min_probability=0)
    assert [r.probability for r in document.relations] == pytest.approx([0.04018, 0.00128, 0.99923], abs=1e-4)
    best = document.relations[-1]
    assert (best.type, best.head.concepts, best.tail.text) == ("mechanism", ("DRUG:0055",), "digoxin")
