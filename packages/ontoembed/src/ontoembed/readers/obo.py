"""OBO 1.0 to 1.4, as files are really published. Blocks of stanzas are read side by side, each to its own draft."""

import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import groupby
from typing import IO

import numpy as np
import pyarrow.compute as pc

from ontoembed.core.errors import InputError
from ontoembed.io.input_file import InputFile
from ontoembed.ontology.columns import Indices, texts, to_numpy
from ontoembed.ontology.descriptions import STRUCTURE_KINDS, STRUCTURES
from ontoembed.ontology.draft import Draft
from ontoembed.ontology.ids import compact
from ontoembed.ontology.model import IS_A, SCOPES
from ontoembed.readers.stanzas import HEADER, INSTANCE, TERM, TYPEDEF, Stanzas, bare, cut, first_word
from ontoembed.readers.truncation import CutCheck

BLOCK_CHARACTERS = 1 << 20
MAX_STANZA_CHARACTERS = 1 << 26
_THREADS = 2
_LICENCE = re.compile(r'\S*[:/]license\s+(?:"([^"]+)"|(\S+))')
_SYNONYM_TAGS = {"synonym": "RELATED", **{f"{scope.lower()}_synonym": scope for scope in SCOPES}}
_NOT_EDGES = {
    "lines qualified by gci_relation": r"\bgci_(relation|filler) *=",
    "lines qualified as universal, optional or absent": r'\b(all_only="?true|(minC|c)ardinality="?0\b)|'
    r"\{ *maxCardinality=[^,]*\}",
}


def read(source: InputFile, draft: Draft, _settings: object) -> None:
    """Read an OBO file."""
    cut_check = CutCheck(source, draft)
    header: dict[str, list[str]] = {}
    running: deque[Future[Draft]] = deque()
    with source.text(errors="surrogateescape") as stream, ThreadPoolExecutor(_THREADS) as pool:
        first_line = 1
        for text in _blocks(stream, source):
            if first_line == 1:
                header = _header(text, source.name, draft)
            running.append(pool.submit(_read_block, text, first_line, source.name, header))
            first_line += text.count("\n")
            if len(running) > _THREADS:
                draft.absorb(running.popleft().result())
        while running:
            draft.absorb(running.popleft().result())
    if not text.rstrip(" \t").endswith("\n"):
        last_line = text.rpartition("\n")[2].strip()
        is_closed = "!" in last_line or last_line.endswith(("]", "}", '"', ": true", ": false"))
        cut_check.check_open_end("".join(last_line.split()[-1:]), is_closed)


def _blocks(stream: IO[str], source: InputFile) -> Iterator[str]:
    rest = ""
    while more := stream.read(BLOCK_CHARACTERS):
        rest += more
        if len(more) == BLOCK_CHARACTERS and (end := rest.rfind("\n[T", -len(more)) + 1):
            yield rest[:end]
            rest = rest[end:]
        elif len(rest) > MAX_STANZA_CHARACTERS:
            raise InputError(f"{source} has a stanza over the limit of {MAX_STANZA_CHARACTERS:,} characters. Mend it.")
    yield rest


def _header(text: str, file_name: str, draft: Draft) -> dict[str, list[str]]:
    block = Stanzas(re.split(r"(?m)^\s?\[", text + "\n", maxsplit=1)[0], 1, file_name, Draft())
    tags = ("data-version", "ontology", "import", "idspace", "default-namespace", "property_value")
    header = {tag: block.unquoted(block.find(tag, kind=HEADER)).to_pylist() for tag in tags}
    for version in header["data-version"]:
        draft.sources[-1]["version"] = version
    for name in header["ontology"]:
        draft.sources[-1]["iri"] = name if ":" in name else f"http://purl.obolibrary.org/obo/{name}.owl"
    for value in header["property_value"]:
        if licence := _LICENCE.match(value):
            draft.sources[-1].setdefault("licence", licence[1] or licence[2])
    draft.imports += header["import"]
    return header


def _read_block(text: str, first_line: int, file_name: str, header: dict[str, list[str]]) -> Draft:
    draft = Draft()
    block = Stanzas(text, first_line, file_name, draft)
    terms = block.ids.filter(block.kinds == TERM)
    draft.concepts.extend(terms)
    ids, flags = block.words("is_obsolete")
    draft.obsolete.extend(ids.filter(pc.equal(pc.ascii_lower(flags), "true")))
    draft.alt_ids.extend(*block.words("alt_id"))
    draft.replacements.extend(*block.words("replaced_by"))
    with_namespace, namespaces = block.words("namespace")
    draft.types.extend(with_namespace, namespaces)
    for namespace in header["default-namespace"][:1]:
        draft.types.extend(terms.filter(pc.invert(pc.is_in(terms, with_namespace))), namespace)
    lines = block.find("xref", "xref_analog", "xref_unknown")
    draft.xrefs.extend(block.owners(lines), block.unescape(bare(cut(block.values.take(lines), '"')[0])))
    ones, others = block.words("equivalent_to")
    draft.equate(ones, others)
    lines = block.find("name")
    draft.labels.extend(block.owners(lines), block.unquoted(lines), "")
    lines = block.find("def")
    draft.definitions.extend(block.owners(lines), block.unescape(block.quoted(lines)[0]), "")
    for tag, scope in _SYNONYM_TAGS.items():
        if len(lines := block.find(tag)):
            _read_synonyms(block, lines, scope, draft)
    for tag in (IS_A, "relationship", "intersection_of"):
        if len(lines := block.find(tag)):
            _read_edges(block, lines, tag, draft)
    if TYPEDEF in block.kinds:
        _read_typedefs(block, draft)
    _read_idspaces(block, header["idspace"], draft)
    for tag in ("union_of", "disjoint_from"):
        draft.skipped[f"{tag} lines"] += len(block.find(tag))
    draft.skipped["individuals"] += int((block.kinds == INSTANCE).sum())
    draft.skipped["stanzas of unknown kinds"] += int((~np.isin(block.kinds, (HEADER, TERM, TYPEDEF, INSTANCE))).sum())
    draft.skipped["other annotations"] += int(block.unread.sum())
    return draft


def _read_synonyms(block: Stanzas, lines: Indices, default_scope: str, draft: Draft) -> None:
    names, rest = block.quoted(lines)
    tails = pc.dictionary_encode(cut(rest, "[")[0])  # the scope and type, of which few are distinct
    scopes, is_name = [], []
    for tail in tails.dictionary.to_pylist():
        words = re.split("[!{]", tail)[0].split()
        scopes.append(words.pop(0).upper() if words and words[0].upper() in SCOPES else default_scope)
        is_name.append(not (words and re.search(STRUCTURE_KINDS, words[0])))
    kept = np.array(is_name)[to_numpy(tails.indices)]  # structures are most of ChEBI's synonyms, so drop them early
    draft.skipped[STRUCTURES] += int((~kept).sum())
    scope = texts(scopes).take(tails.indices.filter(kept))
    draft.synonyms.extend(block.owners(lines[kept]), block.unescape(names.filter(kept)), scope, "")


def _read_edges(block: Stanzas, lines: Indices, tag: str, draft: Draft) -> None:
    if pc.any(pc.match_substring(block.values.take(lines), "=")).as_py():
        for reason, qualifier in _NOT_EDGES.items():
            is_qualified = to_numpy(
                pc.match_substring_regex(block.values.take(lines), rf"^[^!{{]*(\{{.*)?({qualifier})")
            )
            draft.skipped[reason] += int(is_qualified.sum())
            lines = lines[~is_qualified]
    first, second, has_two = cut(bare(block.values.take(lines)), " ")
    related = has_two & (tag != IS_A)
    targets = pc.if_else(related, first_word(second), first)
    whole = to_numpy(pc.not_equal(targets, "")) & (related | (tag != "relationship"))
    for line in lines[~whole]:
        block.warn(line, f"{tag} has no target")
    columns = [
        block.unescape(c.filter(whole)) for c in (block.owners(lines), pc.if_else(related, first, IS_A), targets)
    ]
    draft.edges.extend(*columns)
    if tag == "intersection_of":
        for term, parts in groupby(zip(*(column.to_pylist() for column in columns), strict=True), lambda row: row[0]):
            conjuncts = [end if by == IS_A else ["ObjectSomeValuesFrom", by, end] for _, by, end in parts]
            if len(conjuncts) > 1:
                draft.logic.append(["EquivalentClasses", term, ["ObjectIntersectionOf", *conjuncts]])


def _read_typedefs(block: Stanzas, draft: Draft) -> None:
    for tag in ("id", "name", "xref", "alt_id", "is_a", "inverse_of", "is_transitive"):
        lines = block.find(tag, kind=TYPEDEF)
        for relation, value in zip(block.owners(lines).to_pylist(), block.unquoted(lines).to_pylist(), strict=True):
            if tag in ("name", "xref", "alt_id"):
                draft.relation_names.add(relation, value.partition(' "')[0])
            elif tag == "id":
                draft.logic.append(["Declaration", ["ObjectProperty", relation]])
            elif tag != "is_transitive":
                kind = "SubObjectPropertyOf" if tag == "is_a" else "InverseObjectProperties"
                draft.logic.append([kind, relation, value])
            elif value == "true":
                draft.logic.append(["TransitiveObjectProperty", relation])


def _read_idspaces(block: Stanzas, idspaces: list[str], draft: Draft) -> None:
    """An id stays a CURIE, but is found by the IRI that the header gives it, and meets that IRI in other files."""
    for prefix, base, *_ in (words for words in map(str.split, idspaces) if len(words) > 1):
        if compact(texts([f"{base}1"]))[0].as_py() != f"{prefix}:1":
            has_prefix = to_numpy(pc.starts_with(block.ids, f"{prefix}:"))
            iris = pc.utf8_replace_slice(block.ids, 0, len(prefix) + 1, base)
            terms, typedefs = has_prefix & (block.kinds == TERM), has_prefix & (block.kinds == TYPEDEF)
            term_ids, term_iris = block.ids.filter(terms), iris.filter(terms)
            draft.mappings.extend(term_ids, term_ids, term_iris, term_iris, "join")
            draft.relation_names.extend(block.ids.filter(typedefs), iris.filter(typedefs))
