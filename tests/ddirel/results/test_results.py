import csv
import gzip
import json
import shutil
from dataclasses import replace

import pytest

from ddirel import Mention, Relation, Section, read_corpus, write_corpus


@pytest.fixture
def results(annotate):
    def predicted(id, text, label, probability):
        document = annotate(id, text, (label, 0, 1))
        return replace(document, relations=(replace(document.relations[0], probability=probability, symmetric=True),))

    return [
        predicted("1", "First. 😀 <img src=x onerror=alert(1)> [Aspirin|drug|C:1] &amp;\t[Zeta].", "effect", 0.9),
        predicted("2", "[zeta] with [ASA|drug|C:1].", "effect", 0.6),
        predicted("=cmd()", '"[@x]" [-y] </script>.', "advise", 0.4),
    ]


def rows(documents, path, format):
    write_corpus(documents, path, format)
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def test_the_table_gives_offsets_and_evidence_and_no_formula(results, tmp_path):
    first, _, last = rows(results, tmp_path / "out.tsv", None)
    assert results[0].text[int(first["head_start"]) : int(first["head_end"])] == "Aspirin"
    assert (first["head_concepts"], first["sentence"][0]) == ("C:1", "😀")
    assert (last["document"], last["head_text"], last["tail_text"]) == ("'=cmd()", "'@x", "'-y")


def test_the_summary_merges_synonyms_and_both_orders(results, tmp_path):
    merged, _ = rows(results, tmp_path / "out.tsv", "summary")
    assert [merged[key] for key in ("head_concepts", "tail", "documents", "probability", "best_document")] == [
        "C:1",
        "Zeta",
        "2",
        "0.9",
        "1",
    ]


def test_predictions_saved_as_documents_keep_their_probability_evidence_and_symmetry(results, annotate, tmp_path):
    document = annotate("4", "[a|drug|A] [b|drug|B]. Also [b|drug|B] with [a|drug|A].")
    results.append(
        replace(document, relations=(Relation("R1", "x", *document.entities, 0.5, document.mentions[:1:-1]),))
    )
    write_corpus(results, tmp_path / "saved.jsonl.gz", "documents")
    assert gzip.decompress((tmp_path / "saved.jsonl.gz").read_bytes()).count(b"\n") == 4
    assert [d.relations for d in read_corpus(tmp_path / "saved.jsonl.gz")] == [d.relations for d in results]


def test_the_evidence_in_a_text_without_full_stops_is_bounded(annotate, tmp_path):
    document = annotate("d", f"{'word ' * 1000}[a] [b]{' word' * 1000}", ("x", 0, 1))
    [row] = rows([document], tmp_path / "out.tsv", None)
    assert row["sentence"] == f"{'word ' * 200}a b{' word' * 200}"


def test_a_page_says_if_it_leaves_pairs_out(results, tmp_path, monkeypatch):
    monkeypatch.setattr("ddirel.results.page.MOST_PAIRS", 1)
    write_corpus(results, tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text("utf-8")
    assert (page.count("<details"), "Zeta" in page, "1 best attested of 2 pairs" in page) == (1, True, True)


def test_semeval_lists_every_pair_of_a_sentence(annotate, tmp_path):
    write_corpus([annotate("d", "[a] [b] [c]. Then [d].", ("EFFECT", 0, 2))], tmp_path / "out", "semeval")
    assert (tmp_path / "out").read_text().split() == ["d.s0|T1|T3|1|effect", "d.s0|T1|T2|0|null", "d.s0|T2|T3|0|null"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_filters_and_highlights_in_a_browser(results, tmp_path):
    from playwright.sync_api import sync_playwright

    write_corpus(results, tmp_path / "out.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        problems = []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url.endswith("out.html") or problems.append(request.url))
        page.goto((tmp_path / "out.html").as_uri())
        assert page.inner_text("#count") == "2 of 2 pairs"
        page.fill("#search", "asa")
        page.click("summary:visible")
        assert page.locator("mark:visible").all_inner_texts() == ["Aspirin", "Zeta", "zeta", "ASA"]
        assert "😀 <img src=x onerror=alert(1)> Aspirin &amp;" in page.inner_text("blockquote")
        page.fill("#search", "")
        page.fill("#least", "0.5")
        assert page.inner_text("#count") == "1 of 2 pairs"
        page.select_option("#type", "advise")
        assert page.inner_text("#count") == "0 of 2 pairs"
        assert not problems


def test_a_record_says_who_acts_on_whom_and_where_it_stands(annotate, tmp_path):
    document = annotate("d", "[Rifampin|drug|C:1] did not lower its levels.")
    named = replace(document.mentions[0], labels=("rifampicin",))
    subject = Mention("S", ((23, 26),), "drug", "Zeta", implied=True)
    relation = Relation("R1", "x", named, subject, 0.9, precipitant="head", change="decrease", negated=True)
    document = replace(document, relations=(relation,), sections=(Section("Interactions", 0, 34),))
    write_corpus([document], tmp_path / "out.jsonl")
    record = json.loads((tmp_path / "out.jsonl").read_text())
    assert record["precipitant"] == "head"
    assert record["change"] == "decrease"
    assert record["negated"] is True
    assert record["section"] == "Interactions"
    assert record["head"]["label"] == "rifampicin"
    assert record["tail"]["text"] == "Zeta"
