"""The `Matcher`: an ontology's names, ready for text."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import IO, Any

from ontoembed.core.errors import InputError, SettingError
from ontoembed.matching.finding import Finder, Match
from ontoembed.matching.index.name_index import NameIndex
from ontoembed.matching.learnt.model import LearntModel
from ontoembed.matching.learnt.ranking import Ranker
from ontoembed.matching.lexicon import Lexicon
from ontoembed.matching.linking import Candidate, Linker
from ontoembed.matching.names import collect_names
from ontoembed.matching.rewording.reworder import Reworder
from ontoembed.matching.streaming import WINDOW, Matched, match_document, match_pieces, pieces_of_lines, pieces_of_texts
from ontoembed.matching.ties import TieBreaker
from ontoembed.matching.user_names import NameTable, Strings, allowed_concepts, named_concepts
from ontoembed.ontology.model import Ontology


class Matcher:
    """Finds an ontology's concepts in text, and links given mentions to them.

    What it learns from the ontology, it learns on first need and keeps in the cache. It can be pickled.

    Args:
        ontology: The concepts and their names.
        subtree: Only these concepts, by id or name, and their descendants.
        types: Only the concepts of these semantic types or namespaces.
        ids: Only these concepts, by id or name. They add to `subtree`.
        names: Further names, which win over the ontology's own: a table's file, or pairs of a name and a concept.
        blocked: Names never to match: a file, names, or pairs of a name and the one concept that it must not mean.
        min_score: Drop the readings that score less.
        learnt: False keeps to the names and their spelling rules. Nothing is learnt, and finding is faster.
        encoder: A pretrained encoder that helps `link`, such as SapBERT: a Hugging Face model's name, or its folder.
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
        learnt: bool = True,
        encoder: str | None = None,
    ) -> None:
        if not isinstance(ontology, Ontology):
            way = "load_ontology(path)" if isinstance(ontology, str | os.PathLike) else "embedding.ontology"
            raise InputError(f"A Matcher takes an Ontology, not a {type(ontology).__name__}. Pass {way}.")
        if not 0 <= min_score <= 1:
            raise SettingError(f"min_score must be from 0 to 1, not {min_score}.")
        if encoder and not learnt:
            raise SettingError("An encoder is part of the learnt linker. Leave out the encoder, or turn learning on.")
        self.ontology = ontology
        self._allowed = allowed_concepts(ontology, subtree, types, ids)
        self._taught = named_concepts(ontology, names, blocking=False)
        self._blocked = named_concepts(ontology, blocked, blocking=True)
        self._min_score, self._learnt, self._encoder = min_score, learnt, encoder
        self._build()

    def __getstate__(self) -> dict[str, Any]:
        """The indexes stay behind: building them again is quicker than copying them."""
        return {name: value for name, value in vars(self).items() if name not in ("_finder", "_linker")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._build()

    def _build(self) -> None:
        names = collect_names(self.ontology, self._taught, self._allowed)
        lexicon, ties = Lexicon(self.ontology, NameIndex(names), self._blocked), TieBreaker(self.ontology)
        model = LearntModel(self.ontology, names, self._encoder)
        reworder, ranker = (Reworder(model, lexicon), Ranker(model, lexicon)) if self._learnt else (None, None)
        self._finder = Finder(lexicon, ties, reworder, self._min_score)
        self._linker = Linker(lexicon, self._finder, ties, ranker, self._min_score)

    def find(self, text: str) -> list[Match]:
        """Find the concepts that one document names.

        Args:
            text: The document.

        Returns:
            The matches in order. They overlap only where names share words: "long fingers and toes".
        """
        return next(self.find_all([text]))

    def find_all(self, texts: Iterable[str]) -> Iterator[list[Match]]:
        """Find the concepts in many documents. For short ones, this is much faster than a `find` for each.

        Args:
            texts: The documents, which are read as they are needed.

        Returns:
            The matches of each document.
        """
        parts = match_pieces(self._finder, pieces_of_texts([texts] if isinstance(texts, str) else texts))
        for _, parts_of_text in groupby(parts, attrgetter("number")):
            yield [match for part in parts_of_text for match in part.matches]

    def find_in_lines(self, stream: IO[str], *, one_document: bool = False) -> Iterator[Matched]:
        """Find the concepts in an open file of any size, in constant memory.

        Args:
            stream: The file.
            one_document: Read the file as one document, and not each line as one. Abbreviations then hold on other
                lines, and a match may run on into the next line, so that its `end` lies past that of its own.

        Returns:
            Each line with the matches that start in it. A very long line comes in parts.
        """
        if one_document:
            return match_document(self._finder, stream)
        return match_pieces(self._finder, pieces_of_lines(stream), 0 if stream.isatty() else WINDOW)

    def link(
        self, mentions: Iterable[str], documents: str | Sequence[str] = "", count: int = 5
    ) -> list[list[Candidate]]:
        """Rank the concepts that each mention may mean. Many mentions in one call are much faster than a call each.

        Args:
            mentions: The wordings to link.
            documents: The text that the mentions come from, or one text for each. It gives abbreviations their
                meaning, and its other concepts settle ties.
            count: The most candidates for a mention.

        Returns:
            The candidates of each mention, the best first; none where none is good.
        """
        if isinstance(mentions, str):
            raise InputError(f"link takes a list of mentions. Pass [{mentions[:40]!r}].")
        if count < 1:
            raise SettingError(f"count must be at least 1, not {count}.")
        mentions = list(mentions)
        documents = [documents] * len(mentions) if isinstance(documents, str) else documents
        if len(documents) != len(mentions):
            raise InputError(f"{len(mentions)} mentions have {len(documents)} documents. Give one, or one for each.")
        return self._linker.link(mentions, documents, count)
