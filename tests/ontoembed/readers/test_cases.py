"""Small model-written files, each after a kind of fault that users of other loaders have met."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
from pathlib import Path

import pytest

from ontoembed import InputError

CASES = sorted(path.parent for path in (Path(__file__).parent / "cases").glob("*/expected.json"))
SOUND = [case for case in CASES if not case.name.startswith(("error", "obo-gzip"))]


def content(case):
    return next(case.glob("input.*")).read_bytes()


def zipped(data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("release/README", "About this release.")
        archive.writestr("release/ontology", data)
        archive.writestr("__MACOSX/._ontology", "\0")
    return buffer.getvalue()


def assert_right(result, case):
    expected = json.loads((case / "expected.json").read_text(encoding="utf-8"))
    del expected["what"]
    expected["edges"] = set(map(tuple, expected["edges"]))
    assert {key: result[key] for key in expected} == expected


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_case_is_read_as_expected(case, read):
    if error := json.loads((case / "expected.json").read_text(encoding="utf-8")).get("error"):
        with pytest.raises(InputError, match=error):
            read(content(case))
    else:
        assert_right(read(content(case)), case)


@pytest.mark.parametrize(
    "save",
    [
        lambda data: b"\xef\xbb\xbf" + data.removeprefix(b"\xef\xbb\xbf").replace(b"\n", b"\r\n"),
        lambda data: b"\n\n" + data.removeprefix(b"\xef\xbb\xbf").rstrip(),
        gzip.compress,
        zipped,
    ],
    ids=["windows", "blank lines moved", "gzip", "zip"],
)
def test_the_way_a_file_is_saved_changes_nothing(save, read):
    assert len(SOUND) > 30
    for case in SOUND:
        assert_right(read(save(content(case))), case)


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_a_compressed_file_is_read_whole_or_refused(compress, read):
    data = compress(content(SOUND[0]))
    assert_right(read(data), SOUND[0])
    for size in (len(data) // 2, len(data) - 3):
        with pytest.raises(InputError, match="truncated"):
            read(data[:size])


@pytest.mark.parametrize(
    "case",
    [c for c in SOUND if not c.name.startswith(("obo-", "turtle", "skos", "manchester"))],
    ids=lambda case: case.name,
)
def test_syntaxes_with_a_closing_mark_refuse_every_cut(case, read):
    data = content(case).rstrip()
    for size in [*range(1, len(data), 23), len(data) - 1]:
        with pytest.raises(InputError, match="truncated"):
            read(data[:size])
