"""A knowledge source for ddirel that needs no ontology: a word2vec file, and a table of names."""

from ddirel import KnowledgeSource, hookimpl


@hookimpl
def ddirel_knowledge_sources() -> list[KnowledgeSource]:
    summary = "A word2vec file and a table of names: word2vec:FILE,names=TABLE"
    code = "ddirel_word2vec.opening:open_files", "ddirel_word2vec.vocabulary:Vocabulary.load"
    return [KnowledgeSource("word2vec", summary, *code)]
