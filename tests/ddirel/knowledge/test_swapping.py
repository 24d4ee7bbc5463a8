import pytest

import ddirel

NAMES = ["drug", "aspirin", "warfarin", "digoxin", "morphine", "heparin", "codeine", "ibuprofen", "atenolol"]
DRUGS = list(enumerate(NAMES))[1:]


def write_obo(folder):
    stanzas = [f"[Term]\nid: CHEBI:{n}\nname: {name}\nis_a: CHEBI:0\n" for n, name in DRUGS]
    (folder / "chebi.obo").write_text("\n".join(["[Term]\nid: CHEBI:0\nname: drug\n", *stanzas]))
    return folder / "chebi.obo"


def write_umls(folder):
    pytest.importorskip("ontoembed_umls")
    (meta := folder / "META").mkdir()
    names = [f"C{n:07}|ENG|P|L1|PF|S1|Y|A1||||MSH|PT|D{n}|{name}|0|N||\n" for n, name in enumerate(NAMES)]
    (meta / "MRCONSO.RRF").write_text("".join(names))
    (meta / "MRREL.RRF").write_text(
        "".join(f"C0000000|A1|AUI|CHD|C{n:07}|A2|AUI||R1||MSH|MSH|||N||\n" for n, _ in DRUGS)
    )
    return meta


@pytest.mark.parametrize(
    ("write", "ids"), [(write_obo, ("CHEBI:1", "CHEBI:2")), (write_umls, ("UMLS:C0000001", "UMLS:C0000002"))]
)
def test_another_ontology_changes_only_that_option_and_the_ids(write, ids, corpus, quick, annotate, tmp_path):
    ddirel.train(corpus, ontology=write(tmp_path), output=tmp_path / "model", **quick)
    (document,) = ddirel.load(tmp_path / "model").predict(annotate("1", "[aspirin] raises the level of [warfarin]."))
    (relation,) = document.relations
    assert (relation.type, *relation.head.concepts, *relation.tail.concepts) == ("mechanism", *ids)
