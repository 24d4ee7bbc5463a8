import functools
import hashlib
import http.server
import threading
from dataclasses import replace

import pytest

import ddirel
from ddirel.corpus import public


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


def test_the_card_names_the_licence_of_a_known_corpus(cues, corpus, tmp_path):
    ddirel.train([replace(d, id=f"DDI-DrugBank.{d.id}") for d in corpus], "cues", output=tmp_path / "m", tagger=False)
    assert "CC BY-NC 4.0" in (tmp_path / "m" / "README.md").read_text()
