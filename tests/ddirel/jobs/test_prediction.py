import gzip
import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock

import ddirel
from ddirel.jobs.prediction_task import Predictor
from ddirel.jobs.settings import WorkerSettings
from ddirel.jobs.shard_writer import ShardWriter
from ddirel.jobs.workers import start_workers
from ontoembed import InputError, OutputError


@pytest.fixture
def seen(monkeypatch):
    """The ids of the documents that are predicted in this process."""
    ids, real = [], Predictor.__call__
    monkeypatch.setattr(Predictor, "__call__", lambda self, batch: ids.extend(d.id for d in batch) or real(self, batch))
    return ids


@contextmanager
def interrupted_at(id):
    """Ctrl-C comes when the batch that starts with this document is due."""
    real = Predictor.__call__

    def predict(self, batch):
        if batch[0].id == id:
            raise KeyboardInterrupt
        return real(self, batch)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Predictor, "__call__", predict)
        yield


def edit(path, old, new):
    path.write_bytes(gzip.compress(gzip.decompress(path.read_bytes()).replace(old, new)))


def test_shards_give_every_format_as_a_plain_run_does(run, model, baseline, tmp_path):
    for _ in range(2):
        ddirel.predict(model, baseline, tmp_path / "s" / "all.tsv", shards=tmp_path / "s", precision="fp32")
    assert (tmp_path / "s" / "all.tsv").read_text() == run("convert", tmp_path / "s", "--format", "tsv").stdout
    for format in ("summary", "jsonl", "pubtator"):
        plain = run("predict", model, baseline, "--format", format, "--precision", "fp32")
        assert "advise" in plain.stdout
        assert ".md5" not in plain.stderr
        assert run("convert", tmp_path / "s", "--format", format).stdout == plain.stdout


def test_an_interrupted_job_resumes_and_cannot_pass_for_a_whole_one(model, baseline, tmp_path, seen):
    with interrupted_at("300"):
        ddirel.predict(model, baseline, shards=tmp_path / "s")
    assert sorted(path.name for path in (tmp_path / "s").glob("*.gz")) == [f"pubmed25n000{n}.jsonl.gz" for n in (1, 2)]
    with pytest.raises(InputError, match=r"unfinished prediction \(2 of 4"):
        list(ddirel.read_corpus(tmp_path / "s"))
    moved = shutil.copytree(baseline, tmp_path / "moved", copy_function=shutil.copy)
    assert ddirel.predict(model, moved, shards=tmp_path / "s")["tagged"] == 40
    assert len(seen) == len(set(seen)) == 40
    assert [document.id for document in ddirel.read_corpus(tmp_path / "s")] == seen


def test_only_changed_inputs_and_damaged_shards_are_done_again(model, baseline, tmp_path, seen):
    ddirel.predict(model, baseline, shards=tmp_path / "s")
    edit(baseline / "pubmed25n0002.xml.gz", b"A study", b"A trial")
    (tmp_path / "s" / "pubmed25n0004.jsonl.gz").write_bytes(b"")
    damaged = tmp_path / "s" / "pubmed25n0003.jsonl.gz"
    damaged.write_bytes(bytes(damaged.stat().st_size))
    seen.clear()
    ddirel.predict(model, baseline, shards=tmp_path / "s")
    assert {id[0] for id in seen} == {"2", "3", "4"}
    assert [d.id[0] for d in ddirel.read_corpus(tmp_path / "s") if "trial" in d.text] == ["2"] * 10


def test_an_update_file_revises_and_deletes_without_redoing_the_baseline(run, model, baseline, tmp_path, write, seen):
    ddirel.predict(model, baseline, shards=tmp_path / "s", precision="fp32")
    update = write(
        "updatefiles/pubmed25n0005.xml",
        '<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID Version="1">100</PMID><Article><ArticleTitle>A study.'
        '</ArticleTitle></Article></MedlineCitation></PubmedArticle><DeleteCitation><PMID Version="1">201</PMID>'
        "</DeleteCitation></PubmedArticleSet>",
    )
    seen.clear()
    command = ["predict", model, baseline, update.parent, "--precision", "fp32", "--format", "jsonl"]
    lines = run(*command, "--shards", tmp_path / "s").stdout
    assert seen == ["100"]
    assert lines == run(*command).stdout
    assert {json.loads(line)["document"] for line in lines.splitlines()} & {"100", "101", "201"} == {"101"}


def test_another_model_or_setting_or_fewer_inputs_are_refused(model, baseline, tmp_path):
    shards, other = tmp_path / "s", shutil.copytree(model, tmp_path / "other")
    ddirel.predict(other, baseline, shards=shards)
    before = {path: path.read_bytes() for path in shards.rglob("*.*")}
    with pytest.raises(OutputError, match="another min-probability"):
        ddirel.predict(other, baseline, shards=shards, min_probability=0)
    with pytest.raises(OutputError, match=r"pubmed25n0002\.xml\.gz and 2 more files, which the inputs now lack"):
        ddirel.predict(other, baseline / "pubmed25n0001.xml.gz", shards=shards)
    with FileLock(shards / ".lock"), pytest.raises(OutputError, match="Another ddirel"):
        ddirel.predict(other, baseline, shards=shards)
    manifest = json.loads((other / "ddirel.json").read_text())
    manifest["decider"]["threshold"] = 0.123
    (other / "ddirel.json").write_text(json.dumps(manifest))
    with pytest.raises(OutputError, match="another model"):
        ddirel.predict(other, baseline, shards=shards)
    with pytest.raises(OutputError, match="holds files"):
        ddirel.predict(model, baseline, shards=other)
    assert {path: path.read_bytes() for path in shards.rglob("*.*")} == before


def test_a_truncated_file_is_reported_on_each_run_until_it_is_replaced(run, model, baseline, tmp_path):
    file = baseline / "pubmed25n0002.xml.gz"
    whole = file.read_bytes()
    file.write_bytes(gzip.compress(gzip.decompress(whole)[:-30]))
    for _ in range(2):
        result = run("predict", model, baseline, "--shards", tmp_path / "s")
        assert result.exit_code == 3
        assert f"{file.name} is not well-formed" in result.stderr
    assert "lacks what was faulty" in run("convert", tmp_path / "s", "--format", "summary").stderr
    file.write_bytes(whole)
    assert ddirel.predict(model, baseline, shards=tmp_path / "s")["faults"] == 0
    assert len(list(ddirel.read_corpus(tmp_path / "s"))) == 40


@pytest.mark.parametrize("name", ["notes", "notes.zip"])
def test_small_files_share_a_shard_that_follows_their_texts(model, unseen, tmp_path, name):
    corpus, shards = tmp_path / name, tmp_path / "notes" / "shards"
    ddirel.write_corpus(unseen[1:], corpus, "brat")
    ddirel.predict(model, corpus, shards=shards)
    ddirel.write_corpus(unseen, tmp_path / "new" / name, "brat")
    if corpus.is_file():
        shutil.copy(tmp_path / "new" / name, corpus)
    else:
        shutil.copytree(tmp_path / "new" / name, corpus, dirs_exist_ok=True)
    ddirel.predict(model, corpus, shards=shards)
    assert [path.name for path in shards.glob("*.gz")] == [f"{unseen[0].id}.jsonl.gz"]
    assert [document.text for document in ddirel.read_corpus(shards)] == [document.text for document in unseen]


@pytest.mark.parametrize("damage", [b"", b"half a batch"])
def test_one_file_resumes_midway_and_gives_the_same_shard(model, baseline, tmp_path, seen, monkeypatch, damage):
    monkeypatch.setattr("ddirel.pipeline.texts._DOCUMENTS_AT_ONCE", 3)
    file = baseline / "pubmed25n0001.xml.gz"
    with interrupted_at("106"):
        ddirel.predict(model, file, shards=tmp_path / "resumed")
    for path in (tmp_path / "resumed" / "unfinished").iterdir():
        path.write_bytes(path.read_bytes() + damage)
    seen.clear()
    counts = ddirel.predict(model, file, shards=tmp_path / "resumed")
    assert seen == ["106", "107", "108", "109"]
    assert counts == ddirel.predict(model, file, shards=tmp_path / "whole")
    resumed, whole = (tmp_path / name / "pubmed25n0001.jsonl.gz" for name in ("resumed", "whole"))
    assert resumed.read_bytes() == whole.read_bytes()
    assert not (tmp_path / "resumed" / "unfinished").exists()


def test_batches_of_a_file_that_has_changed_since_are_discarded(tmp_path):
    ShardWriter(tmp_path / "a.jsonl.gz", "old").append([ddirel.Document("1", "Old.")], {})
    writer = ShardWriter(tmp_path / "a.jsonl.gz", "new")
    writer.append([ddirel.Document("1", "New.")], {})
    writer.finish()
    assert [document.text for document in ddirel.read_corpus(tmp_path / "a.jsonl.gz")] == ["New."]


@pytest.mark.parametrize("first", [["jan", "feb"], ["jan"]])
def test_a_file_of_the_same_name_does_not_stand_in_for_another(model, write, tmp_path, first):
    for month in ("jan", "feb"):
        write(f"{month}/notes.jsonl.gz", gzip.compress(json.dumps({"id": month, "text": "Avoid aspirin."}).encode()))
    ddirel.predict(model, [tmp_path / month for month in first], shards=tmp_path / "s")
    with pytest.raises(OutputError, match=r"results for .*jan.notes\.jsonl\.gz, which the inputs now lack"):
        ddirel.predict(model, tmp_path / "feb", shards=tmp_path / "s")
    ddirel.predict(model, [tmp_path / "feb", tmp_path / "jan"], shards=tmp_path / "s")
    assert [document.id for document in ddirel.read_corpus(tmp_path / "s")] == ["feb", "jan"]


def test_shards_depend_on_the_version_of_the_results(model, baseline, tmp_path, monkeypatch):
    file = baseline / "pubmed25n0001.xml.gz"
    ddirel.predict(model, file, shards=tmp_path / "s")
    job = json.loads((tmp_path / "s" / "ddirel-shards.json").read_text())["job"]
    assert job.keys() == {"results_version", "model", "precision"}
    monkeypatch.setattr("ddirel.jobs.prediction.RESULTS_VERSION", 99)
    with pytest.raises(OutputError, match="another results-version"):
        ddirel.predict(model, file, shards=tmp_path / "s")


def test_shards_of_the_first_release_open_with_their_revisions_applied(run):
    """`relations.jsonl` is what that release gave for them. Of three articles, one is revised and one deleted."""
    released = Path(__file__).with_name("released")
    expected = list(map(json.loads, (released / "relations.jsonl").read_text().splitlines()))
    records = list(map(json.loads, run("convert", released / "shards", "--format", "jsonl").stdout.splitlines()))
    assert [document.id for document in ddirel.read_corpus(released / "shards")] == ["1", "2"]
    for field in ("document", "type", "probability", "sentence"):
        assert [record[field] for record in records] == [record[field] for record in expected]


def test_an_earlier_result_among_the_inputs_doubles_nothing(run, model, write):
    folder = write("in/notes.csv", "id,text\n1,Avoid aspirin with warfarin.\n").parent
    first = run("predict", model, folder).stdout
    run("predict", model, folder, "--format", "documents", "-o", folder / "result.jsonl")
    again = run("predict", model, folder)
    assert again.stdout == first
    assert "there again: 1" in again.stderr


@pytest.mark.parametrize(("bytes_per_worker", "asked", "started"), [(1 << 20, None, None), (100, None, 3), (100, 1, 1)])
def test_workers_start_only_for_an_input_that_pays_for_them(
    model, baseline, monkeypatch, bytes_per_worker, asked, started
):
    counts = []

    def start_here(job, where, gpu):
        counts.append(where.workers)
        return start_workers(job, WorkerSettings(), gpu)

    monkeypatch.setattr("ddirel.jobs.prediction.start_workers", start_here)
    monkeypatch.setattr("ddirel.jobs.prediction.affordable_workers", lambda may_use_gpu: 3)
    monkeypatch.setattr("ddirel.jobs.prediction.INPUT_BYTES_PER_WORKER", bytes_per_worker)
    assert ddirel.predict(model, baseline, workers=asked)["tagged"] == 40
    assert counts == [started]


def test_the_annotations_beside_a_text_are_never_overwritten(run, model, write):
    annotations = write("note.ann", "T1\tdrug 6 13\taspirin\n")
    result = run("predict", model, write("note.txt", "Avoid aspirin."), "--format", "tsv", "-o", annotations)
    assert "also an input" in result.stderr
    assert annotations.read_text() == "T1\tdrug 6 13\taspirin\n"


def test_a_file_in_the_input_folder_is_never_overwritten(run, model, write):
    note = write("notes/a.txt", "Avoid aspirin with warfarin.")
    with pytest.raises(OutputError, match="also an input"):
        ddirel.predict(model, note.parent, note, "tsv")
    assert "also an input" in run("convert", note.parent, "--format", "tsv", "-o", note).stderr
    assert note.read_text() == "Avoid aspirin with warfarin."
