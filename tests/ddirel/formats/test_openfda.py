import json

import pytest

from ddirel import read_corpus

KINETICS = "12.3 Pharmacokinetics Toyamide is absorbed within an hour, and is then cleared by the liver alone."
TABLE = "<table><tr><th>Drug</th><th>AUC</th></tr><tr><td>Mockarin</td><td>&#x2191; 3-fold</td></tr></table>"
LABEL = {
    "spl_product_data_elements": ["Toyor toyamide WHITE"],
    "drug_interactions": ["Avoid azoles. Drug AUC Mockarin ↑ 3-fold Watch the level."],
    "drug_interactions_table": [TABLE],
    "clinical_pharmacology": [f"It acts fast. {KINETICS}"],
    "pharmacokinetics": [KINETICS],
    "set_id": "abc-1",
    "openfda": {"brand_name": ["Toyor"], "generic_name": ["TOYAMIDE HYDROCHLORIDE"]},
}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"meta": {"results": {"total": 1}}, "results": [LABEL]}, indent=2),
        json.dumps([LABEL]),
        json.dumps(LABEL),
    ],
    ids=["answer", "array", "line"],
)
def test_tables_and_subsections_are_read_once_and_in_their_place(write, sentences, content):
    [document] = read_corpus(write("labels.json", content))
    assert sentences(document) == [
        "Avoid azoles.",
        "Drug: Mockarin | AUC: increased 3-fold.",
        "Watch the level.",
        "It acts fast.",
        KINETICS,
    ]
    titles = [section.title for section in document.sections]
    assert titles == ["DRUG INTERACTIONS", "CLINICAL PHARMACOLOGY", "PHARMACOKINETICS"]
    assert document.subject == "toyamide"
    assert document.url.endswith("setid=abc-1")


def test_a_label_that_does_not_name_its_drug_is_counted(write, caplog):
    [document] = read_corpus(write("labels.json", json.dumps(LABEL | {"openfda": {}})))
    assert not document.subject
    assert "field openfda does not name it (1)" in caplog.text
