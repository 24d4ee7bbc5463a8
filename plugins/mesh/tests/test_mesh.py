import gzip

import pytest

from ontoembed import InputError, load_ontology

DOCTYPE = '<?xml version="1.0"?>\n<!DOCTYPE {0} SYSTEM "absent.dtd">\n<{0} LanguageCode="eng">{1}</{0}>\n'
REFERENCE = """<DescriptorReferredTo><DescriptorUI>{}</DescriptorUI>
<DescriptorName><String>other</String></DescriptorName></DescriptorReferredTo>"""


def descriptor(code, name, *numbers, more=""):
    trees = "".join(f"<TreeNumber>{number}</TreeNumber>" for number in numbers)
    return (
        f"<DescriptorRecord><DescriptorUI>{code}</DescriptorUI><DescriptorName><String>{name}</String></DescriptorName>"
        f"<TreeNumberList>{trees}</TreeNumberList>{more}</DescriptorRecord>"
    )


DETAILS = f"""<PharmacologicalActionList><PharmacologicalAction>{REFERENCE.format("D2")}</PharmacologicalAction>
</PharmacologicalActionList><ConceptList><Concept PreferredConceptYN="Y"><ConceptUI>M1</ConceptUI>
<ScopeNote>Eases pain.\n  </ScopeNote><ConceptRelationList><ConceptRelation RelationName="NRW">
<Concept1UI>M1</Concept1UI>
<Concept2UI>M2</Concept2UI></ConceptRelation></ConceptRelationList>
<TermList><Term><String>Aspirin</String></Term><Term><String>ASA</String></Term></TermList></Concept>
<Concept PreferredConceptYN="N"><ConceptUI>M2</ConceptUI>
<TermList><Term><String>Brand</String></Term></TermList></Concept>
</ConceptList>"""
DESCRIPTORS = DOCTYPE.format(
    "DescriptorRecordSet",
    descriptor("D3", "Aspirin", "D02.1", more=DETAILS)
    + descriptor("D1", "Acids", "D02")
    + descriptor("D2", "Analgesics", "D27"),
)
SUPPLEMENT = DOCTYPE.format(
    "SupplementalRecordSet",
    "<SupplementalRecord><SupplementalRecordUI>C1</SupplementalRecordUI><SupplementalRecordName><String>nitroaspirin"
    f"</String></SupplementalRecordName><HeadingMappedToList><HeadingMappedTo>{REFERENCE.format('*D3')}"
    "</HeadingMappedTo></HeadingMappedToList></SupplementalRecord>",
)


def edges(ontology):
    return {(ontology.labels[s], ontology.relations[r], ontology.labels[t]) for s, r, t in ontology.edges}


def test_descriptors_and_supplementary_records_make_one_ontology(tmp_path):
    (tmp_path / "desc.xml").write_text(DESCRIPTORS)
    (tmp_path / "supp.gz").write_bytes(gzip.compress(SUPPLEMENT.encode()))
    for inputs in ([tmp_path], sorted(tmp_path.iterdir())):
        ontology = load_ontology(*inputs)
        assert edges(ontology) == {
            ("Aspirin", "is_a", "Acids"),
            ("Aspirin", "pharmacological_action", "Analgesics"),
            ("nitroaspirin", "is_a", "Aspirin"),
        }
        assert ontology.concepts.to_pylist()[3] == {"id": "MESH:D3", "label": "Aspirin", "definition": "Eases pain."}
        assert ontology.synonyms.to_pydict() == {"concept": [3, 3], "text": ["ASA", "Brand"], "scope": [0, 1]}
        assert list(ontology.indices(["D3", "C1"])) == [3, 0]


def test_tables_give_the_hierarchy_and_bridge_a_gap_with_a_warning(tmp_path):
    (tmp_path / "terms.tsv").write_text("mesh_id\tmesh_name\nD1\tAcids\nD2\tAspirin\nD3\tFemale\nD4\tDeep\n")
    (tmp_path / "trees.csv").write_text("mesh_id,mesh_tree_number\nD1,D02\nD2,D02.1\nD4,D02.1.5.7\n")
    (tmp_path / "README").write_text("MeSH")
    ontology = load_ontology(tmp_path)
    assert len(ontology) == 4
    assert edges(ontology) == {("Aspirin", "is_a", "Acids"), ("Deep", "is_a", "Aspirin")}
    assert "D02.1.5" in ontology.info["warnings"][0]


def test_truncated_xml_is_refused(tmp_path):
    (tmp_path / "desc.xml").write_text(DESCRIPTORS.replace("</DescriptorRecordSet>", ""))
    with pytest.raises(InputError, match="truncated"):
        load_ontology(tmp_path / "desc.xml")
