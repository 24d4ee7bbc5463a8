"""The table with a row for each pair."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ddirel.results.columns import Mask, list_distinct
from ddirel.results.findings import BY_TAIL, FINDINGS
from ddirel.results.summary import Summary


def tabulate_pairs(summary: Summary, known: Mask | None = None) -> pa.Table:
    """A row for each pair. It has the column `known` if `known` is given."""
    statements, ends = summary.statements, summary.ends
    support = pa.array(summary.best, mask=summary.supporting == 0)
    last = len(summary.order) - 1
    denial = pa.array(summary.order[np.minimum(summary.first_denials, last)], mask=summary.denying == 0)
    head_spellings, tail_spellings = list_spellings(summary)
    columns = {
        "head": pc.list_element(head_spellings, 0),
        "head_concepts": ends.concepts.take(summary.heads),
        "tail": pc.list_element(tail_spellings, 0),
        "tail_concepts": ends.concepts.take(summary.tails),
        "type": pc.binary_join(summary.types, "|"),
        "documents": summary.supporting,
        "probability": summary.probabilities,
        "best_document": statements["document"].take(support),
        "best_sentence": statements["sentence"].take(support),
        "head_label": ends.labels.take(summary.heads),
        "tail_label": ends.labels.take(summary.tails),
        "finding": _describe_pairs(summary),
        "precipitant": pa.array([finding.precipitant for finding in FINDINGS]).take(summary.findings),
        "change": pa.array([finding.change for finding in FINDINGS]).take(summary.findings),
        "size": statements["size"].take(support),
        "other_findings": pa.array(map(summary.other_findings.get, range(summary.count)), pa.string()),
        "denials": summary.denying,
        "denial_document": statements["document"].take(denial),
        "denial_sentence": statements["sentence"].take(denial),
        "best_url": statements["url"].take(support),
        "symmetric": summary.is_symmetric,
        "head_spellings": head_spellings,
        "tail_spellings": tail_spellings,
    }
    return pa.table(columns if known is None else columns | {"known": known})


def list_spellings(summary: Summary) -> tuple[pa.Array, pa.Array]:
    """What each pair's statements call its head, and its tail; the commonest first."""
    heads, tails = summary.statements["head_text"], summary.statements["tail_text"]
    head_texts = pc.if_else(summary.is_reversed, tails, heads)
    tail_texts = pc.if_else(summary.is_reversed, heads, tails)
    return (
        list_distinct(summary.pair_of, head_texts, summary.count),
        list_distinct(summary.pair_of, tail_texts, summary.count),
    )


def _describe_pairs(summary: Summary) -> pa.Array:
    by_tail = summary.findings >= BY_TAIL.start
    acting, affected = np.where(by_tail, [summary.tails, summary.heads], [summary.heads, summary.tails])
    names = summary.ends.names
    return pc.binary_join_element_wise(names.take(acting), summary.verbs, names.take(affected), " ")
