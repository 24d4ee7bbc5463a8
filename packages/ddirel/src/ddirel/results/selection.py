"""Chooses the statements that answer a question."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ddirel.knowledge.combined import Knowledge
from ddirel.results.columns import Mask, to_mask
from ddirel.results.concepts import find_ends
from ddirel.results.ends import Ends
from ddirel.results.findings import CHANGES
from ddirel.results.summary import number_pairs
from ontoembed import SettingError

ROLES = ("precipitant", "object")


@dataclass(frozen=True)
class Question:
    """What is asked. `query` describes the fields."""

    concepts: Sequence[str] = ()
    role: str | None = None
    change: str | None = None
    types: Sequence[str] = ()
    min_probability: float | None = None

    def __post_init__(self) -> None:
        if self.role not in (None, *ROLES):
            raise SettingError(f"The role must be {' or '.join(ROLES)}, not '{self.role}'.")
        if self.role and not self.concepts:
            raise SettingError("A role is that of the first concept. Name one with --concept.")
        if self.change not in (None, *CHANGES):
            raise SettingError(f"The change must be {' or '.join(CHANGES)}, not '{self.change}'.")
        if self.min_probability is not None and not 0 <= self.min_probability <= 1:
            raise SettingError(f"min_probability must be between 0 and 1, not {self.min_probability}.")

    def __str__(self) -> str:
        conditions = [
            f"{self.concepts[0]} as the {self.role}" if self.role else "",
            f"{self.change}s" if self.change else "",
            " or ".join(self.types),
            f"probability from {self.min_probability}" if self.min_probability else "",
        ]
        subject = f"Pairs of {' + '.join(self.concepts)}" if self.concepts else "Pairs and their evidence"
        return f"{subject} ({', '.join(filter(None, conditions))})" if any(conditions) else subject


def select_statements(statements: pa.Table, question: Question, knowledge: Knowledge) -> pa.Table:
    """The statements that fit. A role, a change or a type never hides the denials of a pair that remains."""
    chosen = np.ones(len(statements), bool)
    if question.min_probability is not None:
        chosen &= ~to_mask(pc.less(statements["probability"], question.min_probability))
    fits = np.ones(len(statements), bool)
    if question.change:
        fits &= to_mask(pc.equal(statements["change"], question.change))
    if question.types:
        fits &= _has_type(statements, question.types)
    if not question.concepts and chosen.all() and fits.all():
        return statements

    ends = Ends(statements)
    places = [ends.locate(find_ends(name, ends, knowledge)) for name in question.concepts]
    if places:
        chosen &= _joins_two(places) if len(places) > 1 else places[0][0] | places[0][1]
    if question.role:
        fits &= _has_role(statements, places, question.role)
    if question.role or question.change or question.types:
        is_denial = to_mask(statements["negated"])
        pair_of, _ = number_pairs(statements, ends)
        is_supported = np.isin(pair_of, pair_of[chosen & fits & ~is_denial])
        chosen &= np.where(is_denial, is_supported, fits)
    return statements.filter(chosen)


def _joins_two(places: Sequence[tuple[Mask, Mask]]) -> Mask:
    """The statements with one concept at the head and another at the tail."""
    joined = np.zeros_like(places[0][0])
    for (at_head, _), (_, at_tail) in itertools.permutations(places, 2):
        joined |= at_head & at_tail
    return joined


def _has_role(statements: pa.Table, places: Sequence[tuple[Mask, Mask]], role: str) -> Mask:
    """The statements in which the first concept has the role, and any other concept the other end."""
    (at_head, at_tail), *others = places
    if others:
        at_head = at_head & np.any([other_at_tail for _, other_at_tail in others], axis=0)
        at_tail = at_tail & np.any([other_at_head for other_at_head, _ in others], axis=0)
    head_acts, tail_acts = (to_mask(pc.equal(statements["precipitant"], side)) for side in ("head", "tail"))
    if role == "precipitant":
        return (at_head & head_acts) | (at_tail & tail_acts)
    return (at_head & tail_acts) | (at_tail & head_acts)


def _has_type(statements: pa.Table, types: Sequence[str]) -> Mask:
    present = sorted(pc.unique(statements["type"]).to_pylist())
    wanted = {name.casefold() for name in types}
    matching = [name for name in present if name.casefold() in wanted]
    if present and (unknown := wanted - {name.casefold() for name in matching}):
        raise SettingError(f"The results have no type '{min(unknown)}'. They have: {', '.join(present)}.")
    return to_mask(pc.is_in(statements["type"], pa.array(matching, pa.string())))
