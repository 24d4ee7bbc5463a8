"""OBO 1.0 to 1.4, as files are really published.

The file is read in blocks of whole stanzas, and each tag of a block is parsed at once, as a column.
"""

import re
from collections.abc import Iterator
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.ontology.columns import Indices, Texts, changed_where, texts, to_numpy
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.model import IS_A, SCOPES
from ontoembed.readers.source import Source
from ontoembed.support.errors import InputError

BLOCK_CHARACTERS = 1 << 21
MAX_STANZA_CHARACTERS = 1 << 27

# While a block is split up, each escaped delimiter is hidden as a control character.
_HIDDEN = dict(zip('\\"!{}\n', "\x01\x02\x03\x04\x05\x06", strict=True))
_ESCAPES = {**_HIDDEN, "n": _HIDDEN["\n"], "t": "\t", "W": " ", "\n": ""}
_ESCAPE = re.compile(r"\\(.|\n(?![\w-]+:|\[|\n))")  # a backslash continues a line, unless a new one plainly starts
_NOT_UTF8 = re.compile("[\udc80-\udcff].*")
_OLD_SYNONYM_TAGS = {f"{scope.lower()}_synonym": scope for scope in SCOPES}
_NOT_EDGES = ("union_of", "disjoint_from", "equivalent_to")


def read(source: Source, draft: Draft, _settings: object) -> None:
    with source.text(errors="surrogateescape") as stream:
        first_line = 1
        for text in _blocks(stream, source):
            block = _Block(text, first_line, source, draft)
            block.read()
            first_line += text.count("\n")


def _blocks(stream: IO[str], source: Source) -> Iterator[str]:
    rest = ""
    while more := stream.read(BLOCK_CHARACTERS):
        rest += more
        if cut := rest.rfind("\n[Term]") + 1:
            yield rest[:cut]
            rest = rest[cut:]
        elif len(rest) > MAX_STANZA_CHARACTERS:
            raise InputError(f"{source} has a stanza of over {MAX_STANZA_CHARACTERS:,} characters. It is not OBO.")
    yield rest


class _Block:
    def __init__(self, text: str, first_line: int, source: Source, draft: Draft) -> None:
        self._first_line, self._source, self._draft = first_line, source, draft
        self._line = self._mended_to = 0
        if not text.isascii():
            text = _NOT_UTF8.sub(self._mended, text)
        text = _ESCAPE.sub(lambda escape: _ESCAPES.get(escape[1], escape[1]), text)
        self._hidden = {shown: hidden for shown, hidden in _HIDDEN.items() if hidden in text}
        self._lines = pc.ascii_trim_whitespace(pc.split_pattern(texts([text]), "\n").flatten())
        tags, self._values, self._has_tag = _cut(self._lines, ":")
        self._tags = pc.dictionary_encode(pc.ascii_rtrim_whitespace(tags))
        self._codes = to_numpy(self._tags.indices)
        opens = to_numpy(pc.starts_with(self._lines, "["))
        self._openings = np.flatnonzero(opens)
        self._stanza = np.cumsum(opens)  # 0 is the header
        kinds = pc.utf8_lower(_first_word(self._lines.take(self._openings)))
        self._kinds = np.array(["header", *kinds.to_pylist()])
        self._of_kind = {kind: (self._kinds == kind)[self._stanza] for kind in ("header", "[term]", "[typedef]")}
        self._ids = self._stanza_ids()

    def read(self) -> None:
        draft = self._draft
        self._report_stray_lines()
        for _, version in self._pairs("data-version", "header"):
            draft.sources[-1]["version"] = version
        draft.imports += [target for _, target in self._pairs("import", "header")]
        for tag in ("name", "xref", "alt_id"):
            for relation, name in self._pairs(tag, "[typedef]"):
                draft.relation_names.add(relation, name.partition(' "')[0])
        draft.skipped["individuals"] += int((self._kinds == "[instance]").sum())
        for tag in _NOT_EDGES:
            draft.skipped[f"{tag} lines"] += len(self._find(tag))

        draft.concepts.extend(self._ids.filter(self._kinds == "[term]"))
        ids, flags = self._words("is_obsolete")
        draft.obsolete.extend(ids.filter(pc.equal(pc.ascii_lower(flags), "true")))
        draft.alt_ids.extend(*self._words("alt_id"))
        draft.replacements.extend(*self._words("replaced_by"))
        draft.types.extend(*self._words("namespace"))
        draft.xrefs.extend(*self._xrefs())
        lines = self._find("name")
        draft.labels.extend(self._owners(lines), self._unquoted(lines), "")
        lines = self._find("def")
        draft.definitions.extend(self._owners(lines), self._quoted(lines)[0], "")
        for tag, scope in {"synonym": "RELATED", **_OLD_SYNONYM_TAGS}.items():
            self._read_synonyms(self._find(tag), scope)
        for tag in (IS_A, "relationship", "intersection_of"):
            self._read_edges(tag)

    def _mended(self, found: re.Match[str]) -> str:
        """Published files have stray bytes in remarks. In a name or an id, they would give a wrong result."""
        text, start = found.string, found.start()
        self._line += text.count("\n", self._mended_to, start)
        self._mended_to = start
        if re.match(r"\s*(id|name|\w*synonym|is_a|relationship)\s*:", text[text.rfind("\n", 0, start) + 1 : start]):
            raise InputError(f"{self._place(self._line)} is not UTF-8 text. Save the file as UTF-8.")
        self._draft.warn(self._place(self._line), "bytes that are not UTF-8 are replaced.")
        return found[0].encode(errors="replace").decode()

    def _read_synonyms(self, lines: Indices, default_scope: str) -> None:
        names, rest = self._quoted(lines)
        tails = pc.dictionary_encode(_cut(rest, "[")[0])  # few differ
        scopes, kinds = [], []
        for tail in tails.dictionary.to_pylist():
            words = re.split("[!{]", tail)[0].split()
            scopes.append(words.pop(0) if words and words[0] in SCOPES else default_scope)
            kinds.append(words[0] if words else "")
        columns = (texts(column).take(tails.indices) for column in (scopes, kinds))
        self._draft.synonyms.extend(self._owners(lines), names, *columns)

    def _read_edges(self, tag: str) -> None:
        lines = self._find(tag)
        contextual = to_numpy(pc.match_substring_regex(self._values.take(lines), r"^[^!]*\{.*\bgci_(relation|filler)="))
        self._draft.skipped["lines qualified by gci_relation"] += int(contextual.sum())
        lines = lines[~contextual]
        first, second, has_two = _cut(_bare(self._values.take(lines)), " ")
        related = has_two & (tag != IS_A)
        targets = pc.if_else(related, _first_word(second), first)
        whole = to_numpy(pc.not_equal(targets, "")) & (related | (tag != "relationship"))
        for line in lines[~whole]:
            self._draft.warn(self._place(line), f"{tag} has no target, and is left out.")
        relations = pc.if_else(related, first, IS_A)
        self._draft.edges.extend(*(self._shown(c.filter(whole)) for c in (self._owners(lines), relations, targets)))

    def _xrefs(self) -> tuple[Texts, Texts]:
        lines = np.concatenate([self._find(tag) for tag in ("xref", "xref_analog", "xref_unknown")])
        return self._owners(lines), self._shown(_bare(_cut(self._values.take(lines), '"')[0]))

    def _stanza_ids(self) -> Texts:
        """One per stanza; empty for the header."""
        lines = np.concatenate([self._find("id", "[term]"), self._find("id", "[typedef]")])
        ids = self._shown(_first_word(self._values.take(lines)))
        named = to_numpy(pc.not_equal(ids, ""))
        counts = np.bincount(self._stanza[lines[named]], minlength=len(self._kinds))
        for stanza in np.flatnonzero((counts != 1) & np.isin(self._kinds, ("[term]", "[typedef]"))):
            raise self._damaged(self._openings[stanza - 1], f"this stanza has {counts[stanza]} ids")
        at = np.full(len(self._kinds), len(ids))
        at[self._stanza[lines[named]]] = np.flatnonzero(named)
        return pa.concat_arrays([ids, texts([""])]).take(at)

    def _report_stray_lines(self) -> None:
        stray = ~self._has_tag & to_numpy(pc.not_equal(self._lines, "")) & ~to_numpy(pc.starts_with(self._lines, "!"))
        stray[self._openings[np.char.endswith(self._kinds[1:], "]")]] = False
        for line in np.flatnonzero(stray):
            if line == len(stray) - 1:
                raise self._damaged(line, "the last line stops short")
            self._draft.warn(self._place(line), "this line has no tag, and is left out.")

    def _find(self, tag: str, kind: str = "[term]") -> Indices:
        """The lines with this tag in stanzas of this kind."""
        code = self._tags.dictionary.index(tag).as_py()
        return np.flatnonzero((self._codes == code) & self._of_kind[kind])

    def _owners(self, lines: Indices) -> Texts:
        return self._ids.take(self._stanza[lines])

    def _words(self, tag: str) -> tuple[Texts, Texts]:
        lines = self._find(tag)
        words = self._shown(_first_word(self._values.take(lines)))
        given = pc.not_equal(words, "")
        return self._owners(lines).filter(given), words.filter(given)

    def _pairs(self, tag: str, kind: str) -> Iterator[tuple[str, str]]:
        if len(lines := self._find(tag, kind)):
            yield from zip(self._owners(lines).to_pylist(), self._unquoted(lines).to_pylist(), strict=True)

    def _unquoted(self, lines: Indices) -> Texts:
        """Free text, less its comment and its qualifiers. Other braces are text, as in chemical names."""
        values = self._values.take(lines)
        for mark, pattern, kept in (
            ("!", r'^((?:"[^"]*"|[^!])*).*', r"\1"),
            ("=", r'\s\{\s*[\w:/#.-]+\s*=(?:"[^"]*"|[^}])*\}\s*$', ""),
        ):
            if pc.any(pc.match_substring(values, mark)).as_py():
                values = pc.replace_substring_regex(values, pattern, kept, max_replacements=1)
        return self._shown(pc.ascii_trim_whitespace(values))

    def _quoted(self, lines: Indices) -> tuple[Texts, Texts]:
        """The text in quotes, and what follows it."""
        before, after, opened = _cut(self._values.take(lines), '"')
        inside, rest, closed = _cut(after, '"')
        for line in lines[opened & ~closed]:
            if line == len(self._lines) - 1:
                raise self._damaged(line, "the last line stops inside quotes")
            self._draft.warn(self._place(line), "a quote is not closed; the text is read to the end of the line.")
        if not opened.all():
            inside = pc.if_else(opened, inside, _bare(before))
        return self._shown(pc.ascii_trim_whitespace(inside)), rest

    def _shown(self, values: Texts) -> Texts:
        for shown, hidden in self._hidden.items():
            values = pc.replace_substring(values, hidden, shown)
        return values

    def _place(self, line: int) -> str:
        return f"{self._source.path.name}, line {self._first_line + line}"

    def _damaged(self, line: int, cause: str) -> InputError:
        return InputError(f"{self._place(line)}: {cause}. The file is truncated or damaged; mend or download it again.")


def _cut(values: Texts, separator: str) -> tuple[Texts, Texts, Indices]:
    """Before and after the first separator, and whether there is one."""
    parts = pc.split_pattern(values, separator, max_splits=1)
    starts = to_numpy(parts.offsets)
    found = np.diff(starts) == 2
    after = parts.values.take(pa.array(starts[1:] - 1, mask=~found)).fill_null("")
    return parts.values.take(starts[:-1]), after, found


def _bare(values: Texts) -> Texts:
    """Ids, less their comment and qualifiers."""
    values = _cut(_cut(values, "!")[0], "{")[0]
    tabbed = pc.match_substring(values, "\t")
    return pc.ascii_trim_whitespace(changed_where(values, tabbed, lambda some: pc.replace_substring(some, "\t", " ")))


def _first_word(values: Texts) -> Texts:
    return _cut(_bare(values), " ")[0]
