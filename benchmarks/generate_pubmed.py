"""Writes files in the format of PubMed's baseline, from the abstracts of any corpus.

python benchmarks/generate_pubmed.py CORPUS FOLDER [--files 4] [--records 30000] [--with-abstract 0.7]

Each record has authors, MeSH headings and references of made-up words, since those are most of a real file.
"""

import argparse
import gzip
import hashlib
import itertools
import random
from collections.abc import Iterable
from pathlib import Path
from xml.sax.saxutils import escape

import ddirel

START = (
    '<?xml version="1.0" encoding="utf-8"?>\n'
    '<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle, 1st January 2025//EN" "pubmed_250101.dtd">\n'
    "<PubmedArticleSet>\n"
)


def record(pmid: int, title: str, abstract: str, rng: random.Random) -> str:
    def many(count: int, template: str) -> str:
        return "".join(template.format(f"{rng.getrandbits(24):x}", rng.getrandbits(24)) + "\n" for _ in range(count))

    authors = many(
        5,
        '<Author ValidYN="Y"><LastName>{0}</LastName><ForeName>A</ForeName><Initials>A</Initials><AffiliationInfo>'
        "<Affiliation>Department of {0}, University of {1}.</Affiliation></AffiliationInfo></Author>",
    )
    headings = many(10, '<MeshHeading><DescriptorName UI="D{1}" MajorTopicYN="N">{0}</DescriptorName></MeshHeading>')
    references = many(
        12,
        "<Reference><Citation>Journal of {0}. 2001;12(3):45-67</Citation><ArticleIdList>"
        '<ArticleId IdType="pubmed">{1}</ArticleId></ArticleIdList></Reference>',
    )
    abstract = abstract and f"<Abstract><AbstractText>{escape(abstract)}</AbstractText></Abstract>\n"
    return (
        f'<PubmedArticle>\n<MedlineCitation Status="MEDLINE" Owner="NLM">\n<PMID Version="1">{pmid}</PMID>\n'
        f'<Article PubModel="Print">\n<ArticleTitle>{escape(title)}</ArticleTitle>\n{abstract}'
        f"<AuthorList>\n{authors}</AuthorList>\n</Article>\n<MeshHeadingList>\n{headings}</MeshHeadingList>\n"
        f"</MedlineCitation>\n<PubmedData><ReferenceList>\n{references}</ReferenceList></PubmedData>\n</PubmedArticle>\n"
    )


def generate(
    documents: Iterable[ddirel.Document], folder: Path, files: int, records: int, with_abstract: float = 1
) -> None:
    """A document's first sentence is the title. The documents are used over again if there are too few."""
    texts = itertools.cycle((d.text[: d.sentences[0].end], d.text[d.sentences[0].end :].strip()) for d in documents)
    rng, pmids = random.Random(0), itertools.count(1)
    folder.mkdir(parents=True)
    for number in range(1, files + 1):
        path = folder / f"pubmed25n{number:04}.xml.gz"
        with gzip.open(path, "wt", 3, encoding="utf-8") as file:
            file.write(START)
            for title, abstract in itertools.islice(texts, records):
                file.write(record(next(pmids), title, abstract if rng.random() < with_abstract else "", rng))
            file.write("</PubmedArticleSet>\n")
        Path(f"{path}.md5").write_text(f"MD5({path.name})= {hashlib.md5(path.read_bytes()).hexdigest()}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=4)
    parser.add_argument("--records", type=int, default=30_000)
    parser.add_argument("--with-abstract", type=float, default=0.7, help="the share of records that have one")
    arguments = vars(parser.parse_args())
    generate(ddirel.read_corpus(arguments.pop("corpus")), **arguments)


if __name__ == "__main__":
    main()
