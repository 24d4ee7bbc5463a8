import json

import pandas
import pytest

import ddirel
from ddirel import InputError, NotFoundError, SettingError, write_corpus


@pytest.fixture
def ask(predictions, model):
    """The ids of the documents that answer a question."""

    def documents(*concepts, **question):
        return "".join(sorted(ddirel.query(predictions, model, concepts, **question).evidence["document"].to_pylist()))

    return documents


@pytest.mark.parametrize("name", ["warfarin", "Coumadin", "DRUG:0048", "anticoagulants"])
def test_a_drug_is_found_by_any_name_by_its_id_and_by_its_class(ask, name):
    assert ask(name) == "12347"


def test_two_classes_are_one_at_each_end(ask):
    assert ask("azole antifungal") == "123568"
    assert ask("azole antifungal", "statin") == "56"
    assert ask("statin", "azole antifungal") == "56"
    assert ask("azole antifungal", "azole antifungal") == "8"


def test_a_longer_list_gives_the_pairs_within_it(ask):
    assert ask("warfarin", "rifampicin", "atenolol", "simvastatin") == "47"


def test_a_name_that_only_the_results_have_is_found(ask):
    assert ask("grapefruit  Juice") == "9"


def test_a_known_drug_without_evidence_has_none_and_an_unknown_name_is_refused(ask):
    assert ask("digoxin") == ""
    with pytest.raises(NotFoundError):
        ask("xylophone")


def test_without_a_model_names_are_those_of_the_results(predictions):
    assert len(ddirel.query(predictions, concepts="coumadin")) == 3
    with pytest.raises(NotFoundError, match="--model"):
        ddirel.query(predictions, concepts="anticoagulant")


def test_a_role_a_change_or_a_type_keeps_the_denials_of_its_pairs(ask):
    assert ask("warfarin", role="object") == "1234"
    assert ask("warfarin", role="precipitant") == ""
    assert ask("azole antifungal", "warfarin", role="precipitant") == "123"
    assert ask(change="decrease") == "4"
    assert ask(types=["ADVISE", "effect"]) == "68"


def test_the_lowest_probability_is_included(ask):
    assert ask(min_probability=0.97) == "35"


@pytest.mark.parametrize(
    "question", [{"role": "object"}, {"change": "up"}, {"types": "mechanisms"}, {"min_probability": 95}]
)
def test_an_impossible_question_is_refused(ask, question):
    with pytest.raises(SettingError):
        ask(**question)


def test_results_without_ids_are_linked_by_name(state, model):
    documents = [state("1", "[Coumadin] with [aspirin]."), state("2", "[warfarin] with [acetylsalicylic acid].")]
    [pair] = ddirel.query(documents, model, "NSAID").pairs.to_pylist()
    assert pair["finding"] == "warfarin may interact with aspirin"
    assert pair["documents"] == 2


def test_an_unlinked_mention_of_the_name_is_evidence_too(state, model):
    documents = [state("1", "[Coumadin|drug|DRUG:0048] with [a]."), state("2", "[Warfarin] with [b].")]
    assert len(ddirel.query(documents, model, "Coumadin")) == 2


def known_findings(predictions, model, path, **options):
    frame = ddirel.query(predictions, model, known=path, **options).to_frame()
    return sorted(frame.loc[frame["known"], "finding"])


@pytest.mark.parametrize("header", ["", "drug 1,drug 2\n"])
def test_a_list_marks_its_pairs_by_any_name_in_either_order(predictions, model, write, header):
    path = write("known.csv", header + "Warfarin,DRUG:0020\ngrapefruit juice,simvastatin\ndigoxin,verapamil\n")
    expected = ["Grapefruit juice may raise simvastatin", "rifampicin may lower warfarin"]
    assert known_findings(predictions, model, path) == expected


def test_a_list_may_come_from_excel_on_windows(state, write):
    path = write("known.csv", "St John’s wort;Digoxin\r\n".encode("cp1252"))
    documents = [state("1", "[St John's wort] lowers [digoxin].")]
    with pytest.raises(InputError, match="--encoding"):
        ddirel.query(documents, known=path)
    assert ddirel.query(documents, known=path, encoding="cp1252").pairs["known"].to_pylist() == [True]


def test_the_columns_of_a_wider_list_must_be_named(predictions, model, write):
    path = write("known.tsv", "id\tobject\tprecipitant\n1\twarfarin\trifampin\n")
    with pytest.raises(InputError, match="--known-columns"):
        known_findings(predictions, model, path)
    columns = ("object", "precipitant")
    assert known_findings(predictions, model, path, known_columns=columns) == ["rifampicin may lower warfarin"]


def test_an_earlier_answer_serves_as_the_list(predictions, model, tmp_path):
    ddirel.query(predictions[3]).save(tmp_path / "before.csv")
    assert known_findings(predictions, model, tmp_path / "before.csv") == ["rifampicin may lower warfarin"]


@pytest.fixture
def found(predictions, tmp_path):
    write_corpus(predictions, tmp_path / "found.jsonl")
    return tmp_path / "found.jsonl"


def test_the_command_shows_the_pairs(run, found, model):
    shown = run("query", found, "--model", model, "--concept", "warfarin", "--change", "increase").stdout
    assert shown.splitlines() == [
        "finding                         type       documents  denials  probability  best_document",
        "fluconazole may raise warfarin  mechanism  2          1        0.95         1",
    ]


@pytest.mark.parametrize(("name", "read"), [("out.csv", pandas.read_csv), ("out.parquet", pandas.read_parquet)])
def test_pandas_reads_the_pairs(run, found, tmp_path, name, read):
    run("query", found, "-o", tmp_path / name)
    frame = read(tmp_path / name)
    assert frame["documents"].tolist() == [2, 2, 1, 1, 1, 0]
    assert frame["denials"].tolist() == [0, 1, 0, 0, 0, 1]


def test_each_line_of_json_has_a_pair_with_all_its_evidence(run, found):
    pairs = map(json.loads, run("query", found, "--format", "jsonl").stdout.splitlines())
    documents = ["".join(record["document"] for record in pair["evidence"]) for pair in pairs]
    assert documents == ["56", "123", "9", "4", "8", "7"]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet", "graphml", "html"])
def test_an_empty_answer_is_saved_and_said(run, found, model, write, tmp_path, suffix):
    options = ["--model", model, "--concept", "digoxin", "--known", write("known.csv", "a,b\n")]
    result = run("query", found, *options, "-o", tmp_path / f"out.{suffix}")
    assert "No pair fits" in result.stderr
    assert (tmp_path / f"out.{suffix}").exists()


@pytest.mark.parametrize("options", [["out.xlsx"], ["out.csv", "--format", "tsv"], ["found.jsonl"], ["known.csv"]])
def test_an_output_that_would_mislead_or_destroy_is_refused(run, found, write, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    write("known.csv", "a,b\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run("query", found, "--known", "known.csv", "-o", *options).exit_code == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_answer_is_not_saved_over_its_results(found):
    with pytest.raises(ddirel.OutputError, match="also an input"):
        ddirel.query(found).save(found)


def test_a_folder_of_shards_answers_as_its_relations_do(run, model, unseen, tmp_path):
    write_corpus(unseen, tmp_path / "texts.jsonl", "documents")
    ddirel.predict(model, tmp_path / "texts.jsonl", tmp_path / "found.jsonl", shards=tmp_path / "shards")
    from_shards = ddirel.query(tmp_path / "shards", model, "analgesic")
    assert len(from_shards) > 0
    assert from_shards.pairs.to_pylist() == ddirel.query(tmp_path / "found.jsonl", model, "analgesic").pairs.to_pylist()
