"""The page of pairs. It carries its data as JSON, and its scripts draw only the rows that are shown."""

import hashlib
import json
import logging
from typing import Any, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ddirel.knowledge.combined import Knowledge
from ddirel.results.columns import Mask, encode, group_starts, list_distinct, number_combinations
from ddirel.results.ends import Ends
from ddirel.results.findings import FINDINGS, choose_verb
from ddirel.results.pages import render
from ddirel.results.pair_table import list_spellings
from ddirel.results.statements import SIDES
from ddirel.results.summary import Summary
from ontoembed.core.arrays import Ints

log = logging.getLogger(__name__)

MOST_PAIRS = 200_000
MOST_STATEMENTS = 150_000
"""Beyond this, pairs with many statements give up their weakest."""
_FEWEST_OF_A_PAIR, _MOST_OF_A_PAIR = 3, 200


def write_page(
    summary: Summary, stream: TextIO, knowledge: Knowledge, known: Mask | None = None, question: str = ""
) -> None:
    """Write the page.

    Args:
        summary: The pairs.
        stream: Takes the HTML.
        knowledge: Gives the classes by which the page can filter.
        known: For each pair, whether the reader's list has it.
        question: How the pairs were chosen, in words.
    """
    notice = ""
    if summary.count > MOST_PAIRS:
        notice = (
            f"The page shows the {MOST_PAIRS:,} best attested of {summary.count:,} pairs. "
            "Choose fewer with `ddirel query`, or write a table, which has them all."
        )
        log.warning(notice)
    shown = _choose_statements(summary)
    ends, classes = _tabulate_ends(summary.ends, knowledge)
    tables = {
        "ends": ends,
        "classes": classes,
        "pairs": _tabulate_pairs(summary, shown, known).slice(0, MOST_PAIRS),
        "statements": _tabulate_statements(summary, shown),
    }
    findings = [
        finding._asdict()
        | {"verb": choose_verb(finding, False, True, ""), "denial": choose_verb(finding, True, True, "")}
        for finding in FINDINGS
    ]
    data = {name: _pack(table) for name, table in tables.items()} | {"findings": findings}
    # Without "<", no text can close the script element that holds it.
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
    stream.write(
        render(
            "pairs.html",
            data=text,
            page_id=hashlib.sha256(text.encode()).hexdigest()[:16],
            question=question,
            notice=notice,
            pair_count=summary.count,
            document_count=int(summary.document_of.max(initial=-1)) + 1,
            has_roles=bool(summary.finding_of.any()),
            has_denials=bool(summary.is_denial.any()),
            has_classes=len(classes) > 0,
            has_known=known is not None,
        )
    )


def _choose_statements(summary: Summary) -> Ints:
    """The statements to show, pair by pair. Support and denials are limited apart, so that neither hides the other."""
    rows = summary.order[: summary.starts[min(summary.count, MOST_PAIRS)]]
    sentences, _ = encode(summary.statements["sentence"])
    content = number_combinations(
        summary.pair_of, summary.document_of, sentences, summary.is_denial, summary.finding_of
    )
    _, first = np.unique(content[rows], return_index=True)
    rows = rows[np.sort(first)]

    groups = 2 * summary.pair_of[rows] + summary.is_denial[rows]
    places = np.arange(len(rows)) - group_starts(groups, 2 * summary.count)[groups]
    affordable = np.searchsorted(np.cumsum(np.bincount(places)), MOST_STATEMENTS, side="right")
    return rows[places < np.clip(affordable, _FEWEST_OF_A_PAIR, _MOST_OF_A_PAIR)]


def _tabulate_ends(ends: Ends, knowledge: Knowledge) -> tuple[pa.Table, pa.Table]:
    """The ends, and the named classes that lie above any of them."""
    concepts = list(ends.by_concept)
    ancestors = dict(zip(concepts, knowledge.ancestors(concepts), strict=True))
    general = sorted({ancestor for above in ancestors.values() for ancestor in above})
    named = [(label, concept) for label, concept in zip(knowledge.labels(general), general, strict=True) if label]
    named.sort(key=lambda item: item[0].casefold())
    class_number = {concept: number for number, (_, concept) in enumerate(named)}

    def number_classes(concepts: list[str]) -> list[int]:
        return sorted({class_number[concept] for concept in concepts if concept in class_number})

    linked = ends.concepts.to_pylist()
    above = [[ancestor for concept in ids for ancestor in (concept, *ancestors[concept])] for ids in linked]
    columns = {
        "name": ends.names,
        "concepts": ends.concepts,
        "spellings": ends.spellings,
        "classes": pa.array(map(number_classes, above), pa.list_(pa.int64())),
        "standsFor": pa.array(map(number_classes, linked), pa.list_(pa.int64())),
    }
    # A drug lies above its metabolites. The search follows that, but the filter lists only what is a class.
    is_listed = [not types or "class" in types for types in knowledge.types(list(class_number))]
    classes = {
        "name": pa.array([label for label, _ in named], pa.string()),
        "isListed": pa.array(is_listed, pa.bool_()),
    }
    return pa.table(columns), pa.table(classes)


def _tabulate_pairs(summary: Summary, shown: Ints, known: Mask | None) -> pa.Table:
    starts = group_starts(summary.pair_of[shown], summary.count)
    head_spellings, tail_spellings = list_spellings(summary)
    columns = {
        "head": summary.heads,
        "tail": summary.tails,
        "headSpellings": head_spellings,
        "tailSpellings": tail_spellings,
        "verb": summary.verbs,
        "finding": summary.findings,
        "findingDocuments": pa.FixedSizeListArray.from_arrays(summary.finding_documents.ravel(), len(FINDINGS)),
        "otherFindings": pa.array(map(summary.other_findings.get, range(summary.count)), pa.string()),
        "types": summary.types,
        "documents": summary.supporting,
        "denials": summary.denying,
        "probability": summary.probabilities,
        "documentIds": list_distinct(summary.pair_of, summary.statements["document"], summary.count),
        "known": np.zeros(summary.count, bool) if known is None else known,
        "statementCount": np.diff(summary.starts),
        "firstStatement": starts[:-1],
        "shownStatements": np.diff(starts),
    }
    return pa.table(columns)


def _tabulate_statements(summary: Summary, shown: Ints) -> pa.Table:
    """The statements, with the head and tail of their pair. Offsets count from the start of the sentence."""
    statements, is_reversed = summary.statements.take(shown), summary.is_reversed[shown]
    columns = {
        name: statements[name]
        for name in ("document", "url", "section", "sentence", "type", "probability", "negated", "size")
    }
    columns |= {
        "finding": summary.finding_of[shown],
        "isReversed": is_reversed,
        "betweenConcepts": statements["between_concepts"],
    }
    for side, opposite in zip(SIDES, SIDES[::-1], strict=True):
        fields = {
            field: pc.if_else(is_reversed, statements[f"{opposite}_{field}"], statements[f"{side}_{field}"])
            for field in ("text", "type", "implied", "example_of", "start", "end", "spans")
        }
        is_discontinuous = pc.greater(pc.list_value_length(fields["spans"]), 1)
        columns |= {
            f"{side}Text": fields["text"],
            f"{side}Type": fields["type"],
            f"{side}Implied": fields["implied"],
            f"{side}ExampleOf": fields["example_of"],
            f"{side}Start": pc.subtract(fields["start"], statements["sentence_start"]),
            f"{side}Length": pc.subtract(fields["end"], fields["start"]),
            f"{side}Spans": pc.if_else(is_discontinuous, fields["spans"], None),
        }
    return pa.table(columns)


def _pack(table: pa.Table) -> dict[str, Any]:
    return {"length": len(table), "columns": {name: _pack_column(table[name]) for name in table.column_names}}


def _pack_column(column: pa.ChunkedArray) -> dict[str, Any]:
    """The `cells`. Where they are texts or lists of texts, each text stands once in `texts` and the cells number it."""
    if column.type in (pa.string(), pa.large_string()):
        codes, texts = encode(column)
        return {"cells": codes.tolist(), "texts": texts.to_pylist()}
    if column.type == pa.list_(pa.string()):
        codes, texts = encode(pc.list_flatten(column))
        starts = np.concatenate([[0], np.cumsum(pc.list_value_length(column), dtype=np.int64)])
        return {"cells": pa.ListArray.from_arrays(starts, codes).to_pylist(), "texts": texts.to_pylist()}
    return {"cells": (column.cast(pa.int8()) if column.type == pa.bool_() else column).to_pylist()}
