import pytest

from ddirel.data.schema import Schema
from ddirel.data.sentences import with_sentences
from ddirel.pairs.candidates import find_candidates
from ddirel.papers.features.pairs import Pairs
from ddirel.papers.settings import Selection


@pytest.fixture(scope="session")
def pairs_of(annotate):
    """The pairs of drugs in a marked text, or in a document."""
    outcomes = ((), (("effect", False),))
    schema = Schema(("effect",), ("drug", "dose"), (("drug", "drug"),), ("effect",), "window", 5000, outcomes)

    def pairs(text, **selection):
        document = with_sentences(annotate("d", text) if isinstance(text, str) else text)
        return Pairs([find_candidates(document, schema)], schema, Selection(**{"filtering": False} | selection))

    return pairs
