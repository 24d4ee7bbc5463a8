"""Reads how large a change is: "3-fold", "by 90%", "doubled"."""

import re

from ddirel.data.document import Document, Mention, Relation

_NUMBER = r"(?:\d+(?:\.\d+)?|two|three|four|five|six|seven|eight|nine|ten)"
_RANGE = rf"{_NUMBER}(?:\s?%?-?\s?(?:to|-|–)\s?{_NUMBER})?"
_SIZE = re.compile(
    rf"(?<![\w.])(?:{_RANGE}[- ]?(?:fold|times(?! (?:a|per|daily|weekly)\b))|{_RANGE}\s?(?:%|percent\b)"
    r"|doubled|doubles|tripled|triples|halved|halves)",
    re.IGNORECASE,
)
# A share of something else: "95% CI", "20% of patients", "0.9% saline"; or the level that is reached: "to 40%".
_OTHER_SHARE = re.compile(
    r"\s?(?:CIs?\b|confidence|of (?:the |all )?(?:patients|subjects|cases|rats|mice|volunteers|participants|control)"
    r"|saline|solution|cream|gel|dextrose)",
    re.IGNORECASE,
)
_LEVEL_REACHED = re.compile(r"(?:(?<!up )\bto|\bfrom|\bversus|\bvs\.?|±|\+/-) ?$")
_BETWEEN_ITEMS = re.compile(r"(?:\W|and|or|by)*")
_ASIDE = re.compile(r"[(\[][^()\[\]]*(?:\bCI\b|interval|range)[^()\[\]]*[)\]]", re.IGNORECASE)


def read_size(document: Document, relation: Relation) -> str | None:
    """The size of a relation's change as the sentence words it, or None if it gives none or leaves open which.

    The document has all its relations, as those of one sentence share out its sizes.
    """
    if not (relation.change and relation.anchors):
        return None
    start, end = document.passage(*relation.anchors)
    sizes = _sizes(document.text, start, end)
    partner, rivals = _rivals(document, relation, start, end)
    if not sizes or len(rivals) == 1:
        return sizes[0][0] if sizes else None
    if "respectively" in document.text[start:end]:
        listed = [size for size in sizes if size.start() >= rivals[-1].end]
        return listed[rivals.index(partner)][0] if len(listed) == len(rivals) else None
    if all(size.start() >= rivals[-1].end or size.end() <= rivals[0].start for size in sizes):
        is_list = len(sizes) > 1 and _BETWEEN_ITEMS.fullmatch(document.text, sizes[0].end(), sizes[1].start())
        return None if is_list else sizes[0][0]  # otherwise the later sizes are of other measures
    # Sizes and partners alternate. Either each size follows its partner, or each comes before it.
    place = rivals.index(partner)
    if sizes[0].start() >= rivals[0].end:
        stretch = range(partner.end, rivals[place + 1].start if place + 1 < len(rivals) else end)
    else:
        stretch = range(rivals[place - 1].end if place else start, partner.start)
    return next((size[0] for size in sizes if size.start() in stretch), None)


def _sizes(text: str, start: int, end: int) -> list[re.Match[str]]:
    asides = [range(*aside.span()) for aside in _ASIDE.finditer(text, start, end)]
    return [
        size
        for size in _SIZE.finditer(text, start, end)
        if not _OTHER_SHARE.match(text, size.end())
        and not _LEVEL_REACHED.search(text, max(size.start() - 12, start), size.start())
        and not any(size.start() in aside for aside in asides)
    ]


def _rivals(document: Document, relation: Relation, start: int, end: int) -> tuple[Mention, list[Mention]]:
    """The end by which the relation differs from the sentence's others, and all such ends in the order of the text."""
    assert relation.anchors
    pairs = [r.anchors for r in document.affirmed if r.anchors and start <= r.anchors[0].start < end]
    first, second = sorted(relation.anchors, key=lambda mention: mention.start)
    for shared, partner in ((first, second), (second, first)):
        rivals = {mention for pair in pairs if shared in pair for mention in pair if mention != shared}
        if len(rivals) > 1:
            return partner, sorted(rivals, key=lambda mention: mention.start)
    # Otherwise each relation has a clause of its own, which its later end stands for.
    later_ends = {max(pair, key=lambda mention: mention.start) for pair in pairs}
    return second, sorted(later_ends | {second}, key=lambda mention: mention.start)
