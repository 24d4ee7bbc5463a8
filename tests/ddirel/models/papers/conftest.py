import pytest

from ddirel.candidates import find_candidates
from ddirel.models.papers.features.pairs import Pairs
from ddirel.models.papers.settings import Selection
from ddirel.schema import Schema
from ddirel.sentences import with_sentences


@pytest.fixture(scope="session")
def pairs_of(annotate):
    """The pairs of drugs in a marked text, or in a document."""
    outcomes = ((), (("effect", False),))
    schema = Schema(("effect",), ("drug", "dose"), (("drug", "drug"),), ("effect",), "window", 5000, outcomes)

    def pairs(text, **selection):
        document = with_sentences(annotate("d", text) if isinstance(text, str) else text)
        return Pairs([find_candidates(document, schema)], schema, Selection(**{"filtering": False} | selection))

    return pairs
