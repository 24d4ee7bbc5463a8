import json

from ddirel import read_corpus

TEXT = "Lithium was given with ibuprofen."


def test_entities_and_relations_are_read_and_an_untouched_text_is_not_annotated(write, facts):
    entities = [
        {"id": 8, "label": "drug", "start_offset": 0, "end_offset": 7},
        {"id": 9, "label": "drug", "start_offset": 23, "end_offset": 32},
    ]
    records = [
        {"id": 1, "text": TEXT, "entities": [], "relations": []},
        {"id": 2, "text": TEXT, "entities": entities, "relations": [{"from_id": 9, "to_id": 8, "type": "raises"}]},
    ]
    untouched, annotated = read_corpus(write("a.jsonl", "\n".join(map(json.dumps, records))))
    assert untouched.mentions is None
    assert facts(annotated) == [("raises", "ibuprofen", "Lithium")]


def test_a_project_of_spans_has_no_relations(write):
    [document] = read_corpus(write("a.jsonl", json.dumps({"text": TEXT, "label": [[0, 7, "drug"]]})))
    assert [mention.text for mention in document.mentions] == ["Lithium"]
    assert document.relations is None
