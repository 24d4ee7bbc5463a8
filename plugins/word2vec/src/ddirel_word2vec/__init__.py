"""A knowledge source for ddirel that needs no ontology: a word2vec file, and a table of names."""

from dataclasses import dataclass

from ddirel import KnowledgeSource, hookimpl, setting


@dataclass(frozen=True)
class Word2vecSettings:
    names: str | None = setting(None, "The table with the columns id, name and, optionally, parent.", path=True)
    limit: int | None = setting(None, "Read only so many word vectors.", minimum=1)


@hookimpl
def ddirel_knowledge_sources() -> list[KnowledgeSource]:
    return [
        KnowledgeSource(
            "word2vec",
            "A word2vec file and a table of names: word2vec:FILE,names=TABLE",
            "ddirel_word2vec.opening:open_files",
            "ddirel_word2vec.vocabulary:Vocabulary.load",
            Word2vecSettings,
        )
    ]
