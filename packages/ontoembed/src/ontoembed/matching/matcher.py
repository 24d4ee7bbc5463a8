"""The `Matcher`: an ontology's names, ready for text."""

from collections.abc import Iterable, Iterator, Sequence

from ontoembed.matching.context import Context
from ontoembed.matching.finding import Finder, Match
from ontoembed.matching.index import NameIndex
from ontoembed.matching.lexicon import Lexicon
from ontoembed.matching.linking import Candidate, Linker
from ontoembed.matching.names import collect_names
from ontoembed.ontology.model import Ontology


class Matcher:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        lexicon = Lexicon(ontology, NameIndex(collect_names(ontology, [], None)), [])
        context = Context(ontology)
        self._finder, self._linker = Finder(lexicon, context), Linker(lexicon, context)

    def find(self, text: str) -> list[Match]:
        return next(self.find_all([text]))

    def find_all(self, texts: Iterable[str]) -> Iterator[list[Match]]:
        texts = list(texts)
        return self._finder.find(texts, [{} for _ in texts])

    def link(
        self, mentions: Iterable[str], documents: str | Sequence[str] = "", count: int = 5
    ) -> list[list[Candidate]]:
        return self._linker.link(list(mentions), documents, count)
