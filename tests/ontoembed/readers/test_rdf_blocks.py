import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontoembed import InputError
from ontoembed.readers.owl import rdf_blocks


@given(st.text('[]{}"\\a'), st.integers(1, 9), st.integers(1, 7))
def test_the_depth_of_json_is_counted_outside_its_strings_wherever_blocks_end(text, depth, size):
    content = ("[" * depth + json.dumps([text, text])[1:-1] + ",[]" + "]" * depth).encode()
    blocks = [content[start : start + size] for start in range(0, len(content), size)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rdf_blocks, "MAX_DEPTH", 3)
        if depth + 1 > 6:
            with pytest.raises(InputError, match="limit"):
                list(rdf_blocks.limit_json_nesting(blocks, "file"))
        else:
            assert list(rdf_blocks.limit_json_nesting(blocks, "file")) == blocks


@pytest.mark.parametrize("size", range(16, 40))
def test_a_stray_stop_goes_and_one_in_a_literal_stays_wherever_blocks_end(size, monkeypatch):
    monkeypatch.setattr(rdf_blocks, "BLOCK_BYTES", size)
    text = b':a :p\n"""one.\n]""" ;\n:q [\n:r :s .\n  ] .\n' * 3
    blocks = rdf_blocks.read_blocks(io.BytesIO(text))
    assert b"".join(rdf_blocks.drop_stray_stops(blocks, lambda: None)) == text.replace(b":s .", b":s  ")
