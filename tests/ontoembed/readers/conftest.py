from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest

import ontoembed
from ontoembed.ontology.views import dump


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Load texts or bytes as files without a suffix. Gives the dump with edges as a set, and the `ontology`."""

    def load(*contents, **options):
        folder = tmp_path_factory.mktemp("read")
        for number, content in enumerate(contents):
            (folder / f"file{number}").write_bytes(content.encode() if isinstance(content, str) else content)
        ontology = ontoembed.load_ontology(*sorted(folder.iterdir()), **options)
        result = dump(ontology)
        return result | {"edges": set(map(tuple, result["edges"])), "ontology": ontology, **ontology.info}

    return load


@pytest.fixture(scope="session")
def turtle():
    """Statements with the usual prefixes before them; `:A` has the id `x:A`."""
    return lambda body: (
        "@prefix : <x:> . @prefix owl: <http://www.w3.org/2002/07/owl#> ."
        "@prefix obo: <http://purl.obolibrary.org/obo/> ."
        "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> ."
        "@prefix oio: <http://www.geneontology.org/formats/oboInOwl#> ."
        "@prefix xsd: <http://www.w3.org/2001/XMLSchema#> ."
        f"@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .\n{body}\n"
    )


@pytest.fixture(scope="session")
def rdfxml():
    return lambda body, prolog="": (
        f'{prolog}<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"'
        f' xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">\n{body}\n</rdf:RDF>\n'
    )


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A local web server for `files` (path to bytes), with an empty cache. It breaks off the paths in `broken`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests.append(self.path)
            body = state.files.get(self.path, b"")
            self.send_response(200 if self.path in state.files else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if self.path in state.broken else body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        url, cache = f"http://127.0.0.1:{http.server_port}", tmp_path / "cache"
        state = SimpleNamespace(url=url, cache=cache, files={}, broken=set(), requests=[])
        monkeypatch.setenv("ONTOEMBED_CACHE", str(cache))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=http.serve_forever, args=[0.01]).start()
        yield state
        http.shutdown()
