"""The `Matcher`: an ontology's names, ready for text."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import IO

from ontoembed.core.errors import InputError, SettingError
from ontoembed.matching.finding import Finder, Match
from ontoembed.matching.index.name_index import NameIndex
from ontoembed.matching.lexicon import Lexicon
from ontoembed.matching.linking import Candidate, Linker
from ontoembed.matching.names import collect_names
from ontoembed.matching.streaming import WINDOW, Matched, match_pieces, pieces_of_lines, pieces_of_texts
from ontoembed.matching.ties import TieBreaker
from ontoembed.matching.user_names import NameTable, Strings, allowed_concepts, named_concepts
from ontoembed.ontology.model import Ontology


class Matcher:
    """Finds an ontology's concepts in text, and links given mentions to them.

    `subtree` and `ids` (ids or names) and `types` (semantic types or namespaces) narrow the concepts. `names` adds
    names, which win over the ontology's own; `blocked` bars names, for one concept or for all. `min_score` drops
    the less certain readings.
    """

    def __init__(
        self,
        ontology: Ontology,
        *,
        subtree: Strings | None = None,
        types: Strings | None = None,
        ids: Strings | None = None,
        names: NameTable = (),
        blocked: NameTable = (),
        min_score: float = 0.0,
    ) -> None:
        if not isinstance(ontology, Ontology):
            way = "load_ontology(path)" if isinstance(ontology, str | os.PathLike) else "embedding.ontology"
            raise InputError(f"A Matcher takes an Ontology, not a {type(ontology).__name__}. Pass {way}.")
        if not 0 <= min_score <= 1:
            raise SettingError(f"min_score must be from 0 to 1, not {min_score}.")
        self.ontology = ontology
        allowed = allowed_concepts(ontology, subtree, types, ids)
        taught, barred = (
            named_concepts(ontology, names, blocking=False),
            named_concepts(ontology, blocked, blocking=True),
        )
        lexicon = Lexicon(ontology, NameIndex(collect_names(ontology, taught, allowed)), barred)
        ties = TieBreaker(ontology)
        self._finder, self._linker = Finder(lexicon, ties, min_score), Linker(lexicon, ties, min_score)

    def find(self, text: str) -> list[Match]:
        """The longest names in one document, in order and without overlaps."""
        return next(self.find_all([text]))

    def find_all(self, texts: Iterable[str]) -> Iterator[list[Match]]:
        """`find` for each document. Much faster than one call each, if they are short."""
        parts = match_pieces(self._finder, pieces_of_texts([texts] if isinstance(texts, str) else texts))
        for _, own in groupby(parts, attrgetter("number")):
            yield [match for part in own for match in part.matches]

    def find_in_lines(self, stream: IO[str], *, one_document: bool = False) -> Iterator[Matched]:
        """The lines of an open file with their matches, in constant memory; a very long line comes in parts.

        Each line is a document, unless `one_document` lets abbreviations hold from one line to the next.
        """
        return match_pieces(self._finder, pieces_of_lines(stream), one_document, 0 if stream.isatty() else WINDOW)

    def link(
        self, mentions: Iterable[str], documents: str | Sequence[str] = "", count: int = 5
    ) -> list[list[Candidate]]:
        """Up to `count` candidates for each mention, the best first; none where none is good.

        `documents` is the text that the mentions come from, or one text for each. It gives abbreviations their
        meaning, and its other concepts settle ties.
        """
        if isinstance(mentions, str):
            raise InputError(f"link takes a list of mentions. Pass [{mentions[:40]!r}].")
        if count < 1:
            raise SettingError(f"count must be at least 1, not {count}.")
        mentions = list(mentions)
        documents = [documents] * len(mentions) if isinstance(documents, str) else documents
        if len(documents) != len(mentions):
            raise InputError(f"{len(mentions)} mentions have {len(documents)} documents. Give one, or one for each.")
        places: dict[str, list[int]] = {}
        for at, document in enumerate(documents):
            places.setdefault(document, []).append(at)
        linked: dict[int, list[Candidate]] = {}
        for document, own in places.items():
            others = self._finder.certain(piece.text for piece in pieces_of_texts([document]))
            found = self._linker.link([mentions[at] for at in own], document, others, count)
            linked.update(zip(own, found, strict=True))
        return [linked[at] for at in range(len(mentions))]
