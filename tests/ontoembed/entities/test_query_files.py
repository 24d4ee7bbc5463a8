import json
import shutil

import pytest

import ontoembed
from ontoembed import Query, read_queries

FEATURES = [{"type": {"id": "HP:1", "label": "A"}}, {"type": {"id": "HP:2"}, "excluded": True}]
PACKET = {"id": "p1", "phenotypicFeatures": FEATURES}
QUERY = Query(["HP:1"], ["HP:2"], "p1")


@pytest.mark.parametrize(
    "value",
    [
        PACKET,
        [PACKET],
        {"id": "a cohort", "members": [PACKET], "metaData": {}},
        {"id": "a family", "proband": PACKET, "relatives": [PACKET | {"id": "p2"}], "metaData": {}},
        {"id": "p1", "phenotypic_features": FEATURES},
        {"id": "p1", "phenotypicFeatures": [FEATURES[0], {"type": {"id": "HP:2"}, "negated": True}]},
    ],
)
def test_every_layout_of_a_phenopacket_gives_the_same_query(obo, value):
    assert read_queries(obo("\ufeff" + json.dumps(value, indent=1), "packet.json")) == [QUERY]


def test_a_table_gives_the_same_query(obo):
    assert read_queries(obo("patient;hpo_id;excluded\np1;HP:1;\np1;HP:2;TRUE\n", "cases.csv")) == [QUERY]


def test_json_lines_give_a_query_each(obo):
    assert read_queries(obo(f"{json.dumps(PACKET)}\n" * 2, "cases.jsonl")) == [QUERY, QUERY]


@pytest.mark.parametrize("zipped", [False, True])
def test_a_folder_is_read_at_any_depth_without_its_other_files(tmp_path, zipped):
    (tmp_path / "cases" / "gene").mkdir(parents=True)
    (tmp_path / "cases" / "gene" / "p1.json").write_text(json.dumps(PACKET))
    (tmp_path / "cases" / "README.md").write_text("About")
    path = shutil.make_archive(tmp_path / "cases", "zip", tmp_path / "cases") if zipped else tmp_path / "cases"
    assert read_queries(path) == [QUERY]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"id": "x", "terms": ["HP:1"]}, "not a phenopacket"),
        ({"phenotypicFeatures": [{"id": "HP:1"}]}, "feature 1 has no type"),
        ({"phenotypicFeatures": [{"type": {"id": "HP:1"}, "excluded": "false"}]}, "true or false"),
        ([], "holds no phenopacket"),
    ],
)
def test_other_json_is_refused(obo, value, message):
    with pytest.raises(ontoembed.InputError, match=message):
        read_queries(obo(json.dumps(value), "packet.json"))
