import json

import pytest

from ddirel import InputError, read_corpus

TEXT = "Note\nAspirin and\nwarfarin cause bleeding.\n"
MADE = """<collection><document><id>1_9</id><passage><offset>0</offset>
<annotation id="1"><infon key="type">Drug</infon><location length="7" offset="5"/><text>Aspirin</text></annotation>
<annotation id="2"><infon key="type">ADE</infon><location length="8" offset="32"/><text>bleeding</text></annotation>
<relation id="9"><infon key="type">adverse</infon><node refid="2" role="annotation 2"/>
<node refid="1" role="annotation 1"/></relation></passage></document></collection>"""


def collection(*content):
    return f"<collection><document><id>1</id>{''.join(content)}</document></collection>"


def passage(offset, text, *annotations):
    return f"<passage><offset>{offset}</offset><text>{text}</text>{''.join(annotations)}</passage>"


def annotation(id, offset, text, concept):
    return (
        f'<annotation id="{id}"><infon key="type">Chemical</infon><infon key="identifier">{concept}</infon>'
        f'<location offset="{offset}" length="{len(text)}"/><text>{text}</text></annotation>'
    )


@pytest.mark.parametrize(("text", "xml"), [("1_9", "1_9.bioc.xml"), ("corpus/1_9", "annotations/1_9.bioc.xml")])
def test_made_has_its_text_in_another_file(write, tmp_path, facts, text, xml):
    write(text, TEXT)
    write(xml, MADE)
    [document] = read_corpus(tmp_path)
    assert facts(document) == [("adverse", "Aspirin", "bleeding")]


@pytest.mark.parametrize(("encoding", "width"), [("utf-32-le", 4), ("utf-16-le", 2), ("utf-8", 1)])
def test_offsets_may_count_characters_bytes_or_utf16_units(write, caplog, encoding, width):
    title, abstract = "β – 😀😀😀😀 ≥ 5 µg.", "At ≥40 µg 😀 digoxin rose."
    text = f"{title} {abstract}"
    start, mention = (len(text.partition(word)[0].encode(encoding)) // width for word in ("At", "digoxin"))
    content = collection(passage(0, title), passage(start, abstract, annotation(1, mention, "digoxin", "D1")))
    [document] = read_corpus(write("a.xml", content))
    assert document.text == text
    assert document.mentions[0].start == text.index("digoxin")
    assert not caplog.text


@pytest.mark.parametrize("node", ["", '<node refid="0" role="0,1"/>'])
def test_pubtator_3_names_the_ends_by_type_and_id(write, facts, node):
    mentions = annotation(0, 0, "Toyamide", "MESH:D1"), annotation(1, 13, "mockarin", "MESH:D2")
    ends = '<infon key="role2">Chemical|MESH:D1</infon><infon key="role1">Chemical|MESH:D2</infon>'
    relation = f'<relation><infon key="score">0.9</infon>{ends}<infon key="type">Inhibits</infon>{node}</relation>'
    [document] = read_corpus(write("a.xml", collection(passage(0, "Toyamide and mockarin.", *mentions), relation)))
    assert facts(document) == [("Inhibits", "mockarin", "Toyamide")]


def test_gaps_between_passages_cannot_blow_up_the_text(write):
    content = collection(*(passage(number * 9_000, "a") for number in range(100)))
    with pytest.raises(InputError, match="very far apart"):
        list(read_corpus(write("a.xml", content)))


def json_annotation(id, offset, text, type, concept):
    infons = {"type": type, "identifier": concept}
    return {"id": id, "infons": infons, "text": text, "locations": [{"offset": offset, "length": len(text)}]}


RECORD = {
    "id": "1",
    "passages": [
        {"offset": 0, "text": "Toyamide.", "annotations": [json_annotation("0", 0, "Toyamide", "Chemical", "MESH:D1")]},
        {
            "offset": 10,
            "text": "R88W too.",
            "annotations": [json_annotation("1", 10, "R88W", "Variant", "tmVar:p|SUB|R|88|W;HGVS:p.R88W;RS#:5")],
        },
    ],
    "relations": [
        {
            "id": "R1",
            "infons": {
                "type": "Association",
                "role1": {"type": "Chemical", "identifier": "MESH:D1"},
                "role2": {"type": "ProteinMutation", "identifier": "RS#:5;HGVS:p.R88W"},
            },
            "nodes": [{"refid": "0", "role": "0,1"}],
        }
    ],
}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"source": "x", "documents": [RECORD, RECORD | {"id": "2"}]}, indent=2),
        json.dumps([{"source": "x", "documents": [RECORD, RECORD | {"id": "2"}]}]),
        json.dumps({"PubTator3": [RECORD, RECORD | {"id": "2"}]}),
        json.dumps([RECORD, RECORD | {"id": "2"}]),
        f"{json.dumps(RECORD)}\n{json.dumps(RECORD | {'id': '2'})}\n",
    ],
    ids=["collection", "collections", "pubtator3", "array", "lines"],
)
def test_json_is_read_in_each_of_its_wrappings(write, facts, content):
    first, second = read_corpus(write("a.json", content))
    assert second.id == "2"
    assert first.text == "Toyamide. R88W too."
    assert facts(first) == [("Association", "Toyamide", "R88W")]
