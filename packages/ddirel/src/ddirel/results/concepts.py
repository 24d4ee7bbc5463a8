"""Connects the ends of statements with a model's knowledge: their links, their labels and their classes."""

import logging
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from ddirel.data.document import Mention
from ddirel.knowledge.combined import Knowledge
from ddirel.results.columns import encode, replace_columns
from ddirel.results.ends import Ends, normalise
from ddirel.results.statements import SIDES
from ontoembed import NotFoundError

log = logging.getLogger(__name__)


def link_names(names: Sequence[str], knowledge: Knowledge) -> list[str | None]:
    """The concept of each name or id, by the rules that link mentions."""
    mentions = [Mention("", ((0, len(name)),), "", name, concepts=(name,)) for name in names]
    return knowledge.link(mentions, [])


def add_concepts(statements: pa.Table, knowledge: Knowledge) -> pa.Table:
    """The statements with the labels that they lack. If none is linked, as in many corpora, their names are linked."""
    if not knowledge.sources:
        return statements
    is_linked = any(len(pc.list_flatten(statements[f"{side}_concepts"])) for side in SIDES)
    for side in SIDES:
        concepts = statements[f"{side}_concepts"]
        if not is_linked:
            codes, names = encode(statements[f"{side}_text"])
            links = [[concept] if concept else [] for concept in link_names(names.to_pylist(), knowledge)]
            concepts = pa.array(links, concepts.type).take(codes)
        codes, ids = encode(pc.binary_join(concepts, "|"))
        labels = pa.array([label or None for label in knowledge.labels(ids.to_pylist())], pa.string()).take(codes)
        columns = {f"{side}_concepts": concepts, f"{side}_label": pc.coalesce(statements[f"{side}_label"], labels)}
        statements = replace_columns(statements, **columns)
    return statements


def find_ends(name: str, ends: Ends, knowledge: Knowledge) -> set[int]:
    """The ends that a user's word stands for: its concept, all below that, and what the results call so.

    Raises:
        NotFoundError: Neither the knowledge nor the results have the name.
    """
    named = ends.by_name.get(normalise(name), set())
    if not knowledge.sources:
        if not named:
            raise NotFoundError(
                f"The results do not name '{name}'. For classes and synonyms, give a --model with an ontology."
            )
        return named
    try:
        general = knowledge.lookup(name)
    except NotFoundError:
        if not named:
            raise
        return named

    concepts = list(ends.by_concept)
    matching: set[int] = set()
    labelled: set[int] = set()
    for concept, label, ancestors in zip(
        concepts, knowledge.labels(concepts), knowledge.ancestors(concepts), strict=True
    ):
        if concept == general or general in ancestors:
            matching |= ends.by_concept[concept]
        if label:
            labelled |= ends.by_concept[concept]
    [label] = knowledge.labels([general])
    if label and concepts and not labelled:
        log.warning("The model knows none of the results' concepts. For classes, give the model that made them.")
    # An end that is linked to another of the model's concepts is not meant, however it was spelt.
    matching |= (named | ends.by_name.get(normalise(label), set())) - labelled
    log.info(f"'{name}' is {label or 'the concept'} ({general}). Names in the results under it: {len(matching):,}.")
    return matching
