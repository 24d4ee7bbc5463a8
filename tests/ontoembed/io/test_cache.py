import os

import pytest

from ontoembed.io.cache import cache_path, list_cache


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOEMBED_CACHE", str(tmp_path))
    return tmp_path


def add(kind, name):
    cache_path(kind, name).write_bytes(bytes(1000))


def names():
    return {entry.path.name for entry in list_cache()}


def test_the_least_recently_used_go_until_the_rest_fit(cache, monkeypatch):
    for name in "abc":
        add("toys", name)
        os.utime(cache / ".last-used" / "toys" / name, (ord(name), ord(name)))
    cache_path("toys", "a")
    monkeypatch.setenv("ONTOEMBED_CACHE_GB", "2e-6")
    add("toys", "d")
    assert names() == {"a", "c", "d"}


def test_entries_in_use_stay_over_the_limit(monkeypatch):
    monkeypatch.setenv("ONTOEMBED_CACHE_GB", "0")
    add("toys", "a")
    add("toys", "b")
    assert names() == {"a", "b"}


def test_the_command_shows_and_clears_entries_but_not_the_user_s_files(cli, cache):
    add("toys", "a")
    add("tools", "b")
    (cache / "toys" / "mine.txt").write_text("mine")
    assert [line.split()[:2] for line in cli("cache").stdout.splitlines()[2:]] == [["tools", "1"], ["toys", "1"]]
    cli("cache", "--clear", "toys")
    assert names() == {"b"}
    cli("cache", "--clear")
    assert not names()
    assert (cache / "toys" / "mine.txt").exists()
