"""Questions to the results of `predict`, and those results as a DataFrame."""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import pyarrow as pa
import pyarrow.compute as pc

from ddirel.corpus.reading import Corpus
from ddirel.data.document import Document
from ddirel.knowledge.combined import Knowledge
from ddirel.pipeline.extractor import Extractor
from ddirel.pipeline.loading import load_knowledge
from ddirel.results.answer import Answer
from ddirel.results.concepts import add_concepts
from ddirel.results.known import mark_known, read_known_pairs
from ddirel.results.reading import read_results
from ddirel.results.selection import Question, select_statements
from ddirel.results.statements import SCHEMA, to_spreadsheet
from ddirel.results.summary import Summary
from ontoembed import InputError
from ontoembed.io.atomic import StrPath
from ontoembed.io.input_file import InputFile

if TYPE_CHECKING:
    import pandas

log = logging.getLogger(__name__)


def query(
    results: Corpus | Document,
    model: StrPath | Extractor | None = None,
    concepts: str | Sequence[str] = (),
    *,
    role: Literal["precipitant", "object"] | None = None,
    change: Literal["increase", "decrease"] | None = None,
    types: str | Sequence[str] = (),
    min_probability: float | None = None,
    known: StrPath | None = None,
    known_columns: tuple[str, str] | None = None,
    encoding: str | None = None,
) -> Answer:
    """Gather all evidence for a drug, a pair or classes.

    Args:
        results: What `predict` wrote (files, or folders of shards) or returned (documents), or an annotated corpus.
        model: The model that made the results. Its ontology gives synonyms and classes.
        concepts: Names or ids, each with all that lies below it. One must be at either end of a pair. Of two or more,
            one must be at each end.
        role: That of the first concept: the precipitant acts on the object.
        change: What happens to the object's level or effect.
        types: Types of relation.
        min_probability: Leave out statements that are less probable.
        known: A table of pairs, by name or id. Each pair of the answer then says whether it is listed.
        known_columns: The two columns of `known` that hold the pairs, if it has more than two.
        encoding: That of `known`, if it is not UTF-8.

    Returns:
        The pairs, each with the documents that support it and those that deny it.
    """
    question = Question(_as_list(concepts), role, change, _as_list(types), min_probability)
    listed = None if known is None else read_known_pairs(InputFile(Path(known), encoding=encoding), known_columns)
    knowledge = _open_knowledge(model)
    sources = _list_sources(results)
    summary = Summary(select_statements(_read_statements(sources, knowledge), question, knowledge))
    is_known = None if listed is None else mark_known(summary, listed, knowledge)
    inputs = [Path(path).absolute() for path in (*sources, known, model) if isinstance(path, str | os.PathLike)]
    return Answer(summary, knowledge, is_known, str(question), inputs)


def to_frame(results: Corpus | Document) -> "pandas.DataFrame":
    """Relations as a pandas DataFrame.

    Args:
        results: What `predict` returned (documents) or wrote (files, or folders of shards), or an annotated corpus.

    Returns:
        A row for each relation, with the columns of the CSV file.
    """
    return to_spreadsheet(_read_statements(_list_sources(results), Knowledge())).to_pandas()


def _as_list(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _open_knowledge(model: StrPath | Extractor | None) -> Knowledge:
    if isinstance(model, Extractor):
        return model.context.knowledge
    return Knowledge() if model is None else load_knowledge(model)


def _list_sources(results: Corpus | Document) -> list[StrPath | Document]:
    if isinstance(results, str | os.PathLike | Document):
        return [results]
    if hasattr(results, "columns"):
        raise InputError("A DataFrame or table cannot be asked. Give the documents or the file that it came from.")
    return [source for source in results if not isinstance(source, Document) or source.relations]


def _read_statements(sources: Sequence[StrPath | Document], knowledge: Knowledge) -> pa.Table:
    tables = [add_concepts(statements, knowledge) for statements in read_results(sources)]
    _warn_of_shared_ids(tables)
    return pa.concat_tables([SCHEMA.empty_table(), *tables])


def _warn_of_shared_ids(tables: Sequence[pa.Table]) -> None:
    """Where records have no fingerprint, nothing tells two documents with one id apart."""
    files_with_id: Counter[str] = Counter()
    for table in tables if len(tables) > 1 else []:
        files_with_id.update(pc.unique(table["document"].filter(table["fingerprint"].is_null())).to_pylist())
    if shared := [id for id, count in files_with_id.items() if count > 1]:
        log.warning(f"{len(shared):,} document ids, such as '{shared[0]}', are in several files. Each counts once.")
