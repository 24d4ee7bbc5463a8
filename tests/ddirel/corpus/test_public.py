import functools
import hashlib
import http.server
import shutil
import threading
from dataclasses import replace

import pytest

import ddirel
from ddirel.corpus import public
from ddirel.corpus.reading import Reader


@pytest.fixture
def published(corpus, tmp_path, monkeypatch):
    """Serves the corpus on this machine in place of DDI. Call it with the hash to expect, or none for the right one."""
    ddirel.write_corpus(corpus, tmp_path / "site" / "corpus.zip", "ddi")
    right = hashlib.sha256((tmp_path / "site" / "corpus.zip").read_bytes()).hexdigest()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/corpus.zip"
        yield lambda sha256=right: monkeypatch.setitem(
            public.DOWNLOADS, "ddi", replace(public.DDI, files={url: sha256})
        )
        server.shutdown()


def test_one_command_downloads_shows_the_licence_and_trains(published, run, cues, unseen, tmp_path):
    published()
    result = run("train", "--download", "ddi", "--model", "cues", "--no-tagger", "-o", tmp_path / "model")
    assert "CC BY-NC 4.0" in result.stderr
    assert ddirel.evaluate(tmp_path / "model", unseen)["relations"]["f1"] == 1


def test_a_download_with_another_hash_is_refused(published, run, tmp_path):
    published("0" * 64)
    result = run("train", "--download", "ddi", "-o", tmp_path / "model")
    assert result.exit_code == 1
    assert "does not have the SHA-256" in result.stderr


@pytest.fixture
def known(corpus, tmp_path, monkeypatch):
    """A brat corpus that stands in for DDI. Its first document is of the test set of mentions."""
    ddirel.write_corpus(corpus, tmp_path / "corpus", "brat")
    table = {}
    for number, item in enumerate(Reader().find([tmp_path / "corpus"], None)):
        checksum = public.text_checksum(item.companions[0].content())
        table.setdefault(checksum, {})[public.content_hash(item)] = public.PublicFile(public.DDI, number > 0)
    monkeypatch.setattr(public, "_public_files", lambda: table)
    return tmp_path / "corpus"


def test_a_public_corpus_is_known_by_its_files_wherever_they_lie(known, cues, tmp_path):
    copy = shutil.make_archive(tmp_path / "renamed", "zip", known)
    first, *others = ddirel.read_corpus(copy)
    assert first.relations is None
    assert all(document.relations is not None for document in others)
    ddirel.train(copy, "cues", output=tmp_path / "m", tagger=False)
    assert "CC BY-NC 4.0" in (tmp_path / "m" / "README.md").read_text()


def test_a_file_that_was_annotated_further_is_no_longer_the_public_one(known):
    path = sorted(known.glob("*.ann"))[1]
    path.write_text(path.read_text() + "R99\tmine Arg1:T1 Arg2:T2\n")
    [document] = ddirel.read_corpus(path)
    assert not document.licence


def test_ids_and_labels_like_a_public_corpuss_give_no_licence(write):
    content = "17|t|a b\n17|a|\n17\t0\t1\ta\tChemical\tD1\n17\t2\t3\tb\tDisease\tD2\n17\tCID\tD1\tD2\n"
    [document] = ddirel.read_corpus(write("CDR_TestSet.PubTator.txt", content))
    assert not document.licence


def test_the_table_of_hashes_covers_every_known_corpus():
    files = [file for by_hash in public._public_files().values() for file in by_hash.values()]
    assert {file.corpus.title for file in files} == {corpus.title for corpus in public.KNOWN.values()}
