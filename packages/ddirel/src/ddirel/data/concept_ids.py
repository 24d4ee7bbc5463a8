"""The concept ids of a mention in one field, as PubTator and BioC have them."""

import re
from collections.abc import Collection, Sequence

_NONE = ("", "-", "-1", "None")
_SEPARATOR = re.compile("[|,;]")
_VARIANT = re.compile(r"(?:tmVar:)?[a-z]?\|")
"""How the id of a sequence variant starts. Its bars part no ids: `p|SUB|R|88|W`."""
_GENE_IDS = re.compile(r"\d+(?:;\d+)+")
_UNDIRECTED = frozenset(
    {"association", "positive_correlation", "negative_correlation", "bind", "cotreatment", "comparison"}
    | {"drug_interaction", "conversion", "associate", "positive_correlate", "negative_correlate", "interact"}
    | {"cotreat", "compare", "drug_interact"}
)


def split_ids(field: str | None, whole: Collection[str] = ()) -> tuple[str, ...]:
    """The ids in `D1|D2`, `D1,D2` or `11;12`. `-1` and `-` stand for none.

    Args:
        field: The ids as they are written.
        whole: Ids that are never split, such as those that the document's relations name.
    """
    field = (field or "").strip()
    if not _SEPARATOR.search(field):
        return () if field in _NONE else (field,)
    ids: list[str] = []
    for part in [field] if field in whole else map(str.strip, field.split(",")):
        if part in whole or _VARIANT.match(part):
            ids.append(part)
        else:
            ids += map(str.strip, part.split(";" if _GENE_IDS.fullmatch(part) else "|"))
    return tuple(id for id in ids if id not in _NONE)


def join_ids(ids: Sequence[str]) -> str:
    """The field that `split_ids` reads as these ids."""
    if len(ids) == 1:
        return ids[0]
    needs_commas = any("|" in id or len(id) == 1 for id in ids)
    return ("," if needs_commas else "|").join(ids)


def is_undirected(label: str) -> bool:
    """Whether PubTator defines the label as having no direction, so that the order of its two ids says nothing."""
    return label.lower() in _UNDIRECTED
