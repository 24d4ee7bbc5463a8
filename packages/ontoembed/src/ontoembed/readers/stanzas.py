"""The syntax of OBO: a block of whole stanzas, in which each tag is parsed at once, as a column."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.core.errors import InputError
from ontoembed.ontology.columns import Indices, Mask, Texts, changed_where, texts, to_numpy
from ontoembed.ontology.draft import Draft

HEADER, TERM, TYPEDEF, INSTANCE = "header", "[term]", "[typedef]", "[instance]"
# While a block is split up, each escaped delimiter is hidden as a control character.
_HIDDEN = dict(zip('\\"!{}\n', "\x01\x02\x03\x04\x05\x06", strict=True))
_ESCAPES = {**_HIDDEN, "n": _HIDDEN["\n"], "t": "\t", "W": " ", "\n": ""}
_ESCAPE = re.compile(r"\\(.|\n(?![\w-]+:|\[|\n))")  # a backslash continues a line, unless a new one plainly starts
_NOT_UTF8 = re.compile("[\udc80-\udcff].*")
_FEW_STANZAS = 20


class Stanzas:
    """Lines are given by their numbers in the block. Warnings go to the draft."""

    def __init__(self, text: str, first_line: int, file_name: str, draft: Draft) -> None:
        self._first_line, self._file_name, self._draft = first_line, file_name, draft
        self._line = self._mended_to = 0
        text = _ESCAPE.sub(lambda escape: _ESCAPES.get(escape[1], escape[1]), self._make_valid(text))
        self._hidden = {delimiter: hidden for delimiter, hidden in _HIDDEN.items() if hidden in text}
        lines = pc.ascii_trim_whitespace(pc.split_pattern(texts([text]), "\n").flatten())
        tags, self.values, has_tag = cut(lines, ":")
        tags = pc.dictionary_encode(pc.ascii_rtrim_whitespace(tags))
        self._tags = {tag: code for code, tag in enumerate(tags.dictionary.to_pylist())}
        self._codes = to_numpy(tags.indices)
        opens = to_numpy(pc.starts_with(lines, "["))
        self._openings = np.flatnonzero(opens)
        self._stanza = np.cumsum(opens)  # 0 is the header
        self.kinds = np.array([HEADER, *pc.utf8_lower(first_word(lines.take(self._openings))).to_pylist()])
        self._of_kind = {kind: (self.kinds == kind)[self._stanza] for kind in (HEADER, TERM, TYPEDEF)}
        self.unread = has_tag & self._of_kind[TERM]
        """The lines of terms that `find` has not yet given."""
        self.ids = self._stanza_ids()
        """One per stanza; empty for the header."""
        self._report_stray_lines(lines, has_tag)

    def find(self, *tags: str, kind: str = TERM) -> Indices:
        """The lines with these tags in stanzas of this kind."""
        by_tag = [np.flatnonzero((self._codes == self._tags.get(tag, -1)) & self._of_kind[kind]) for tag in tags]
        lines = np.concatenate(by_tag)
        self.unread[lines] = False
        return lines

    def owners(self, lines: Indices) -> Texts:
        """The id of each line's stanza."""
        return self.ids.take(self._stanza[lines])

    def words(self, tag: str) -> tuple[Texts, Texts]:
        """The owner and the first word of each line with this tag."""
        if not len(lines := self.find(tag)):
            return texts([]), texts([])
        words = self.unescape(first_word(self.values.take(lines)))
        given = pc.not_equal(words, "")
        return self.owners(lines).filter(given), words.filter(given)

    def unquoted(self, lines: Indices) -> Texts:
        """Free text, less its comment and its qualifiers. Other braces are text, as in chemical names."""
        values = self.values.take(lines)
        for mark, pattern, kept in (
            ("!", r'^((?:(?:^|[\s(])"[^"]*"|[^!])*).*', r"\1"),
            ("=", r'\s\{\s*[\w:/#.-]+\s*=(?:"[^"]*"|[^}])*\}\s*$', ""),
        ):
            if pc.any(pc.match_substring(values, mark)).as_py():
                values = pc.replace_substring_regex(values, pattern, kept, max_replacements=1)
        return self.unescape(pc.ascii_trim_whitespace(values))

    def quoted(self, lines: Indices) -> tuple[Texts, Texts]:
        """The text in quotes, still to be unescaped, and what follows it."""
        (before, inside, rest), quotes = _split(self.values.take(lines), '"', 2)
        for line in lines[quotes == 1]:
            self.warn(line, "a quote is not closed", "the text is read to the end of the line")
        if not quotes.all():
            inside = pc.if_else(quotes > 0, inside, bare(pc.replace_substring_regex(before, r"\s\[.*\]$", "")))
        return pc.ascii_trim_whitespace(inside), rest

    def unescape(self, values: Texts) -> Texts:
        """With the escaped delimiters put back."""
        content = values.buffers()[2].to_pybytes() if self._hidden and len(values) else b""
        for delimiter, hidden in self._hidden.items():
            if hidden.encode() in content:
                values = pc.replace_substring(values, hidden, delimiter)
        return values

    def warn(self, line: int, fault: str, outcome: str = "it is left out") -> None:
        """A fault is a warning; in a last line without a line break, it shows that the file is cut."""
        if line == len(self._codes) - 1:  # no line break follows
            raise self._damage_error(line, fault)
        self._draft.warn(self._place(line), f"{fault}; {outcome}.")

    def _make_valid(self, text: str) -> str:
        try:
            text.encode()  # far quicker than the search
        except UnicodeEncodeError:
            return _NOT_UTF8.sub(self._replace_stray_bytes, text)
        return text

    def _replace_stray_bytes(self, stray: re.Match[str]) -> str:
        """Published files have stray bytes in remarks. In a name or an id, they would give a wrong result."""
        text, start = stray.string, stray.start()
        self._line += text.count("\n", self._mended_to, start)
        self._mended_to = start
        if re.match(r"\s*(id|name|\w*synonym|is_a|relationship)\s*:", text[text.rfind("\n", 0, start) + 1 : start]):
            raise InputError(f"{self._place(self._line)} is not UTF-8 text. Save the file as UTF-8, or use --encoding.")
        self._draft.warn(self._place(self._line), "bytes that are not UTF-8 are replaced.")
        return stray[0].encode(errors="replace").decode()

    def _stanza_ids(self) -> Texts:
        lines = np.concatenate([self.find("id"), self.find("id", kind=TYPEDEF)])
        ids = self.unescape(first_word(self.values.take(lines)))
        named = to_numpy(pc.not_equal(ids, ""))
        counts = np.bincount(self._stanza[lines[named]], minlength=len(self.kinds))
        for stanza in np.flatnonzero((counts != 1) & np.isin(self.kinds, (TERM, TYPEDEF))):
            raise self._damage_error(self._openings[stanza - 1], f"this stanza has {counts[stanza]} ids")
        at = np.full(len(self.kinds), len(ids))
        at[self._stanza[lines[named]]] = np.flatnonzero(named)
        return pa.concat_arrays([ids, texts([""])]).take(at)

    def _report_stray_lines(self, lines: Texts, has_tag: Mask) -> None:
        stray = ~has_tag & to_numpy(pc.not_equal(lines, "")) & ~to_numpy(pc.starts_with(lines, "!"))
        stray[self._openings[np.char.endswith(self.kinds[1:], "]")]] = False
        for line in np.flatnonzero(stray).tolist():
            self.warn(line, "this line has no tag")
        if has_tag[-1] and self.kinds[-1] == TERM and len(self.kinds) > _FEW_STANZAS:
            tagged = np.flatnonzero(has_tag)
            closing = tagged[np.flatnonzero(np.diff(self._stanza[tagged]))]
            if self._codes[-1] not in self._codes[closing] and self._codes[-1] in self._codes[:-1]:
                raise self._damage_error(
                    len(lines) - 1, "the last term stops, without a line break, where no other does"
                )

    def _place(self, line: int) -> str:
        return f"{self._file_name}, line {self._first_line + line}"

    def _damage_error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self._place(line)}: {cause}. The file is truncated or damaged; mend or download it again.")


def cut(values: Texts, separator: str) -> tuple[Texts, Texts, Mask]:
    """Before and after the first separator, and whether there is one."""
    (before, after), separators = _split(values, separator, 1)
    return before, after, separators > 0


def bare(values: Texts) -> Texts:
    """Ids, less their comment and qualifiers."""
    for mark in "!{":
        values = pc.list_element(pc.split_pattern(values, mark, max_splits=1), 0)
    tabbed = pc.match_substring(values, "\t")
    return pc.ascii_trim_whitespace(changed_where(values, tabbed, lambda some: pc.replace_substring(some, "\t", " ")))


def first_word(values: Texts) -> Texts:
    """Of each value, less its comment and qualifiers."""
    return pc.list_element(pc.split_pattern(bare(values), " ", max_splits=1), 0)


def _split(values: Texts, separator: str, times: int) -> tuple[list[Texts], Indices]:
    """`times + 1` columns, empty where separators run out; and how many each value has."""
    parts = pc.split_pattern(values, separator, max_splits=times)
    starts = to_numpy(parts.offsets)
    separators = np.diff(starts) - 1
    pieces = parts.values if (separators == times).all() else pa.concat_arrays([parts.values, texts([""])])
    return [
        pieces.take(np.where(separators >= at, starts[:-1] + at, len(pieces) - 1)) for at in range(times + 1)
    ], separators
