"""Write a made-up ontology in RDF/XML with the size and shape of chebi.owl, which is mostly notes on axioms.

    python benchmarks/generate_owl.py chebi-like.owl [--classes 200000]

200,000 classes give about 800 MB.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
STRING = 'rdf:datatype="http://www.w3.org/2001/XMLSchema#string"'
RELATIONS = {"RO_0000087": "has role", "BFO_0000051": "has part", "RO_0018038": "has functional parent"}
CHEMISTRY = ("charge", "formula", "inchi", "inchikey", "mass", "monoisotopicmass", "smiles")
PIECES = (
    "methyl",
    "hydroxy",
    "(2S)-",
    "amino",
    "phenyl",
    "oxo",
    "-3-",
    "chloro",
    "oic acid",
    "N-acetyl",
    "cyclo",
    "β-",
)
HEADER = f"""<?xml version="1.0"?>
<rdf:RDF xmlns="{OBO}chebi.owl#" xml:base="{OBO}chebi.owl" xmlns:obo="{OBO}" xmlns:chebi="{OBO}chebi/"
     xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
     xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:oboInOwl="{OBO_IN_OWL}">
    <owl:Ontology rdf:about="{OBO}chebi.owl"/>
"""


def class_lines(number: int, draw: random.Random) -> Iterator[str]:
    def name(pieces: int = 5) -> str:
        return "".join(draw.choices(PIECES, k=pieces))

    def earlier() -> str:
        return f'rdf:resource="{OBO}CHEBI_{int(number * draw.random() ** 4)}"'

    iri = f"{OBO}CHEBI_{number}"
    noted = [("hasRelatedSynonym", name()) for _ in range(draw.randrange(6))]
    noted += [("hasDbXref", f"PMID:{draw.randrange(10**8)}") for _ in range(draw.randrange(5))]
    yield f'\n\n    <!-- {iri} -->\n\n    <owl:Class rdf:about="{iri}">'
    for _ in range(draw.choice((1, 1, 2)) if number else 0):
        yield f"        <rdfs:subClassOf {earlier()}/>"
    for relation in draw.sample(list(RELATIONS), draw.choice((0, 0, 0, 2)) if number else 0):
        yield "        <rdfs:subClassOf>\n            <owl:Restriction>"
        yield f'                <owl:onProperty rdf:resource="{OBO}{relation}"/>'
        yield f"                <owl:someValuesFrom {earlier()}/>"
        yield "            </owl:Restriction>\n        </rdfs:subClassOf>"
    if draw.random() < 0.3:
        yield f"        <obo:IAO_0000115 {STRING}>A compound that is {name(20)}.</obo:IAO_0000115>"
    for key in CHEMISTRY:
        yield f"        <chebi:{key} {STRING}>{name(12 if key in ('inchi', 'smiles') else 1)}</chebi:{key}>"
    for key, text in [*noted, ("hasOBONamespace", "chebi_ontology"), ("id", f"CHEBI:{number}")]:
        yield f"        <oboInOwl:{key} {STRING}>{text}</oboInOwl:{key}>"
    yield f"        <rdfs:label {STRING}>{name()}</rdfs:label>\n    </owl:Class>"
    for key, text in noted:
        yield f'    <owl:Axiom>\n        <owl:annotatedSource rdf:resource="{iri}"/>'
        yield f'        <owl:annotatedProperty rdf:resource="{OBO_IN_OWL}{key}"/>'
        yield f"        <owl:annotatedTarget {STRING}>{text}</owl:annotatedTarget>"
        yield f"        <oboInOwl:hasDbXref {STRING}>ChEBI</oboInOwl:hasDbXref>\n    </owl:Axiom>"


def generate(output: Path, classes: int) -> None:
    draw = random.Random(0)
    with output.open("w", encoding="utf-8") as file:
        file.write(HEADER)
        for key in CHEMISTRY:
            file.write(f'    <owl:AnnotationProperty rdf:about="{OBO}chebi/{key}"/>\n')
        for relation, label in RELATIONS.items():
            file.write(f'    <owl:ObjectProperty rdf:about="{OBO}{relation}">\n')
            file.write(f"        <rdfs:label>{label}</rdfs:label>\n    </owl:ObjectProperty>\n")
        for number in range(classes):
            file.write("\n".join(class_lines(number, draw)) + "\n")
        file.write("</rdf:RDF>\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("--classes", type=int, default=200_000)
    generate(**vars(parser.parse_args()))
