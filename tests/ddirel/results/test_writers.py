import json
from dataclasses import replace

import networkx
import pandas
import pytest

from ddirel import Mention, Relation, Section, to_frame, write_corpus


def read_records(documents, folder):
    write_corpus(documents, folder / "out.jsonl")
    return [json.loads(line) for line in (folder / "out.jsonl").read_text("utf-8").splitlines()]


def test_a_record_says_who_acts_on_whom_and_where_it_stands(state, tmp_path):
    text = "[Rifampin|drug|DRUG:0020] halves [x]."
    document = state("d", text, url="https://example.org/d", precipitant="head", change="decrease", size="half")
    [record] = read_records([replace(document, sections=(Section("Interactions", 0, 18),))], tmp_path)
    assert record["precipitant"] == "head"
    assert record["change"] == "decrease"
    assert record["size"] == "half"
    assert record["section"] == "Interactions"
    assert record["url"] == "https://example.org/d"
    assert record["head"]["label"] == "rifampicin"
    assert record["tail"]["label"] is None


def test_only_a_denial_is_negated(predictions, tmp_path):
    assert [record["document"] for record in read_records(predictions, tmp_path) if "negated" in record] == ["3", "7"]


def test_an_implied_end_bears_the_subjects_name_and_does_not_widen_the_sentence(annotate, tmp_path):
    document = annotate("d", "This comes first. Avoid [rifampin].")
    subject = Mention("S", ((0, 0),), "drug", "Zeta", implied=True)
    [record] = read_records([replace(document, relations=(Relation("R", "x", subject, *document.mentions),))], tmp_path)
    assert record["head"]["text"] == "Zeta"
    assert record["sentence"] == "Avoid rifampin."


def test_each_example_of_a_class_gets_a_row(annotate):
    document = annotate("d", "[Azoles] (such as [itraconazole|drug|I]) raise [statins] like [simvastatin].")
    azoles, itraconazole, statins, simvastatin = document.mentions
    relation = Relation("R", "x", replace(azoles, examples=(itraconazole,)), replace(statins, examples=(simvastatin,)))
    frame = to_frame(replace(document, relations=(relation,)))
    assert frame[["head_text", "head_example_of", "tail_text", "tail_example_of"]].fillna("").to_numpy().tolist() == [
        ["Azoles", "", "statins", ""],
        ["Azoles", "", "simvastatin", "statins"],
        ["itraconazole", "Azoles", "statins", ""],
        ["itraconazole", "Azoles", "simvastatin", "statins"],
    ]


def test_the_first_columns_of_the_tables_are_fixed(predictions, read_rows, tmp_path):
    write_corpus(predictions, tmp_path / "relations.tsv")
    write_corpus(predictions, tmp_path / "summary.tsv", "summary")
    ends = [f"{side}_{name}" for side in ("head", "tail") for name in ("text", "type", "concepts", "start", "end")]
    assert list(read_rows(tmp_path / "relations.tsv")[0])[:14] == ["document", "type", "probability", *ends, "sentence"]
    assert list(read_rows(tmp_path / "summary.tsv")[0])[:9] == [
        *("head", "head_concepts", "tail", "tail_concepts", "type"),
        *("documents", "probability", "best_document", "best_sentence"),
    ]


@pytest.mark.parametrize("name", ["out.tsv", "out.csv"])
def test_a_table_gives_offsets_and_evidence_and_no_formula(awkward, read_rows, tmp_path, name):
    write_corpus(awkward, tmp_path / name)
    first, last = read_rows(tmp_path / name)
    assert awkward[0].text[int(first["head_start"]) : int(first["head_end"])] == "Aspirin"
    assert first["head_concepts"] == "C:1"
    assert first["sentence"].startswith("😀 <img")
    assert last["document"] == "'=cmd()"
    assert last["head_text"] == "'@x"
    assert last["tail_text"] == "'-y"


@pytest.mark.parametrize(("name", "read"), [("out.csv", pandas.read_csv), ("out.parquet", pandas.read_parquet)])
def test_pandas_reads_a_table(predictions, tmp_path, name, read):
    write_corpus(predictions, tmp_path / name)
    frame = read(tmp_path / name)
    assert frame["probability"].tolist() == [document.relations[0].probability for document in predictions]
    assert frame["sentence"].tolist() == [document.text for document in predictions]
    assert frame.loc[frame["negated"], "head_label"].tolist() == ["fluconazole", "atenolol"]


def test_networkx_reads_the_network(predictions, tmp_path):
    write_corpus(predictions, tmp_path / "out.graphml")
    graph = networkx.read_graphml(tmp_path / "out.graphml")
    edge = graph.edges["DRUG:0024", "DRUG:0048"]
    assert graph.number_of_edges() == 6
    assert graph.nodes["DRUG:0048"]["label"] == "warfarin"
    assert edge["documents"] == 2
    assert edge["denials"] == 1
    assert edge["probability"] == 0.946
    assert edge["symmetric"] is True


def test_the_network_keeps_markup_as_text_and_like_names_apart(awkward, state, tmp_path):
    write_corpus([*awkward, state("3", "[C:1] and [b].")], tmp_path / "out.graphml")
    graph = networkx.read_graphml(tmp_path / "out.graphml")
    assert graph.number_of_nodes() == 6
    assert graph.edges["@x", "-y"]["best_sentence"] == awkward[1].text


@pytest.mark.parametrize("format", ["jsonl", "tsv", "csv", "parquet", "summary", "graphml", "html"])
def test_every_format_can_hold_no_relations(annotate, tmp_path, format):
    write_corpus([annotate("d", "[a] and [b].")], tmp_path / "out", format)
    assert b"a and b" not in (tmp_path / "out").read_bytes()


def test_the_evidence_in_a_text_without_full_stops_is_bounded(annotate, tmp_path):
    document = annotate("d", f"{'word ' * 1000}[a] [b]{' word' * 1000}", ("x", 0, 1))
    [record] = read_records([document], tmp_path)
    assert record["sentence"] == f"{'word ' * 200}a b{' word' * 200}"
