"""The readers of NLM's labels, the Indiana corpus and the drug combinations, on invented files in their layouts."""

import json

import ddirel

LABEL = """<?xml version="1.0"?><document setID="set-1"><labelDrug name="Zelvora"/><generic name="zorvatinib"/>
<sentence id="s1" text="Rifampin lowers zorvatinib levels." type="regular">
  <entity id="e1" charOffset="0:8" text="Rifampin" type="Drug"/>
  <entity id="e2" charOffset="14:24" text="zorvatinib" type="Drug"/>
  <entity id="e3" charOffset="9:15|27:33" text="lowers levels" type="Decrease_Interaction"/>
  <drugInteraction><interaction trigger="e3"><relations>
    <relation type="hasPrecipitant"><entity id="e1"/></relation><relation type="hasObject"><entity id="e2"/></relation>
  </relations></interaction></drugInteraction>
  <pair ddi="true" e1="e2" e2="e1" type="Decrease_Interaction"/>
</sentence>
<sentence id="s2" text="Avoid nitrates." type="irregular">
  <entity id="e4" charOffset="6:14" text="nitrates" type="Drug_Class"/>
  <entity id="e5" charOffset="0:5" text="Avoid" type="Caution_Interaction"/>
  <drugInteraction><interaction trigger="e5"><relations>
    <relation type="hasPrecipitant"><entity id="e4"/></relation>
  </relations></interaction></drugInteraction>
  <pair ddi="true" e1="labelDrug" e2="e4"/>
</sentence>
<sentence id="s3" text="Store the drug dry." type="negative">
  <entity id="e6" charOffset="10:14" text="drug" type="Biomedical_Entity"/>
</sentence></document>"""

ABSTRACTS = """<?xml version="1.0"?><set><article><articleinfo><bibliomisc>MEDLINE:7</bibliomisc></articleinfo>
<abstract><annotation sem="INVIVOCDDIS" ddi="(rifampin, codeine, DDI)(aspirin, codeine, NDDI)(rifampin, heparin, DDI)">
<sentence><cons lex="rifampin" sem="G_DRUG" type="inducer_1">Rifampin</cons>, not <cons sem="G_DRUG">aspirin</cons>,
<cons sem="G_CHANGE">lowered</cons> <cons lex="codeine" sem="G_DRUG" type="substrate_1">codeine</cons>.</sentence>
</annotation></abstract></article></set>"""


def test_a_label_has_its_subject_and_only_substances_as_mentions(write):
    write("labels/a.txt", "The same label as plain text.")
    [document] = ddirel.read_corpus(write("labels/a.xml", LABEL).parent)
    assert document.subject == "Zelvora"
    assert document.aliases == ("zorvatinib",)
    assert [document.text[m.start : m.end] for m in document.mentions] == ["Rifampin", "zorvatinib", "", "nitrates"]


def test_a_labels_pairs_have_roles_and_may_imply_the_subject(write):
    [document] = ddirel.read_corpus(write("a.xml", LABEL))
    stated, implied = document.relations
    assert getattr(stated, stated.precipitant).text == "Rifampin"
    assert stated.change == "decrease"
    assert implied.type == "Caution_Interaction"
    assert implied.head.implied
    assert implied.head.text == "Zelvora"


def test_indianas_pairs_of_names_become_relations_between_mentions(write, caplog):
    [document] = ddirel.read_corpus(write("a.xml", ABSTRACTS))
    found, denied = document.relations
    assert document.id == "7"
    assert [document.text[m.start : m.end] for m in document.mentions] == ["Rifampin", "aspirin", "codeine"]
    assert getattr(found, found.precipitant).text == "Rifampin"
    assert found.change == "decrease"
    assert denied.negated
    assert "not both in their sentence" in caplog.text


def test_combinations_lose_the_spaces_of_tokenising_and_become_pairs(write):
    sentence = "Of these ( aspirin , heparin and codeine ) , all helped ."
    names = ["aspirin", "heparin", "codeine"]
    spans = [
        {"span_id": number, "text": name, "start": sentence.index(name), "end": sentence.index(name) + len(name)}
        for number, name in enumerate(names)
    ]
    row = {"doc_id": "x", "sentence": sentence, "spans": spans, "rels": [{"class": "POS", "spans": [0, 1, 2]}]}
    [document] = ddirel.read_corpus(write("c.jsonl", json.dumps(row) + "\n"))
    assert document.text == "Of these (aspirin, heparin and codeine), all helped."
    assert [mention.text for mention in document.mentions] == names
    assert [relation.type for relation in document.relations] == ["POS"] * 3
