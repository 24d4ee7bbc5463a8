import gzip
from dataclasses import replace

import pytest

from ddirel import read_corpus, write_corpus

PUBTATOR = (
    "7|t|Lithium toxicity\n7|a|It hurts renal and hepatic cells with R88W.\n7\t0\t7\tLithium\tChemical\tD1\n"
    "7\t8\t16\ttoxicity\tDisease\t-1\n7\t26\t43\trenal and hepatic\tDisease\tD2|D3\trenal|hepatic\n"
    "7\t55\t59\tR88W\tVariant\tp|SUB|R|88|W,rs1\n7\tCID\tD1\tD3\n7\tAssociation\tp|SUB|R|88|W\tD1\tNovel\n"
)


def test_relations_join_concepts_and_a_variants_id_keeps_its_bars(write, facts):
    content = f"# exported\n{PUBTATOR}".replace("\n", "\r\n")
    [document] = read_corpus(write("a.txt.gz", gzip.compress(content.encode())))
    assert [mention.concepts for mention in document.mentions] == [("D1",), (), ("D2", "D3"), ("p|SUB|R|88|W", "rs1")]
    assert facts(document) == [("CID", "Lithium", "renal and hepatic"), ("Association", "R88W", "Lithium")]
    assert [relation.symmetric for relation in document.relations] == [False, True]
    assert len(document.sentences) == 2


@pytest.mark.parametrize("format", ["pubtator", "bioc", "documents"])
def test_concepts_and_their_relations_survive_a_conversion(write, tmp_path, format):
    [document] = read_corpus(write("a.txt", PUBTATOR))
    write_corpus([document], tmp_path / "out", format)
    [again] = read_corpus(tmp_path / "out")
    assert again.text == document.text
    assert again.relations == document.relations
    assert again.entities == document.entities


def test_relations_of_a_concept_without_mentions_are_counted(write, caplog):
    list(read_corpus(write("a.txt", f"{PUBTATOR}7\tCID\tD1\tD9\n")))
    assert "relations of a concept that no mention has (1)" in caplog.text


def test_a_line_end_in_a_type_does_not_break_the_file(annotate, tmp_path):
    document = annotate("d", "[x] and [y]")
    mentions = tuple(replace(mention, type="drug\nclass") for mention in document.mentions)
    write_corpus([replace(document, mentions=mentions)], tmp_path / "out.pubtator")
    [again] = read_corpus(tmp_path / "out.pubtator")
    assert [mention.type for mention in again.mentions] == ["drug class"] * 2
