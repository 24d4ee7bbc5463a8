"""Gathers statements into pairs, and weighs what the documents say about each."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ddirel.results.columns import (
    Mask,
    count_distinct,
    encode,
    group_starts,
    list_distinct,
    number_combinations,
    to_mask,
)
from ddirel.results.ends import Ends
from ddirel.results.findings import (
    BY_TAIL,
    FINDINGS,
    GOES_BEYOND,
    MIRRORED,
    VERBS,
    Probabilities,
    choose_leading,
    choose_verb,
    describe,
    number_findings,
)
from ontoembed.core.arrays import Ints


def number_documents(statements: pa.Table) -> Ints:
    """The same number for statements of one document. Two that share an id differ in their address or their text."""
    ids, _ = encode(statements["document"])
    origins, _ = encode(pc.coalesce(statements["url"], statements["fingerprint"]))
    return number_combinations(ids, origins)


def number_pairs(statements: pa.Table, ends: Ends) -> tuple[Ints, Mask]:
    """The same number for statements about one pair, and whether each names the pair's two ends in reverse.

    Only symmetric statements are merged with their reverse.
    """
    symmetric = to_mask(statements["symmetric"])
    by_tail = to_mask(pc.equal(statements["precipitant"], "tail"))
    is_reversed = symmetric & np.where(ends.heads == ends.tails, by_tail, ends.heads > ends.tails)
    first, second = np.where(is_reversed, [ends.tails, ends.heads], [ends.heads, ends.tails])
    return number_combinations(first, second, symmetric), is_reversed


class Summary:
    """Statements gathered into pairs. The pairs are numbered from the best attested.

    A pair's finding is the one that most of its documents state, and its best statement is the most probable one with
    that finding. Its head and tail are those of that statement, except that a symmetric pair has its precipitant first.

    Args:
        statements: A table in the shape of `statements.SCHEMA`.
        by_type: Make a separate pair for each type of relation.
    """

    def __init__(self, statements: pa.Table, by_type: bool = False) -> None:
        self.statements = statements
        self.ends = Ends(statements)
        self.document_of = number_documents(statements)
        self.is_denial = to_mask(statements["negated"])
        # An annotation has no probability, and counts as certain.
        self._probability_of = np.asarray(pc.fill_null(statements["probability"], 1.0))

        pair_of, is_reversed = number_pairs(statements, self.ends)
        if by_type:
            pair_of = number_combinations(pair_of, encode(statements["type"])[0])
        self.count = int(pair_of.max(initial=-1)) + 1
        self.pair_of = self._rank_pairs(pair_of)[pair_of]
        """The pair of each statement."""
        self.supporting = self._count_documents(self.pair_of, ~self.is_denial)
        self.denying = self._count_documents(self.pair_of, self.is_denial)
        self.starts = group_starts(self.pair_of, self.count)

        stated = number_findings(statements)
        self.order = self._order_statements(np.where(is_reversed, MIRRORED[stated], stated))
        """The statements of pair n are `order[starts[n]:starts[n + 1]]`: the best first, and the denials last."""
        self.best = self.order[self.starts[:-1]]
        self.is_symmetric = to_mask(statements["symmetric"])[self.best]

        best_is_reversed = self.is_symmetric & (stated[self.best] >= BY_TAIL.start)
        self.is_reversed = is_reversed ^ (is_reversed[self.best] ^ best_is_reversed)[self.pair_of]
        """Whether a statement's head is its pair's tail."""
        self.finding_of = np.where(self.is_reversed, MIRRORED[stated], stated)
        """What each statement says, in terms of its pair's head and tail."""
        best_ends = np.array([self.ends.heads[self.best], self.ends.tails[self.best]])
        self.heads, self.tails = np.where(best_is_reversed, best_ends[::-1], best_ends)

    def _count_documents(self, group_of: Ints, counted: Mask, groups_per_pair: int = 1) -> Ints:
        return count_distinct(group_of[counted], self.document_of[counted], self.count * groups_per_pair)

    def _highest_probability(self, group_of: Ints, groups_per_pair: int = 1) -> Probabilities:
        highest = np.zeros(self.count * groups_per_pair)
        np.maximum.at(highest, group_of[~self.is_denial], self._probability_of[~self.is_denial])
        return highest

    def _rank_pairs(self, pair_of: Ints) -> Ints:
        """The place of each pair: by supporting documents, then by probability, then by denying documents."""
        supporting = self._count_documents(pair_of, ~self.is_denial)
        denying = self._count_documents(pair_of, self.is_denial)
        return np.argsort(np.lexsort((-denying, -self._highest_probability(pair_of), -supporting)))

    def _order_statements(self, finding_of: Ints) -> Ints:
        """By pair; then support before denials, the leading finding before others, and the most probable first."""
        cell_of = self.pair_of * len(FINDINGS) + finding_of
        documents = self._count_documents(cell_of, ~self.is_denial, len(FINDINGS))
        probabilities = self._highest_probability(cell_of, len(FINDINGS))
        leading = choose_leading(documents.reshape(-1, len(FINDINGS)), probabilities.reshape(-1, len(FINDINGS)))
        differs = (finding_of != leading[self.pair_of]) & ~self.is_denial
        return np.lexsort((-self._probability_of, differs, self.is_denial, self.pair_of))

    @cached_property
    def findings(self) -> Ints:
        """For each pair, the place of its finding in `FINDINGS`."""
        return self.finding_of[self.best]

    @cached_property
    def finding_documents(self) -> Ints:
        """(pairs, findings): the documents that support each pair with each finding."""
        counts = self._count_documents(self.pair_of * len(FINDINGS) + self.finding_of, ~self.is_denial, len(FINDINGS))
        return counts.reshape(-1, len(FINDINGS))

    @cached_property
    def probabilities(self) -> pa.Array:
        """Of each pair's most probable support. Null for a pair that is only denied, or only annotated."""
        is_predicted = to_mask(self.statements["probability"].is_valid()) & ~self.is_denial
        has_prediction = np.bincount(self.pair_of[is_predicted], minlength=self.count) > 0
        return pa.array(self._highest_probability(self.pair_of), mask=~has_prediction)

    @cached_property
    def types(self) -> pa.Array:
        """The types of each pair's supporting statements, or else of its denials; the commonest first."""
        counted = ~self.is_denial | (self.supporting == 0)[self.pair_of]
        return list_distinct(self.pair_of[counted], self.statements["type"].filter(counted), self.count)

    @cached_property
    def verbs(self) -> pa.Array:
        """For each pair, its finding as the words between the two names."""
        type_of, types = encode(self.statements["type"].take(self.best))
        is_denied = self.supporting == 0
        kinds = number_combinations(self.findings, is_denied, self.is_symmetric, type_of)
        _, examples = np.unique(kinds, return_index=True)
        verbs = [
            choose_verb(FINDINGS[self.findings[n]], is_denied[n], self.is_symmetric[n], types[type_of[n]].as_py())
            for n in examples
        ]
        return pa.array(verbs, pa.string()).take(kinds)

    @cached_property
    def other_findings(self) -> dict[int, str]:
        """For the pairs that have any, the findings that the leading one does not cover, with their documents."""
        documents = self.finding_documents * GOES_BEYOND[self.findings]
        names, heads, tails = self.ends.names.to_pylist(), self.heads.tolist(), self.tails.tolist()
        texts: dict[int, list[str]] = {}
        pairs, findings = np.nonzero(documents)
        for pair, number, count in zip(
            pairs.tolist(), findings.tolist(), documents[pairs, findings].tolist(), strict=True
        ):
            finding = FINDINGS[number]
            words = describe(finding, VERBS[finding.change], names[heads[pair]], names[tails[pair]])
            texts.setdefault(pair, []).append(f"{words} ({count})")
        return {pair: "; ".join(parts) for pair, parts in texts.items()}

    @cached_property
    def first_denials(self) -> Ints:
        """For each pair, the place in `order` at which its denials begin."""
        return self.starts[1:] - np.bincount(self.pair_of[self.is_denial], minlength=self.count)
