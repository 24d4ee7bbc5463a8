import ipaddress
import json
import os
import sys
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

import ddirel
from ddirel.jobs.cluster import connect
from ontoembed import ResourceError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="kills processes by signal")


def test_on_ray_a_killed_worker_loses_and_repeats_nothing(cluster, run, model, mortal, baseline, tmp_path):
    folder, diary = mortal
    result = run("predict", folder, baseline, "--shards", tmp_path / "ray", "--ray", "local", "--format", "jsonl")
    assert result.exit_code == 0
    assert result.stderr.count("A worker was lost") == 1
    assert result.stdout.count("\n") > 40
    assert result.stdout == run("predict", model, baseline, "--shards", tmp_path / "here", "--format", "jsonl").stdout

    def contents(shards):
        return {path.name: path.read_bytes() for path in shards.rglob("*.gz")}

    assert contents(tmp_path / "ray") == contents(tmp_path / "here")
    entries = [line.split() for line in diary.read_text().splitlines()]
    predicted = sorted(int(entry[1]) for entry in entries if entry[0] == "predict")
    assert predicted == [100 * file + row for file in range(1, 5) for row in range(10)]
    loaded = [entry[1] for entry in entries if entry[0] == "load"]
    assert len(loaded) == len(set(loaded)) <= 3


@pytest.mark.parametrize("sharded", [False, True])
def test_workers_share_a_single_file_by_batches(cluster, run, model, baseline, tmp_path, monkeypatch, sharded):
    monkeypatch.setattr("ddirel.pipeline.texts._DOCUMENTS_AT_ONCE", 3)
    command = ["predict", model, baseline / "pubmed25n0003.xml.gz", "--format", "jsonl"]
    lines = run(*command, "--ray", "local", *(["--shards", tmp_path / "s"] if sharded else [])).stdout
    assert lines == run(*command).stdout
    assert '"309"' in lines


@pytest.mark.parametrize("where", [("--ray", "local"), ("--workers", 2)])
def test_an_experiment_gives_the_local_report_although_a_worker_is_killed(
    request, run, corpus, unseen, write, tmp_path, where
):
    if "--ray" in where:
        request.getfixturevalue("cluster")
    driver, died, fits = os.getpid(), tmp_path / "died", tmp_path / "fits"

    class Guess:
        """Its answers depend on the seed."""

        @classmethod
        def fit(cls, task, settings, start=None):
            if os.getpid() != driver and task.seed == 1 and not died.exists():
                died.touch()
                os.kill(os.getpid(), 9)
            with fits.open("a") as file:
                file.write(f"{task.seed} {len(task.training)}\n")
            self = cls()
            self.seed, self.width = task.seed, len(task.context.schema.outcomes)
            return self

        def predict(self, documents):
            rng = np.random.default_rng(self.seed)
            return [rng.standard_normal((len(item.pairs), self.width), np.float32) for item in documents]

    class Plugin:
        @ddirel.hookimpl
        def ddirel_models(self):
            return [ddirel.Model("guess", "Guesses", Guess)]

    for name, documents in (("train", corpus), ("test", unseen)):
        ddirel.write_corpus(documents, tmp_path / "c" / f"{name}.jsonl", "documents")
    plan = write("p.toml", 'corpus = "c"\n[settings]\nmodel = "guess"\n[vary]\nfraction = [0.5, 1.0]')
    with ddirel.plugged(Plugin()):
        spread = json.loads(run("experiment", plan, "-o", tmp_path / "far", *where, "--json").stdout)
        trained = fits.read_text().splitlines()
        local = json.loads(json.dumps(ddirel.experiment(plan, tmp_path / "here")))
    for report in (spread, local):
        for trial in (trial for variant in report["variants"].values() for trial in variant["trials"]):
            del trial["seconds"]
    assert spread == local
    assert spread["failed"] == 0
    assert died.exists()
    assert spread["variants"]["fraction=1.0"]["f1"]["sd"] > 0
    assert len(trained) == len(set(trained)) == 6


def test_a_local_cluster_has_no_dashboard_and_no_socket_beyond_loopback(cluster):
    family = psutil.Process().children(recursive=True)
    programs, addresses = [], set()
    for process in [psutil.Process(), *family]:
        try:
            programs.append(" ".join(process.cmdline()[:4]))
            addresses |= {end.ip for link in process.net_connections() for end in (link.laddr, link.raddr) if end}
        except psutil.NoSuchProcess:
            continue
    assert any("raylet" in program for program in programs)
    assert not [program for program in programs if "dashboard.py" in program]
    assert {ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback for address in addresses} == {True}


@pytest.fixture
def fake_ray(monkeypatch):
    """Stands in for Ray, and starts nothing. `seen` has the state of its private names at each `init`."""
    seen = []

    class Node:
        def start_api_server(self):
            return "started"

    private = SimpleNamespace(ray_constants=SimpleNamespace(ENABLE_RAY_CLUSTER=True), node=SimpleNamespace(Node=Node))

    def init(address, **options):
        seen.append((private.ray_constants.ENABLE_RAY_CLUSTER, Node().start_api_server()))

    ray = SimpleNamespace(is_initialized=lambda: False, init=init, shutdown=lambda: None, _private=private, seen=seen)
    for name in [name for name in sys.modules if name.startswith("ray.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "ray", ray)
    return ray


def test_only_a_local_cluster_is_patched(fake_ray):
    for address in ("local", "auto"):
        with connect(address):
            pass
    assert fake_ray.seen == [(False, None), (True, "started")]


def test_renamed_private_names_stop_a_local_cluster_and_not_joining_one(fake_ray):
    del fake_ray._private.node
    with pytest.raises(ResourceError, match="kept off the network"), connect("local"):
        pass
    with connect("auto"):
        assert len(fake_ray.seen) == 1


def test_without_ray_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(ResourceError, match="pip install ray"), connect("local"):
        pass
