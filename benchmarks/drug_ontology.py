"""The share of DDI 2013's test mentions that each ontology links, by entity type.

python benchmarks/drug_ontology.py DATA
"""

import sys
from pathlib import Path

import ddirel

TYPES = ("drug", "brand", "group", "drug_n")


def main(data: Path) -> None:
    documents = list(ddirel.read_corpus(data / "ddi/DDICorpus-2013.zip", part="test"))
    mentions = [mention for document in documents for mention in document.mentions or ()]
    texts = [document.text for document in documents for _ in document.mentions or ()]
    ontologies = {"The drug ontology": f"drugs:{data}", "ChEBI 105": f"random:{data}/ontologies/chebi.obo.gz,dim=1"}
    print(f"{len(mentions):,} mentions of {len(documents)} documents\n")
    print("| Ontology |", " | ".join(TYPES), "|")
    for name, specification in ontologies.items():
        links = ddirel.Knowledge.open([specification]).link(mentions, texts)
        shares = []
        for entity_type in TYPES:
            linked = [bool(link) for mention, link in zip(mentions, links, strict=True) if mention.type == entity_type]
            shares.append(f"{sum(linked) / len(linked):.0%}")
        print(f"| {name} |", " | ".join(shares), "|")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
