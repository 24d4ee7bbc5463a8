"""What annotation properties mean: names, definitions, old ids, and the hierarchy of SKOS."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from ontoembed.ontology.columns import Texts, changed_where, texts
from ontoembed.ontology.descriptions import STRUCTURE_KINDS
from ontoembed.ontology.draft import Draft, Rows
from ontoembed.ontology.ids import as_typed
from ontoembed.ontology.model import IS_A, SCOPES
from ontoembed.readers.owl.vocabulary import LINK, OBO, OBO_IN_OWL, OWL, RDFS, SKOS, SKOS_XL

Add = Callable[[str, str, str], None]
"""Takes a subject, a value, and the value's language or `LINK`."""

_DC, _NCIT = "http://purl.org/dc/terms/", "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#"
_EFO = "http://www.ebi.ac.uk/efo/"
_PROPERTIES = {
    "preferred": [f"{SKOS}prefLabel", f"{SKOS_XL}prefLabel"],
    "label": [f"{RDFS}label"],
    "form": [f"{SKOS_XL}literalForm"],
    "EXACT": [f"{OBO_IN_OWL}hasExactSynonym", f"{SKOS}altLabel", f"{SKOS_XL}altLabel", f"{_NCIT}P90"],
    "NARROW": [f"{OBO_IN_OWL}hasNarrowSynonym"],
    "BROAD": [f"{OBO_IN_OWL}hasBroadSynonym"],
    "RELATED": [
        *(f"{OBO_IN_OWL}hasRelatedSynonym", f"{OBO_IN_OWL}hasSynonym", f"{OBO}IAO_0000118"),
        *(f"{SKOS}hiddenLabel", f"{SKOS_XL}hiddenLabel", f"{_EFO}alternative_term"),
    ],
    "definition": [
        *(f"{OBO}IAO_0000115", f"{SKOS}definition", f"{OBO_IN_OWL}hasDefinition"),
        *(f"{_NCIT}P97", f"{_EFO}definition"),
    ],
    "comment": [f"{RDFS}comment", f"{SKOS}scopeNote", f"{_DC}description"],
    "deprecated": [f"{OWL}deprecated"],
    "replaced": [f"{OBO}IAO_0100001", f"{OBO_IN_OWL}replacedBy", f"{_DC}isReplacedBy"],
    "alt_id": [f"{OBO_IN_OWL}hasAlternativeId"],
    "xref": [f"{OBO_IN_OWL}hasDbXref", f"{SKOS}exactMatch", f"{SKOS}closeMatch", f"{SKOS}notation"],
    "type": [f"{OBO_IN_OWL}hasOBONamespace"],
    "shorthand": [f"{OBO_IN_OWL}shorthand"],
    "class_level": [f"{OBO_IN_OWL}is_class_level"],
    "broader": [f"{SKOS}broader"],
    "narrower": [f"{SKOS}narrower"],
    "any_broader": [f"{SKOS}broaderTransitive"],
    "any_narrower": [f"{SKOS}narrowerTransitive"],
    "import": [f"{OWL}imports"],
    "licence": [f"{_DC}license", "http://creativecommons.org/ns#license", "http://purl.org/dc/elements/1.1/license"],
    "version": [f"{OWL}versionInfo", f"{OWL}versionIRI"],
}
_MEANINGS = {iri: meaning for meaning, iris in _PROPERTIES.items() for iri in iris}
_MEANINGS_OF_NAMES = {"synonym": "EXACT", "alternateName": "EXACT", "abbreviation": "RELATED", "acronym": "RELATED"}
"""In any namespace: FIBO, schema.org and many others each have their own."""


class Annotations:
    """Collects annotations in any order. `finish` writes them to the draft."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._rows = {meaning: Rows("id", "text", "language") for meaning in _PROPERTIES}
        self._links: defaultdict[str, Rows] = defaultdict(lambda: Rows("id", "text"))
        self._ignored = 0
        self.adder: Callable[[str], Add] = cache(self._new_adder)
        """The function that takes the annotations with a given property."""
        self.synonym_kinds = Rows("id", "text", "kind")

    def _new_adder(self, iri: str) -> Add:
        if meaning := _MEANINGS.get(iri) or _MEANINGS_OF_NAMES.get(_last_part(iri)):
            return self._rows[meaning].add

        def add(subject: str, value: str, language: str) -> None:
            if language == LINK and not subject.startswith("_:"):
                self._links[iri].add(subject, value)
            else:
                self._ignored += 1

        return add

    def finish(self, ontology: str, relations: set[str]) -> None:
        """`relations` are the properties that gave edges."""
        draft, stated = self._draft, {meaning: _trim(rows.take()) for meaning, rows in self._rows.items()}
        forms = pa.concat_tables([stated["form"], stated["label"]])
        for meaning in ("preferred", "definition", *SCOPES):
            stated[meaning] = _follow_to_text(stated[meaning], forms)
        # An OBO term's name is its rdfs:label, as in its OBO file, whatever a subset prefers.
        of_obo = pc.starts_with(stated["label"]["id"], OBO)
        for labels in (stated["label"].filter(of_obo), stated["preferred"], stated["label"].filter(pc.invert(of_obo))):
            draft.labels.extend(*labels.columns)
        # Where a file has definitions, its comments are remarks for editors.
        draft.definitions.extend(*stated["definition" if len(stated["definition"]) else "comment"].columns)
        kinds = self.synonym_kinds.take()
        kinds = kinds.filter(pc.match_substring_regex(kinds["kind"], STRUCTURE_KINDS))
        for scope in SCOPES:
            synonyms = stated[scope].join(kinds, ["id", "text"], use_threads=False) if len(kinds) else stated[scope]
            kind = synonyms["kind"].fill_null("") if len(kinds) else ""
            draft.synonyms.extend(synonyms["id"], synonyms["text"], scope, kind)
        draft.obsolete.extend(_ids_flagged_true(stated["deprecated"]))
        draft.alt_ids.extend(stated["alt_id"]["id"], _ids(stated["alt_id"]))
        draft.replacements.extend(stated["replaced"]["id"], _ids(stated["replaced"]))
        draft.xrefs.extend(*stated["xref"].filter(pc.invert(pc.starts_with(stated["xref"]["text"], "_:"))).columns[:2])
        draft.types.extend(*stated["type"].columns[:2])
        draft.imports += stated["import"]["text"].to_pylist()
        for fact in ("version", "licence"):
            for text in stated[fact].filter(pc.equal(stated[fact]["id"], ontology))["text"].to_pylist():
                if text and not text.startswith("_:"):
                    draft.sources[-1].setdefault(fact, text)

        class_level = set(_ids_flagged_true(stated["class_level"]).to_pylist())
        self._state_links(stated, class_level)
        for meaning in ("shorthand", "preferred", "label"):
            # Imports name the relations that other files use, so any declared property counts.
            named = stated[meaning].filter(pc.is_in(stated[meaning]["id"], texts([*relations, *class_level])))
            draft.relation_names.extend(named["id"], named["text"])
        unused_comments = len(stated["comment"]) if len(stated["definition"]) else 0
        draft.skipped["other annotations"] += self._ignored + unused_comments

    def _state_links(self, stated: dict[str, pa.Table], class_level: set[str]) -> None:
        draft = self._draft
        # The transitive properties repeat the direct ones, where a file has both.
        way = "" if len(stated["broader"]) or len(stated["narrower"]) else "any_"
        up, down = stated[f"{way}broader"], stated[f"{way}narrower"]
        for described in (up["id"], down["id"]):  # SKOS makes the subject of these properties a concept
            draft.concepts.extend(described)
        draft.edges.extend(up["id"], IS_A, up["text"])
        draft.edges.extend(down["text"], IS_A, down["id"])
        if not way:
            draft.skipped["transitive SKOS links"] += len(stated["any_broader"]) + len(stated["any_narrower"])
        for iri, rows in self._links.items():
            links = rows.take()
            if iri in class_level:  # how OWL spells some of OBO's relationship lines
                draft.edges.extend(links["id"], iri, links["text"])
            else:
                draft.skipped[f"links by {_last_part(iri) or iri}"] += len(links)


def _last_part(iri: str) -> str:
    return re.split("[#/]", iri)[-1]


def _trim(table: pa.Table) -> pa.Table:
    return table.set_column(1, "text", pc.utf8_trim_whitespace(table["text"]))


def _ids_flagged_true(table: pa.Table) -> Texts:
    return texts(table["id"].filter(pc.is_in(pc.ascii_lower(table["text"]), texts(["true", "1"]))))


def _ids(table: pa.Table) -> Texts:
    """Ids that are given as text may be spelt `GO_0008150`."""
    ids = texts(table["text"])
    return changed_where(ids, pc.invert(pc.match_substring(ids, ":")), as_typed)


def _follow_to_text(table: pa.Table, forms: pa.Table) -> pa.Table:
    """SKOS-XL and early OBO exports point to a node that holds the text."""
    indirect = pc.equal(table["language"], LINK)
    if not pc.any(indirect).as_py():
        return table
    pointing = table.filter(indirect)
    resolved = forms.take(pc.index_in(pointing["text"], texts(forms["id"]))).set_column(0, "id", pointing["id"])
    return pa.concat_tables([table.filter(pc.invert(indirect)), resolved.drop_null()])
