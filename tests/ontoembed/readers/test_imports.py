import zipfile

import pytest

from ontoembed import InputError, SettingError, load_ontology


@pytest.fixture
def write(tmp_path):
    def write(name, concept, *imports):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        stated = "".join(f"Import(<{iri}>) " for iri in imports)
        path.write_text(f"Ontology(<http://e.org/{concept}> {stated} Declaration(Class(<x:{concept}>)))")
        return path

    return write


def catalog(folder, **files):
    entries = "".join(f'<uri name="http://e.org/{name}" uri="{file}"/>' for name, file in files.items())
    (folder / "catalog-v001.xml").write_text(f"<catalog><group>{entries}</group></catalog>")


def test_imports_are_followed_by_catalog_and_by_name_and_in_circles(write, tmp_path):
    main = write("a.owl", "A", "http://e.org/B", "http://e.org/gone")
    write("my imports/b.owl", "B", "http://e.org/c", "http://e.org/A")
    write("c.owl", "C", "http://e.org/a.owl")
    catalog(tmp_path, B="my%20imports/b.owl")
    ontology = load_ontology(main)
    assert ontology.ids == ["x:A", "x:B", "x:C"]
    assert ontology.info["missing imports"] == ["http://e.org/gone"]


def test_files_outside_the_folder_are_read_only_when_named(write, tmp_path):
    outside = write("outside.owl", "B")
    main = write("in/a.owl", "A", "../outside.owl", outside.as_uri(), "http://e.org/B", "http://e.org/link.owl")
    (main.parent / "link.owl").symlink_to(outside)
    catalog(main.parent, B=outside)
    assert load_ontology(main).ids == ["x:A"]
    assert "http://e.org/B" not in load_ontology(main, outside).info["missing imports"]


def test_a_truncated_import_is_an_error(write):
    part = write("b.owl", "B")
    part.write_text(part.read_text()[:-1])
    with pytest.raises(InputError, match=r"b\.owl.*truncated"):
        load_ontology(write("a.owl", "A", "http://e.org/b.owl"))


def test_the_ontologies_in_a_zip_merge(write, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for path in (write("a.owl", "A", "http://e.org/B"), write("b.owl", "B")):
            archive.write(path, path.name)
    ontology = load_ontology(tmp_path / "all.zip")
    assert ontology.ids == ["x:A", "x:B"]
    assert ontology.info["warnings"] == []


def test_an_option_of_another_format_is_refused(write):
    with pytest.raises(SettingError, match="functional takes no option join"):
        load_ontology(write("a.owl", "A"), join=False)


def test_an_import_that_many_files_miss_is_reported_once(write):
    write("b.owl", "B", "http://e.org/gone")
    info = load_ontology(write("a.owl", "A", "http://e.org/b.owl", "http://e.org/gone")).info
    assert info["missing imports"] == ["http://e.org/gone"]
    assert len(info["warnings"]) == 1
