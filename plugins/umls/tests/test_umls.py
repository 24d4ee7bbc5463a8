import gzip
import shutil
import zipfile

import pytest

from ontoembed import InputError, SettingError, load_ontology


def name(cui, text, sab="MSH", lat="ENG", ts="P", suppress="N", tty="PT"):
    return f"C000000{cui}|{lat}|{ts}|L1|PF|S1|Y|A1||||{sab}|{tty}|D{cui}|{text}|0|{suppress}||\n"


def pair(subject, target, rel, back, rela="", inverse="", sab="MSH"):
    row = "C000000{}|A1|AUI|{}|C000000{}|A2|AUI|{}|R1||{sab}|{sab}|||N||\n"
    return row.format(target, rel, subject, rela, sab=sab) + row.format(subject, back, target, inverse, sab=sab)


@pytest.fixture
def release(tmp_path):
    tables = {
        "MRCONSO": [
            *(
                name(1, '"ASA', ts="S"),
                name(1, "aspirina", lat="SPA"),
                name(1, "aspirin"),
                name(1, "old", suppress="O"),
            ),
            *(
                name(2, "analgesic"),
                name(3, "NA", sab="NCI"),
                name(4, "fièvre", lat="FRE"),
                name(5, "gone", suppress="Y"),
            ),
        ],
        "MRREL": [
            *(pair(1, 2, "CHD", "PAR"), pair(1, 2, "CHD", "PAR", "isa", "inverse_isa"), pair(5, 2, "CHD", "PAR")),
            *(pair(1, 3, "RO", "RO", "may_treat", "may_be_treated_by", "NCI"), pair(1, 4, "SIB", "SIB")),
            pair(4, 3, "CHD", "PAR", "part_of", "has_part"),
        ],
        "MRSTY": [
            f"C000000{cui}|{tui}|A1|{sty}|AT1||\n"
            for cui, tui, sty in ((1, "T121", "Drug, Any"), (2, "T121", "Drug, Any"), (3, "T047", "Disease"))
        ],
        "MRDEF": ["C0000001|A1|AT1||MSHSPA|Calma.|N||\n", "C0000001|A1|AT1||MSH|Eases pain.|N||\n"],
        "MRCUI": ["C0000009|2020AA|SY|||C0000001|Y|\n", "C0000008|2020AA|DEL|||||\n"],
    }
    (meta := tmp_path / "2025AA" / "META").mkdir(parents=True)
    for table, rows in tables.items():
        (meta / f"{table}.RRF").write_text("".join(rows), encoding="utf-8")
    return meta


def edges(ontology):
    return {(ontology.labels[s], ontology.relations[r], ontology.labels[t]) for s, r, t in ontology.edges}


def test_each_pair_of_rows_is_one_edge_however_the_release_is_named(release):
    archive = shutil.make_archive(release.parent, "zip", release.parent)
    for inputs in ([release], [release.parent], [archive], sorted(release.iterdir())):
        ontology = load_ontology(*inputs)
        assert edges(ontology) == {
            ("aspirin", "is_a", "analgesic"),
            ("aspirin", "may_treat", "NA"),
            ("fièvre", "part_of", "NA"),
        }
        assert ontology.info["skipped"]["suppressed rows"] == 2


def test_names_codes_and_retired_cuis_are_kept(release):
    ontology = load_ontology(release)
    assert ontology.concepts.to_pylist()[0] == {"id": "UMLS:C0000001", "label": "aspirin", "definition": "Eases pain."}
    assert ontology.synonyms["text"].to_pylist() == ['"ASA']
    assert ontology.xrefs["text"].to_pylist()[:2] == ["MESH:D1", "MSH:D1"]
    assert list(ontology.indices(["C0000002", "C0000009", "C0000008"])) == [1, 0, -1]


@pytest.mark.parametrize(
    ("options", "labels", "count"),
    [
        ({"umls_source": "msh"}, ["aspirin", "analgesic", "fièvre"], 1),
        ({"umls_language": "SPA,FRE"}, ["aspirina", "fièvre"], 0),
        ({"umls_type": "Drug, Any"}, ["aspirin", "analgesic"], 1),
        ({"umls_type": "T121,T047"}, ["aspirin", "analgesic", "NA"], 2),
        ({"umls_suppressed": True}, ["aspirin", "analgesic", "NA", "fièvre", "gone"], 4),
    ],
)
def test_filters(options, labels, count, release):
    ontology = load_ontology(release, **options)
    assert ontology.labels == labels
    assert len(ontology.edges) == count


@pytest.mark.parametrize("option", ["umls_source", "umls_language", "umls_type"])
def test_a_misspelt_filter_is_refused(option, release):
    with pytest.raises(SettingError, match=r"(?i)has no .* typo"):
        load_ontology(release, **{option: "typo"})


def test_files_saved_on_windows_read_alike(release):
    before = edges(load_ontology(release))
    for path in release.iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert edges(load_ontology(release)) == before


@pytest.mark.parametrize("table", ["MRCONSO", "MRREL"])
def test_a_truncated_table_is_refused(table, release):
    path = release / f"{table}.RRF"
    path.write_bytes(path.read_bytes()[:-2])
    with pytest.raises(InputError, match=f"{table}.RRF is truncated"):
        load_ontology(release)


def test_a_line_of_spaces_is_skipped_and_a_respelt_row_is_not_taken_as_suppressed(release):
    clean, names = load_ontology(release), (release / "MRCONSO.RRF").read_text("utf-8")
    (release / "MRCONSO.RRF").write_text(names + "  \n", "utf-8")
    assert load_ontology(release).labels == clean.labels
    (release / "MRCONSO.RRF").write_text(names + name(6, "new", suppress=" N"), "utf-8")
    with pytest.raises(InputError, match="' N' under SUPPRESS"):
        load_ontology(release)


def split_into_parts(release):
    for table in ("MRCONSO", "MRREL"):
        content = (release / f"{table}.RRF").read_bytes()
        (release / f"{table}.RRF").unlink()
        for part, piece in zip(("aa", "ab", "ac"), (content[:100], content[100:103], content[103:]), strict=True):
            (release / f"{table}.RRF.{part}.gz").write_bytes(gzip.compress(piece))


def test_tables_in_parts_that_are_cut_within_rows_are_read_as_one(release):
    whole = edges(load_ontology(release))
    split_into_parts(release)
    assert edges(load_ontology(release)) == whole


def test_a_missing_part_is_named(release):
    split_into_parts(release)
    (release / "MRREL.RRF.ab.gz").unlink()
    with pytest.raises(InputError, match=r"MRREL\.RRF\.ab is missing"):
        load_ontology(release)


def test_the_full_release_is_read_as_it_is_downloaded(release, tmp_path):
    whole = edges(load_ontology(release))
    split_into_parts(release)
    (full := tmp_path / "download" / "2025AA-full").mkdir(parents=True)
    files = sorted(release.iterdir())
    for number, share in enumerate((files[::2], files[1::2]), 1):
        with zipfile.ZipFile(full / f"2025aa-{number}-meta.nlm", "w") as archive:
            for file in share:
                archive.write(file, f"2025AA/META/{file.name}")
    assert edges(load_ontology(full)) == whole
    assert edges(load_ontology(shutil.make_archive(tmp_path / "umls", "zip", full.parent))) == whole


def test_two_releases_in_one_folder_are_not_mixed(release, tmp_path):
    shutil.copytree(release.parent, tmp_path / "2024AB")
    with pytest.raises(InputError, match="releases 2024AB and 2025AA"):
        load_ontology(tmp_path)


@pytest.mark.parametrize(
    ("mrrank", "label"),
    [("", "heading"), ("0002|MSH|MH|N|\n0001|MSH|N1|N|\n", "heading"), ("9|MSH|N1|N|\n", "formula")],
)
def test_within_a_source_the_label_is_its_own_heading(mrrank, label, release):
    rows = [name(1, "overall", sab="MTH"), name(1, "formula", ts="S", tty="N1"), name(1, "heading", ts="S", tty="MH")]
    (release / "MRCONSO.RRF").write_text("".join(rows))
    (release / "MRRANK.RRF").write_text(mrrank)
    assert load_ontology(release, umls_source="MSH").labels == [label]
    assert load_ontology(release).labels == ["overall"]


@pytest.mark.parametrize(
    ("rows", "relation"),
    [
        (("CHD", "PAR", "has_parent", "parent_of"), "is_a"),
        (("RN", "RB", "mapped_to", "mapped_from"), "is_a"),
        (("CHD", "PAR", "branch_of", "has_branch"), "branch_of"),
        (("RN", "RB", "tradename_of", "has_tradename"), "tradename_of"),
    ],
)
def test_a_source_s_tree_is_is_a_unless_it_is_about_parts(rows, relation, release):
    (release / "MRREL.RRF").write_text(pair(1, 2, *rows))
    assert edges(load_ontology(release)) == {("aspirin", relation, "analgesic")}


def test_a_source_with_lower_case_letters_can_be_chosen(release):
    (release / "MRCONSO.RRF").write_text(name(1, "aspirin", sab="NCI_caDSR") + name(2, "other"))
    assert load_ontology(release, umls_source="NCI_caDSR").labels == ["aspirin"]


def test_the_licence_is_stated(release):
    assert "UMLS Metathesaurus licence" in load_ontology(release).info["sources"][0]["licence"]
