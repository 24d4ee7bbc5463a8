import io
import zipfile

import pytest

from ddirel import InputError, read_corpus

LABEL = """<?xml version="1.0"?><document xmlns="urn:hl7-org:v3"><setId root="abc-1"/><component><structuredBody>
<component><section><code code="48780-1"/><subject><manufacturedProduct><manufacturedProduct>
  <name>Toyor<suffix>XR</suffix></name><asEntityWithGeneric><genericMedicine><name>toyamide tosylate</name>
  </genericMedicine></asEntityWithGeneric><activeMoiety><activeMoiety><name>TOYAMIDE</name></activeMoiety>
  </activeMoiety></manufacturedProduct></manufacturedProduct></subject></section></component>
<component><section><code code="34073-7" displayName="DRUG INTERACTIONS SECTION"/>
  <text><paragraph>Avoid <content>azoles</content><footnote>All of them.</footnote>.
  They are<br/>strong.</paragraph></text>
  <component><section><title>7.1 Mockarin</title><text>It rises.</text></section></component></section></component>
<component><section><code code="51945-4"/><text>90 tablets</text></section></component>
</structuredBody></component></document>"""


def test_a_label_has_its_drug_sections_and_address(write, sentences):
    [document] = read_corpus(write("label.xml", LABEL))
    assert document.id == "abc-1"
    assert document.subject == "toyamide"
    assert document.aliases == ("Toyor", "toyamide tosylate")
    assert document.url == "https://dailymed.nlm.nih.gov/dailymed/drugInfo.cfm?setid=abc-1"
    assert sentences(document) == ["Avoid azoles.", "They are strong.", "All of them.", "7.1 Mockarin", "It rises."]
    assert [(section.title, document.text[section.start : section.end]) for section in document.sections] == [
        ("DRUG INTERACTIONS", "Avoid azoles. They are strong.\n\nAll of them."),
        ("DRUG INTERACTIONS: 7.1 Mockarin", "7.1 Mockarin\n\nIt rises."),
    ]


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_dailymeds_zips_are_read_alone_in_a_folder_and_in_a_zip(write, caplog):
    zips = {
        f"prescription/{id}.zip": zipped({"label.xml": LABEL.replace("abc-1", id), "carton.jpg": b"\xff\xd8\0"})
        for id in ("a", "b")
    }
    first, _ = (write(name, content) for name, content in zips.items())
    assert [document.id for document in read_corpus(first)] == ["a"]
    for corpus in (first.parent, write("release.zip", zipped(zips))):
        assert [(document.id, document.source) for document in read_corpus(corpus)] == [("a", ""), ("b", "")]
    assert not caplog.text


def test_a_label_without_text_is_a_fault(write):
    with pytest.raises(InputError, match="without a section of text"):
        list(read_corpus(write("index.xml", '<document xmlns="urn:hl7-org:v3"><setId root="a"/></document>')))
