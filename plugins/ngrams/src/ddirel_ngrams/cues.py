"""What the text says around a pair of mentions, as named features. The mentions' own names are hidden."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence

from ddirel import Candidates

MENTION = "@"
NEAR, FAR = 5, 15
"""In tokens: how far outside a pair the order of words counts, and how far from a mention any word does."""
_REACH = 500  # in tokens, so that an endless sentence does not take quadratic time
_TOKEN = re.compile(r"\w+|[^\w\s@]")
_DIGITS = re.compile(r"\d+")
_JOINS = frozenset([*",()/.", "and", "or", "e", "g", "eg", "such", "as", "including", "other"])


class Text:
    """A document as tokens, in which each mention is one."""

    def __init__(self, candidates: Candidates) -> None:
        document, self._mentions = candidates.document, candidates.mentions
        self._tokens: list[str] = []
        self._places: list[int] = []
        starts: list[int] = []
        done = 0
        for mention in (*self._mentions, None):
            start, end = mention.spans[0] if mention else (len(document.text),) * 2
            for word in _TOKEN.finditer(document.text, done, start):
                self._tokens.append(_DIGITS.sub("0", word[0].lower()))
                starts.append(word.start())
            if mention:
                self._places.append(len(self._tokens))
                self._tokens.append(MENTION)
                starts.append(start)
            done = max(done, end)
        self._sentences = [document.sentence_number(mention.start) for mention in self._mentions]
        self._bounds = [0, *(bisect_left(starts, sentence.start) for sentence in document.sentences[1:]), len(starts)]
        self._lists = self._find_lists()
        self._uses = Counter(mention.concepts or mention.name for mention in self._mentions)

    def _find_lists(self) -> list[list[int]]:
        """For each mention, the first and last token of the list that it stands in: "A, B and C"."""
        lists: list[list[int]] = []
        for number, place in enumerate(self._places):
            same_sentence = number and self._sentences[number] == self._sentences[number - 1]
            if same_sentence and _JOINS.issuperset(self._tokens[lists[-1][1] + 1 : place]):
                lists[-1][1] = place
                lists.append(lists[-1])
            else:
                lists.append([place, place])
        return lists

    def cues(self, one: int, other: int) -> set[str]:
        """Of two mentions, by their numbers."""
        a, b = sorted((one, other))
        first, second, tokens = self._mentions[a], self._mentions[b], self._tokens
        start, stop = self._bounds[self._sentences[a]], self._bounds[self._sentences[b] + 1]
        left, right = self._lists[a], self._lists[b]
        start, stop = max(start, left[0] - _REACH), min(stop, right[1] + _REACH)
        before, after = _merge_lists(tokens[start : left[0]]), _merge_lists(tokens[right[1] + 1 : stop])
        # The same words mean something else around one list, and across sentences.
        kind = "list" if left is right else "near" if self._sentences[a] == self._sentences[b] else "far"
        inside = tokens[self._places[a] + 1 : self._places[b]] if left is right else tokens[left[1] + 1 : right[0]]
        between = ["<", *_merge_lists(inside), ">"]
        facts = [
            f"types {first.type} {second.type} {one < other}",
            f"same name {first.name == second.name} {first.name in second.name or second.name in first.name}",
            f"lists {left[0] < left[1]} {right[0] < right[1]} {min(right[1] - left[0], 8) if left is right else ''}",
            f"lengths {min(len(before), 2)} {len(between).bit_length()}",
            f"others {min(between.count(MENTION), 4)}",
            f"sentences {(self._sentences[b] - self._sentences[a]).bit_length()} {self._sentences[a] == 0}",
            *(f"uses {m.type} {self._uses[m.concepts or m.name].bit_length()}" for m in (first, second)),
            *(
                f"again {m.name == self._mentions[n].name}"
                for m in (first, second)
                for n in (a + 1, b - 1)
                if a < n < b
            ),
            *(f"between {gram}" for part in (between[:FAR], between[-FAR:]) for gram in _grams(part, 3)),
            *(f"before {gram}" for gram in _grams([*before[-NEAR:], "<"], 3)),
            *(f"after {gram}" for gram in _grams([">", *after[:NEAR]], 3)),
            *(f"around {word[:6]}" for word in (*before[-FAR:], *between[:FAR], *between[-FAR:], *after[:FAR])),
        ]
        if MENTION in between:  # another mention may be the true partner of either
            facts += [f"past another {word}" for word in between[between.index(MENTION) :][:FAR]]
            facts += [f"up to another {word}" for word in between[: between.index(MENTION)][:FAR]]
        return {f"{kind} {fact}" for fact in facts}


def _merge_lists(tokens: Sequence[str]) -> list[str]:
    """With each list of mentions as one."""
    kept: list[str] = []
    in_list = 0  # while in a list: how many tokens were kept up to its first mention
    for token in tokens:
        if token == MENTION and in_list:
            del kept[in_list:]
            continue
        kept.append(token)
        if token == MENTION:
            in_list = len(kept)
        elif token not in _JOINS:
            in_list = 0
    return kept


def _grams(tokens: Sequence[str], longest: int) -> Iterator[str]:
    for size in range(1, longest + 1):
        yield from (" ".join(tokens[at : at + size]) for at in range(len(tokens) - size + 1))
