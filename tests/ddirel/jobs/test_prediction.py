import gzip
import json
import shutil

import pytest
from filelock import FileLock

import ddirel
from ddirel.jobs.prediction_task import Predictor
from ontoembed import InputError, OutputError


@pytest.fixture
def seen(monkeypatch):
    """The ids of the documents that are predicted in this process."""
    ids, real = [], Predictor.__call__
    monkeypatch.setattr(Predictor, "__call__", lambda self, batch: ids.extend(d.id for d in batch) or real(self, batch))
    return ids


def edit(path, old, new):
    path.write_bytes(gzip.compress(gzip.decompress(path.read_bytes()).replace(old, new)))


def test_shards_give_every_format_as_a_plain_run_does(run, model, baseline, tmp_path):
    for _ in range(2):
        ddirel.predict(model, baseline, tmp_path / "s" / "all.tsv", shards=tmp_path / "s", precision="fp32")
    assert (tmp_path / "s" / "all.tsv").read_text() == run("convert", tmp_path / "s", "--format", "tsv").stdout
    for format in ("summary", "jsonl", "html", "pubtator"):
        plain = run("predict", model, baseline, "--format", format, "--precision", "fp32")
        assert ("advise" in plain.stdout, ".md5" in plain.stderr) == (True, False)
        assert run("convert", tmp_path / "s", "--format", format).stdout == plain.stdout


def test_an_interrupted_job_resumes_and_cannot_pass_for_a_whole_one(model, baseline, tmp_path, seen, monkeypatch):
    real = Predictor.__call__

    def interrupted(self, batch):
        if batch[0].id == "300":
            raise KeyboardInterrupt
        return real(self, batch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Predictor, "__call__", interrupted)
        ddirel.predict(model, baseline, shards=tmp_path / "s")
    assert sorted(path.name for path in (tmp_path / "s").rglob("*.gz")) == [f"pubmed25n000{n}.jsonl.gz" for n in (1, 2)]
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
    seen.clear()
    ddirel.predict(model, baseline, shards=tmp_path / "s")
    assert {id[0] for id in seen} == {"2", "4"}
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
    weights = other / "classifier" / "head.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + b"\1\1\1\1")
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
        assert (result.exit_code, result.stdout, f"{file.name} is not well-formed" in result.stderr) == (3, "", True)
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
    (shutil.copy if corpus.is_file() else lambda *x: shutil.copytree(*x, dirs_exist_ok=True))(
        tmp_path / "new" / name, corpus
    )
    ddirel.predict(model, corpus, shards=shards)
    assert [path.name for path in shards.glob("*.gz")] == [f"{unseen[0].id}.jsonl.gz"]
    assert [document.text for document in ddirel.read_corpus(shards)] == [document.text for document in unseen]


def test_a_file_in_the_input_folder_is_never_overwritten(run, model, write):
    note = write("notes/a.txt", "Avoid aspirin with warfarin.")
    with pytest.raises(OutputError, match="also an input"):
        ddirel.predict(model, note.parent, note)
    assert "also an input" in run("convert", note.parent, "--format", "tsv", "-o", note).stderr
    assert "also an input" in run("papers", "mention-pairs", note, "-o", note).stderr
    assert note.read_text() == "Avoid aspirin with warfarin."
