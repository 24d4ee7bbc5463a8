"""MeSH records to statements. The hierarchy is in the tree numbers: `C04.588` lies under `C04`."""

from collections.abc import Iterator
from typing import Any

from ontoembed import Draft, InputError, InputFile
from ontoembed_mesh import COLUMNS, is_xml, mesh_files

CATEGORIES = {
    "A": "Anatomy",
    "B": "Organisms",
    "C": "Diseases",
    "D": "Chemicals and Drugs",
    "E": "Analytical, Diagnostic and Therapeutic Techniques, and Equipment",
    "F": "Psychiatry and Psychology",
    "G": "Phenomena and Processes",
    "H": "Disciplines and Occupations",
    "I": "Anthropology, Education, Sociology, and Social Phenomena",
    "J": "Technology, Industry, and Agriculture",
    "K": "Humanities",
    "L": "Information Science",
    "M": "Named Groups",
    "N": "Health Care",
    "V": "Publication Characteristics",
    "Z": "Geographicals",
}
_RECORDS = ("DescriptorRecord", "SupplementalRecord")
_LINKS = {
    "is_a": "HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI",
    "pharmacological_action": "PharmacologicalActionList/PharmacologicalAction/DescriptorReferredTo/DescriptorUI",
    "see_also": "SeeRelatedList/SeeRelatedDescriptor/DescriptorReferredTo/DescriptorUI",
}
_SCOPES = {"NRW": "NARROW", "BRD": "BROAD"}


def read(source: InputFile, draft: Draft, _settings: object) -> None:
    """Read all MeSH files of a source, and then link their tree numbers."""
    places: list[tuple[str, str]] = []
    for file in mesh_files(source):
        places += _read_xml(file, draft) if is_xml(file) else _read_table(file, draft)
    concept_at = {number: concept for concept, number in places}
    for concept, number in places:
        draft.xrefs.add(concept, number)
        draft.types.add(concept, CATEGORIES.get(number[0], ""))
        parent = above = number.rpartition(".")[0]
        while above and above not in concept_at:
            above = above.rpartition(".")[0]
        if above != parent:
            draft.warn(source.name, f"no descriptor has the tree number {parent}, which is above {concept}.")
        if above:
            draft.edges.add(concept, "is_a", concept_at[above])


def _curie(code: str) -> str:
    return f"MESH:{code.strip().lstrip('*').rpartition(':')[2]}"  # a star marks the main heading


def _declare(draft: Draft, code: str, name: str) -> str:
    concept = _curie(code)
    draft.concepts.add(concept)
    draft.alt_ids.add(concept, concept.removeprefix("MESH:"))  # corpora give the bare code
    draft.labels.add(concept, name, "")
    return concept


def _read_table(file: InputFile, draft: Draft) -> Iterator[tuple[str, str]]:
    for line, (code, _, name, number) in file.rows(*COLUMNS, optional=("mesh_name", "mesh_tree_number")):
        if not code:
            draft.warn(f"{file.name}, line {line}", "this row has no id, and is left out.")
            continue
        concept = _declare(draft, code, name)
        if number:
            yield concept, number


def _read_xml(file: InputFile, draft: Draft) -> Iterator[tuple[str, str]]:
    for count, record in enumerate(file.elements(*_RECORDS), 1):
        if not (code := record.findtext("DescriptorUI") or record.findtext("SupplementalRecordUI")):
            raise InputError(f"{file}: record {count} has no id. The file is damaged; download it again.")
        name = record.findtext("DescriptorName/String") or record.findtext("SupplementalRecordName/String", "")
        concept = _declare(draft, code, name.strip())
        _read_terms(record, concept, name, draft)
        for relation, path in _LINKS.items():
            for target in record.iterfind(path):
                draft.edges.add(concept, relation, _curie(target.text or ""))
        yield from ((concept, number.text.strip()) for number in record.iter("TreeNumber") if number.text)


def _read_terms(record: Any, concept: str, name: str, draft: Draft) -> None:
    """A record groups several meanings: the preferred one, and others that are narrower, broader or related."""
    scopes = {
        link.findtext("Concept2UI"): _SCOPES.get(link.get("RelationName", ""), "RELATED")
        for link in record.iter("ConceptRelation")
    }
    draft.definitions.add(concept, record.findtext("Note", "").strip(), "")
    for meaning in record.iter("Concept"):
        preferred = meaning.get("PreferredConceptYN") == "Y"
        if preferred:
            draft.definitions.add(concept, meaning.findtext("ScopeNote", "").strip(), "")
        scope = "EXACT" if preferred else scopes.get(meaning.findtext("ConceptUI"), "RELATED")
        for term in meaning.iter("Term"):
            if (text := term.findtext("String", "")) != name:
                draft.synonyms.add(concept, text.strip(), scope, "")
        for number in meaning.iter("RegistryNumber"):
            if number.text and number.text != "0":
                draft.xrefs.add(concept, number.text)
