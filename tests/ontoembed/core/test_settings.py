from dataclasses import dataclass

import pytest

from ontoembed import ResourceError, SettingError, setting
from ontoembed.core.extras import import_extra
from ontoembed.core.settings import NoSettings, build_settings, merge_options, parse_settings, path_names_of


@dataclass(frozen=True)
class Settings:
    dim: int = setting(1, "", minimum=1)
    rate: float = setting(0.5, "")
    exact: bool = setting(True, "")
    word_lists: tuple[str, ...] = setting((), "", path=True)


@pytest.mark.parametrize("values", [{"dim": True}, {"rate": False}, {"exact": 1}, Settings(dim=True)])
def test_bools_and_numbers_are_not_taken_for_each_other(values):
    with pytest.raises(SettingError, match="must be of type"):
        build_settings(Settings, values, "toy")


def test_texts_become_typed_values():
    texts = {"dim": ["8"], "rate": "1e-3", "exact": "No", "word-lists": ["a", "b"]}
    assert parse_settings(Settings, texts, "toy") == Settings(8, 0.001, False, ("a", "b"))


@pytest.mark.parametrize(
    ("texts", "message"),
    [({"dim": "2.5"}, "type int"), ({"dim": ["1", "2"]}, "one value"), ({"exact": "?"}, "bool"), ({"x": ""}, "'x'")],
)
def test_bad_texts_are_refused(texts, message):
    with pytest.raises(SettingError, match=message):
        parse_settings(Settings, texts, "toy")


def test_an_object_is_checked_like_keywords():
    assert build_settings(Settings, Settings(dim=3), "toy") == Settings(dim=3)
    with pytest.raises(SettingError, match="at least 1"):
        build_settings(Settings, Settings(dim=0), "toy")
    with pytest.raises(SettingError, match="not NoSettings"):
        build_settings(Settings, NoSettings(), "toy")


def test_keywords_win_over_an_object():
    assert merge_options(Settings(dim=3, rate=0.1), {"dim": 4, "rate": None}) == {"dim": 4, "rate": 0.1}


def test_paths_are_declared():
    assert path_names_of(Settings) == ["word_lists"]


def test_a_missing_extra_says_how_to_install_it():
    with pytest.raises(ResourceError, match=r"Toying needs no_such_library.*pip install no_such_library"):
        import_extra("no_such_library.models", "Toying")
