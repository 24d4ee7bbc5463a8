import io
import tracemalloc

import pytest

from ontoembed.matching.streaming import WINDOW


@pytest.mark.parametrize("gap", [" ", ". ", "/", "é😀"])
def test_a_long_line_loses_and_repeats_no_match_at_the_seams(matcher, gap):
    name = "acute myeloid leukemia"
    count = 3 * WINDOW // len(gap + " " + name)
    line = (name + " " + gap) * count
    parts = list(matcher.find_in_lines(io.StringIO(f"{line}\naspirin")))
    assert "".join(part.text for part in parts) == line + "aspirin"
    assert [(part.number, match.start, match.text) for part in parts for match in part.matches] == [
        *((0, at * len(name + " " + gap), name) for at in range(count)),
        (1, 0, "aspirin"),
    ]


def test_an_abbreviation_holds_to_the_end_of_a_long_document(matcher):
    others = "".join(f"{a} {b} thing ({a.upper()}{b.upper()}T). " for a in "bcdefg" for b in "hjklmn")
    text = "renal failure (RF) " + others + "and so on " * (WINDOW // 4) + "RF"
    assert matcher.find(text)[-1][:3] == (len(text) - 2, len(text), "RF")


@pytest.mark.parametrize("unit", ["we gave aspirin to them " * 5 + "and so on " * 100, "x" * 1000])
def test_memory_does_not_grow_with_the_length_of_a_line(matcher, tmp_path, unit):
    peaks = []
    for size in (1_000_000, 6_000_000):
        (path := tmp_path / "line.txt").write_text(unit * (size // len(unit)))
        with path.open() as stream:
            tracemalloc.start()
            count = sum(len(part.matches) for part in matcher.find_in_lines(stream))
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        assert count == unit.count("aspirin") * (size // len(unit))
    assert peaks[1] < peaks[0] + 1_000_000
