import csv

import pytest

import ontoembed
from ontoembed import Ontology
from ontoembed.curation.alignment.aligning import align


def ontology_of(prefix, labels):
    return Ontology.of_ids([f"{prefix}{number}" for number in range(len(labels))], labels)


def mapped(source, target, **options):
    mappings = align(ontology_of("A:", source), ontology_of("B:", target), **options).mappings
    return {mapping.subject_label: mapping.object_label for mapping in mappings}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("renal artery", "Renal_Artery"),
        ("oesophagus", "Esophagus"),
        ("spinal cord matter", "Matter of the Spinal Cord"),
        ("diabetes type II", "Type 2 Diabetes"),
    ],
)
def test_concepts_are_mapped_however_they_are_worded(ours, theirs):
    assert mapped([ours, "tail"], ["thumb", theirs]) == {ours: theirs}


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("left renal artery", "right renal artery"),
        ("D-alanine", "L-alanine"),
        ("(+)-catechin", "(-)-catechin"),
        ("thoracic vertebra 1", "thoracic vertebra 11"),
        ("thoracic vertebra 1", "thoracic vertebra"),
        ("progesterone", "progesterone receptor"),
        ("left to right shunt", "right to left shunt"),
    ],
)
def test_opposites_and_narrower_concepts_are_not_mapped(ours, theirs):
    assert mapped([ours], [theirs]) == {}


def test_a_lower_threshold_gives_the_less_sure_mappings():
    assert mapped(["kidney artery"], ["renal artery"], min_confidence=0.95) == {}
    assert mapped(["kidney artery"], ["renal artery"], min_confidence=0.6) == {"kidney artery": "renal artery"}


def test_a_concept_gets_only_its_best_partner():
    assert mapped(["femur", "femurs"], ["Femur"]) == {"femur": "Femur"}


@pytest.mark.parametrize("parents", [("eye", "plant"), ("plant", "eye")])
def test_the_graph_settles_which_of_two_namesakes_is_meant(graph, parents):
    labels = {"A:eye": "eye", "A:plant": "plant", "A:iris": "iris", "B:eye": "eye", "B:plant": "plant"}
    source = graph([("A:iris", "is_a", "A:eye")], ["A:plant"], labels)
    edges = [(f"B:{number}", "is_a", f"B:{parent}") for number, parent in enumerate(parents)]
    target = graph(edges, labels=labels | {"B:0": "iris", "B:1": "iris"})
    partners = {mapping.subject_id: mapping.object_id for mapping in align(source, target).mappings}
    assert partners["A:iris"] == f"B:{parents.index('eye')}"


def test_a_concept_that_both_have_gets_no_mapping():
    source, target = Ontology.of_ids(["X:1"], ["femur"]), Ontology.of_ids(["X:1", "Y:1"], ["thigh bone", "femur"])
    assert align(source, target).mappings == []


def test_ontologies_without_names_give_no_mapping():
    assert align(Ontology.of_ids(["A:1"]), Ontology.of_ids(["B:1"])).mappings == []


@pytest.mark.parametrize(
    "prefixes",
    [("A:", "B:"), ("a", "b"), ("http://a.org/onto#C", "http://b.org/onto#C"), ("urn:x:", "https://b.org/?id=")],
)
def test_the_command_writes_sssom_that_joins_the_two(cli, tmp_path, prefixes):
    files = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for file, prefix in zip(files, prefixes, strict=True):
        file.write_text(f"child,parent,label\n{prefix}0,,bone\n{prefix}1,{prefix}0,=femur\n")
    result = cli("align", *files, "-o", tmp_path / "ab.sssom.tsv")
    assert result.exit_code == 0, result.output
    lines = (tmp_path / "ab.sssom.tsv").read_text().splitlines()
    rows = list(csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t"))
    assert sorted(row["subject_label"] for row in rows) == ["'=femur", "bone"]
    for curie in (row[column] for row in rows for column in ("subject_id", "predicate_id", "object_id")):
        assert any(line.startswith(f'#  "{curie.partition(":")[0]}": ') for line in lines)
    assert len(ontoembed.load_ontology(*files, tmp_path / "ab.sssom.tsv")) == 2


@pytest.mark.parametrize("output", ["terms.tsv", "out.json"])
def test_the_output_is_neither_an_input_nor_named_as_another_format(cli, tmp_path, output):
    (terms := tmp_path / "terms.tsv").write_text(content := "child\tparent\nfemur\tbone\n")
    assert cli("align", terms, terms, "-o", tmp_path / output).exit_code == 1
    assert terms.read_text() == content
