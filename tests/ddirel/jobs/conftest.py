import gzip
import json
import os
import shutil
import signal

import pytest

import ddirel
from ddirel.jobs.cluster import connect


@pytest.fixture
def baseline(tmp_path, unseen):
    """Four gzipped files of ten articles each, as NLM gives them."""
    folder = tmp_path / "baseline"
    folder.mkdir()
    for number in range(1, 5):
        articles = "".join(
            f'<PubmedArticle><MedlineCitation><PMID Version="1">{100 * number + row}</PMID><Article>'
            f"<ArticleTitle>A study.</ArticleTitle><Abstract><AbstractText>{document.text}</AbstractText></Abstract>"
            "</Article></MedlineCitation></PubmedArticle>\n"
            for row, document in enumerate(unseen)
        )
        path = folder / f"pubmed25n{number:04}.xml.gz"
        path.write_bytes(gzip.compress(f"<PubmedArticleSet>{articles}</PubmedArticleSet>".encode()))
        path.with_suffix(".gz.md5").write_text(f"MD5({path.name})= 0\n")
    return folder


@pytest.fixture(scope="module")
def cluster():
    """A private Ray cluster of two workers, started as `--ray local` starts it."""
    pytest.importorskip("ray")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_AUTH_TOKEN", os.urandom(32).hex())  # or Ray would leave one in the home folder
        with connect("local", 2) as ray:
            yield ray


@pytest.fixture
def mortal(model, tmp_path):
    """The usual model, which keeps a diary, and whose process is killed when it first meets the document 305."""
    diary, died, driver = tmp_path / "diary", tmp_path / "died", os.getpid()

    def note(*words):
        with diary.open("a") as file:
            file.write(" ".join(map(str, [*words, os.getpid()])) + "\n")

    class Mortal:
        @classmethod
        def load(cls, *arguments):
            from ddirel.models.onepass.classifier import OnePass

            note("load")
            self = cls()
            self.inner = OnePass.load(*arguments)
            return self

        def predict(self, documents):
            if os.getpid() != driver and not died.exists() and any(c.document.id == "305" for c in documents):
                died.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            for candidates in documents:
                note("predict", candidates.document.id)
            return self.inner.predict(documents)

    class Plugin:
        @ddirel.hookimpl
        def ddirel_models(self):
            return [ddirel.Model("mortal", "Dies once", Mortal, settings)]

    settings = ddirel.hooks.models()["onepass"].settings
    manifest = shutil.copytree(model, tmp_path / "mortal") / "ddirel.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"model": "mortal"}))
    with ddirel.plugged(Plugin()):
        yield manifest.parent, diary
