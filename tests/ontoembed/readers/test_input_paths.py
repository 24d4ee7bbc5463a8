import hashlib
import os
from threading import Thread

import pytest

from ontoembed import InputError, ResourceError, load_ontology
from ontoembed.io.downloads import download
from ontoembed.readers import input_paths

OBO = b"[Term]\nid: A:1\nis_a: B:1\n"


def cached(server):
    return [path.name for path in server.cache.glob("downloads/**/*") if path.is_file()]


def test_nothing_is_fetched_unasked(server):
    with pytest.raises(InputError, match="--download"):
        load_ontology(f"{server.url}/a.obo")
    assert server.requests == []


def test_a_url_is_fetched_once(server):
    server.files["/a.obo"] = OBO
    for _ in range(2):
        assert load_ontology(f"{server.url}/a.obo", download=True).ids == ["A:1", "B:1"]
    assert server.requests == ["/a.obo"]


def test_a_foundry_name_falls_back_on_owl(server, monkeypatch):
    monkeypatch.setattr(input_paths, "OBO_FOUNDRY", f"{server.url}/")
    server.files["/toy.owl"] = OBO
    for _ in range(2):
        assert len(load_ontology("TOY", download=True)) == 2
    assert server.requests == ["/toy.obo", "/toy.owl"]
    with pytest.raises(InputError, match="neither a file nor"):
        load_ontology("other", download=True)


def test_a_broken_download_leaves_nothing(server):
    server.files["/a.obo"] = OBO
    server.broken.add("/a.obo")
    with pytest.raises(ResourceError, match="broke off"):
        download(f"{server.url}/a.obo")
    assert cached(server) == []


def test_a_web_page_is_not_kept(server):
    server.files["/a.obo"] = b"<html>Sign in</html>"
    with pytest.raises(InputError, match=r"/a\.obo is an HTML page"):
        load_ontology(f"{server.url}/a.obo", download=True)
    assert cached(server) == []


def test_a_hash_is_checked_and_mends_the_cache(server):
    server.files["/a"], url, right = OBO, f"{server.url}/a", hashlib.sha256(OBO).hexdigest()
    with pytest.raises(ResourceError, match="hash"):
        download(url, "0" * 64)
    assert cached(server) == []
    download(url, right).write_bytes(b"spoilt")
    assert download(url, right).read_bytes() == OBO


def test_imports_are_not_fetched_even_when_downloading(server):
    server.files["/a.obo"] = f"import: {server.url}/b.obo\n\n".encode() + OBO
    assert load_ontology(f"{server.url}/a.obo", download=True).info["missing imports"] == [f"{server.url}/b.obo"]
    assert server.requests == ["/a.obo"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    Thread(target=pipe.write_bytes, args=[OBO], daemon=True).start()
    assert len(load_ontology(pipe)) == 2
