"""The tables of ChemProt and DrugProt: abstracts, entities and relations, in three files without headers."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ddirel.data.annotations import Annotations, WrittenMention, attempt
from ddirel.data.document import Document
from ddirel.data.sentences import with_sentences
from ddirel.data.unused import Unused
from ontoembed import InputError
from ontoembed.io.input_file import InputFile

_NAME = re.compile(r"(.*)(abstracts|abstracs|entities|relations|gold_standard)(.*)")
"""DrugProt's files are published as "abstracs"."""
_ROW = re.compile(r"\s*\d+\t[^\t\n]*\t")
_SCORED = ("CPR:3", "CPR:4", "CPR:5", "CPR:6", "CPR:9")

Rows = list[tuple[str, list[str]]]
"""The place of each row, and its cells after the PMID."""


def recognises(file: InputFile) -> bool:
    return _NAME.match(file.stem) is not None and _ROW.match(file.head) is not None and "abstracts" in _tables(file)


def companions(file: InputFile) -> list[InputFile]:
    return [table for table in _tables(file).values() if table.path.name != file.path.name]


def _tables(file: InputFile) -> dict[str, InputFile]:
    """The files of one part of the corpus, by their kind."""
    if not (name := _NAME.match(file.path.name)):
        return {}
    kinds = ("abstracs", "abstracts", "entities", "relations", "gold_standard")
    # Some of ChemProt's test files end in _gs, and some do not.
    endings = dict.fromkeys([name[3], name[3].removeprefix("_gs"), "_gs" + name[3].removeprefix("_gs")])
    tables: dict[str, InputFile] = {}
    for kind in kinds:
        for ending in endings:
            if table := file.beside(name[1] + kind + ending):
                tables.setdefault(kind.replace("abstracs", "abstracts"), table)
    return tables


def read(file: InputFile, settings: object) -> Iterator[Document | InputError | Unused]:
    tables = _tables(file)
    if "abstracts" not in tables:
        raise InputError(f"{file} is not named like NAME_abstracts.tsv, and has no such file beside it. Rename it.")
    answers = tables.get("relations") or tables.get("gold_standard")
    if answers and "entities" not in tables:
        raise InputError(f"{answers} has no table of entities beside it. Copy that there.")
    entities = _by_pmid(tables["entities"]) if "entities" in tables else None
    relations = _by_pmid(answers) if answers else None
    unused = Unused()
    for pmid, place, texts in _rows(tables["abstracts"]):
        entity_rows = None if entities is None else entities.pop(pmid, [])
        relation_rows = None if relations is None else relations.pop(pmid, [])
        yield attempt(place, _document, pmid, texts, entity_rows, relation_rows, unused)
    for kind, rest in (("entities", entities), ("relations", relations)):
        unused[f"{kind} of a PMID that has no abstract"] += sum(map(len, (rest or {}).values()))
    yield unused


def _rows(file: InputFile) -> Iterator[tuple[str, str, list[str]]]:
    """The PMID, place and other cells of each row. Quotation marks are part of the text here."""
    name = str(file)
    with file.text() as stream:
        for number, line in enumerate(stream, 1):
            if line.strip():
                pmid, *cells = line.rstrip("\n").split("\t")
                yield pmid.strip(), f"{name}, line {number}", cells


def _by_pmid(file: InputFile) -> dict[str, Rows]:
    rows = defaultdict(list)
    for pmid, place, cells in _rows(file):
        rows[pmid].append((place, [cell.strip() for cell in cells if cell.strip()]))
    return rows


def _document(pmid: str, texts: list[str], entities: Rows | None, relations: Rows | None, unused: Unused) -> Document:
    annotations = Annotations(" ".join(texts), unused)  # offsets run over the title, its tab and the abstract
    annotations.add_all([_mention(place, cells) for place, cells in entities or ()])
    facts: dict[tuple[str, str, str], str] = {}  # ChemProt repeats a pair for each finer kind within its class
    for place, (label, *cells) in relations or ():
        arguments = dict(cell.split(":", 1) for cell in cells if cell.startswith(("Arg1:", "Arg2:")))
        if len(arguments) != 2:
            raise InputError(f"{place}: a relation needs Arg1: and Arg2:. Check its tabs.")
        if label.startswith("CPR:") and label not in _SCORED:
            unused[f"relations outside ChemProt's scored classes ({', '.join(_SCORED)})"] += 1
        else:
            facts[label, arguments["Arg1"], arguments["Arg2"]] = place
    for number, (fact, place) in enumerate(facts.items(), 1):
        annotations.relation(place, f"R{number}", *fact)
    document = annotations.document(pmid, has_mentions=entities is not None, has_relations=relations is not None)
    return with_sentences(document, [len(texts[0]) + 1])


def _mention(place: str, cells: list[str]) -> WrittenMention:
    if len(cells) != 5 or not (cells[2].isdecimal() and cells[3].isdecimal()):
        raise InputError(f"{place}: an entity has a PMID, an id, a type, a start, an end and a text. Check its tabs.")
    id, type, start, end, written = cells
    # -Y and -N say whether a database has the gene. DrugProt's own test files leave that out.
    type = "GENE" if type in ("GENE-Y", "GENE-N") else type
    return WrittenMention(place, id, type, [(int(start), int(end))], written)
