import pytest


@pytest.fixture
def facts():
    """Each relation of a document as its type and the texts of its ends."""

    def list_facts(document):
        return [(r.type, r.head.mentions[0].text, r.tail.mentions[0].text) for r in document.relations]

    return list_facts


@pytest.fixture
def sentences():
    return lambda document: [document.text[sentence.start : sentence.end] for sentence in document.sentences]
