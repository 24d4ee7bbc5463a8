"""What is known of particular public corpora: their licences, their quirks, and where to get them."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ddirel.data.document import Document
from ontoembed import SettingError
from ontoembed.io.atomic import atomic_folder
from ontoembed.io.downloads import cache_folder, download

log = logging.getLogger(__name__)

DEMONSTRATION = "ddirel-demo"
"""The `source` of the documents of the demonstration corpus."""


@dataclass(frozen=True)
class KnownCorpus:
    title: str
    licence: str
    labels: frozenset[str]
    files: dict[str, str]
    """The address and SHA-256 hash of each file."""


DDI = KnownCorpus(
    "DDI corpus 2013 (Herrero-Zazo, Segura-Bedmar, Martínez and Declerck)",
    "CC BY-NC 4.0: not for commercial use",
    frozenset({"advise", "effect", "int", "mechanism"}),
    {
        "https://raw.githubusercontent.com/isegura/DDICorpus/819b0fa538ed/DDICorpus-2013.zip": (
            "87fc63e32ebce20d9841c372e0c594ec72d60882ab5621550ca73c3eaf80ab60"
        )
    },
)
_CDR = "https://raw.githubusercontent.com/cambridgeltl/bmip-2018/0b66ee924565/BC5-CDR/original-data/CDR_"
CDR = KnownCorpus(
    "BioCreative V CDR corpus (Li and others, NCBI)",
    "public domain",
    frozenset({"cid"}),
    {
        f"{_CDR}TrainingSet.PubTator.txt": "7afcec134e3d4871e74b0398d92850d3c9ac94c0bdc780003f2d60184c012bd8",
        f"{_CDR}DevelopmentSet.PubTator.txt": "9e18d8e700168887a7919e62f67ac2ce2357e3f409a48ee992906abdd80fe3e5",
        f"{_CDR}TestSet.PubTator.txt": "a3c48d5f35bdfce20c2371778abedc9fd24d1da092207072e5181ad53c8d0e2f",
    },
)
DOWNLOADS = {"ddi": DDI, "cdr": CDR}


def download_corpus(name: str) -> Path:
    """Fetch "ddi" or "cdr" once, check its hash and show its licence. Returns the corpus, with all its parts."""
    if name not in DOWNLOADS:
        raise SettingError(f"There is no corpus '{name}' to download. Choose from: {', '.join(DOWNLOADS)}.")
    corpus = DOWNLOADS[name]
    log.info(f"{corpus.title}. Licence: {corpus.licence}.")
    files = [download(url, sha256) for url, sha256 in corpus.files.items()]
    if len(files) == 1:
        return files[0]
    with atomic_folder(cache_folder() / name) as folder:
        for file in files:
            shutil.copy(file, folder)
    return cache_folder() / name


def recognise(documents: Sequence[Document]) -> list[KnownCorpus]:
    """The public corpora that some of the documents come from, as far as their ids and labels tell."""
    ddi = any(d.id.startswith("DDI-") or (d.source in ("DrugBank", "MedLine") and _has(d, DDI)) for d in documents)
    cdr = any(d.id.isdigit() and _has(d, CDR) for d in documents)
    return [corpus for corpus, found in ((DDI, ddi), (CDR, cdr)) if found]


def _has(document: Document, corpus: KnownCorpus) -> bool:
    return any(relation.type.casefold() in corpus.labels for relation in document.relations or ())


def without_mention_test(documents: Sequence[Document]) -> Sequence[Document]:
    """Undo the mixing of two test sets in the brat edition of DDI.

    Its test folder also holds the 112 documents of the mention task, in which interactions were not annotated. Each
    of the 191 documents of the interaction task has at least one, which tells the two apart.
    """
    answered = [document for document in documents if document.relations]
    return answered if (len(documents), len(answered)) == (303, 191) and DDI in recognise(answered) else documents
