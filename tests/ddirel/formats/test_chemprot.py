import pytest

from ddirel import InputError, read_corpus

ABSTRACTS = '1\tOn toyamide\t"Toyamide" blocks QRX7 and binds ZZ1.\n2\tNothing\tAt all.\n'
ENTITIES = "1\tT1\tCHEMICAL\t13\t21\tToyamide\n1\tT2\tGENE-Y\t30\t34\tQRX7\n1\tT3\tGENE-N\t45\t48\tZZ1\n"
RELATIONS = (
    "1\tCPR:4\tY \tINHIBITOR\tArg1:T1\tArg2:T2\n1\tCPR:4\tY \tDOWNREGULATOR\tArg1:T1\tArg2:T2\n"
    "1\tCPR:2\tN \tREGULATOR\tArg1:T1\tArg2:T3\n"
)


def test_chemprot_gives_its_scored_classes_once_and_counts_the_rest(write, tmp_path, facts, sentences, caplog):
    write("chemprot_test_abstracts_gs.tsv", ABSTRACTS)
    write("chemprot_test_entities_gs.tsv", ENTITIES)
    write("chemprot_test_relations_gs.tsv", RELATIONS)
    write("chemprot_test_gold_standard.tsv", "1\tCPR:4\tArg1:T1\tArg2:T2\n")
    first, second = read_corpus(tmp_path)
    assert facts(first) == [("CPR:4", "Toyamide", "QRX7")]
    assert [mention.type for mention in first.mentions] == ["CHEMICAL", "GENE", "GENE"]
    assert sentences(first)[0] == "On toyamide"
    assert second.relations == ()
    assert len(caplog.messages) == 1
    assert "scored classes (CPR:3, CPR:4, CPR:5, CPR:6, CPR:9) (1)" in caplog.text


def test_drugprot_keeps_its_labels_and_may_be_named_by_any_of_its_files(write, facts):
    write("drugprot_training_abstracs.tsv", ABSTRACTS)
    write("drugprot_training_entities.tsv", ENTITIES)
    first, _ = read_corpus(write("drugprot_training_relations.tsv", "1\tINHIBITOR\tArg1:T1\tArg2:T2\n"))
    assert facts(first) == [("INHIBITOR", "Toyamide", "QRX7")]


def test_without_relations_the_abstracts_are_not_negatives(write):
    write("x_entities.tsv", ENTITIES)
    first, _ = read_corpus(write("x_abstracts.tsv", ABSTRACTS))
    assert len(first.mentions) == 3
    assert first.relations is None


def test_a_faulty_row_is_named(write):
    write("x_entities.tsv", ENTITIES + "1\tT4\tGENE\n")
    with pytest.raises(InputError, match=r"x_entities\.tsv, line 4"):
        list(read_corpus(write("x_abstracts.tsv", ABSTRACTS)))
