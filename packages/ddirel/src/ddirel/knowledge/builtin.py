"""The knowledge sources that come with ddirel."""

from ddirel.hooks import KnowledgeSource, hookimpl

DEFAULT_SOURCE = "ontoembed"


@hookimpl
def ddirel_knowledge_sources() -> list[KnowledgeSource]:
    code = "ddirel.knowledge.embedded:"
    return [
        KnowledgeSource(DEFAULT_SOURCE, "An ontology or a saved embedding", code + "open_embedding", code + "load"),
        KnowledgeSource("random", "An ontology with random vectors, as a control", code + "open_random", code + "load"),
    ]
