"""What is known of particular public corpora: their licences, their quirks, and where to get them."""

import hashlib
import logging
import shutil
import tomllib
import zlib
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from ddirel.corpus.inputs import Input
from ddirel.data.document import Document
from ontoembed import SettingError
from ontoembed.io.atomic import atomic_folder
from ontoembed.io.cache import cache_path
from ontoembed.io.downloads import download

log = logging.getLogger(__name__)

DEMONSTRATION = "ddirel-demo"
"""The `source` of the documents of the demonstration corpus."""


@dataclass(frozen=True)
class KnownCorpus:
    title: str
    licence: str
    files: dict[str, str] = field(default_factory=dict)
    """The address and SHA-256 hash of each file, if it can be downloaded."""
    undirected: bool = False
    """None of its relations has a direction."""


DDI = KnownCorpus(
    "DDI corpus 2013 (Herrero-Zazo, Segura-Bedmar, Martínez and Declerck)",
    "CC BY-NC 4.0: not for commercial use",
    {
        "https://raw.githubusercontent.com/isegura/DDICorpus/819b0fa538ed/DDICorpus-2013.zip": (
            "87fc63e32ebce20d9841c372e0c594ec72d60882ab5621550ca73c3eaf80ab60"
        )
    },
    undirected=True,
)
_CDR = "https://raw.githubusercontent.com/cambridgeltl/bmip-2018/0b66ee924565/BC5-CDR/original-data/CDR_"
CDR = KnownCorpus(
    "BioCreative V CDR corpus (Li and others, NCBI)",
    "public domain",
    {
        f"{_CDR}TrainingSet.PubTator.txt": "7afcec134e3d4871e74b0398d92850d3c9ac94c0bdc780003f2d60184c012bd8",
        f"{_CDR}DevelopmentSet.PubTator.txt": "9e18d8e700168887a7919e62f67ac2ce2357e3f409a48ee992906abdd80fe3e5",
        f"{_CDR}TestSet.PubTator.txt": "a3c48d5f35bdfce20c2371778abedc9fd24d1da092207072e5181ad53c8d0e2f",
    },
)
KNOWN = {
    "ddi": DDI,
    "cdr": CDR,
    "chemprot": KnownCorpus("ChemProt (Krallinger and others, BioCreative VI)", "which states no licence"),
    "biored": KnownCorpus("BioRED (Luo, Lai, Wei, Arighi and Lu, NCBI)", "under NCBI's terms"),
}
DOWNLOADS = {name: corpus for name, corpus in KNOWN.items() if corpus.files}
_LARGEST_BYTES = 8 << 20
"""No file of these corpora is larger."""


def download_corpus(name: str) -> Path:
    """Fetch a public corpus once, check its hash and show its licence.

    Args:
        name: "ddi" or "cdr".

    Returns:
        The corpus in the cache, with all its parts.
    """
    if name not in DOWNLOADS:
        raise SettingError(f"There is no corpus '{name}' to download. Choose from: {', '.join(DOWNLOADS)}.")
    corpus = DOWNLOADS[name]
    log.info(f"{corpus.title}. Licence: {corpus.licence}.")
    files = [download(url, sha256) for url, sha256 in corpus.files.items()]
    if len(files) == 1:
        return files[0]
    with atomic_folder(cache_path("corpora", name)) as folder:
        for file in files:
            shutil.copy(file, folder)
    return cache_path("corpora", name)


@dataclass(frozen=True)
class PublicFile:
    """A file of a public corpus."""

    corpus: KnownCorpus
    has_relations: bool
    """False for DDI's test set of mentions. Its brat edition mixes those files with the others."""

    def describe(self, document: Document) -> Document:
        """The document with the corpus's licence, and with what the corpus's own documentation says of it."""
        relations = document.relations if self.has_relations else None
        if relations and self.corpus.undirected:
            relations = tuple(replace(relation, symmetric=True) for relation in relations)
        return replace(document, relations=relations, licence=f"{self.corpus.title}, {self.corpus.licence}")


def identify(item: Input, first_text: str) -> PublicFile | None:
    """What is known of an input, if its content is that of a file in a public corpus.

    The text of its first annotated document rules out nearly all other files, without reading them again.
    """
    candidates = _public_files().get(text_checksum(first_text))
    return candidates.get(content_hash(item)) if candidates and item.size <= _LARGEST_BYTES else None


def text_checksum(text: str) -> str:
    return f"{zlib.crc32(text[:30].encode(errors='replace')) & 0xFFFF:04x}"


def content_hash(item: Input) -> str:
    """The start of a SHA-256 hash of the input and its companions, decompressed and with line feeds."""
    hashes = []
    for file in (item.file, *item.companions):
        with file.binary() as stream:
            hashes.append(hashlib.sha256(stream.read(_LARGEST_BYTES).replace(b"\r\n", b"\n")).digest())
    return hashlib.sha256(b"".join(sorted(hashes))).hexdigest()[:10]


@cache
def _public_files() -> dict[str, dict[str, PublicFile]]:
    """By `text_checksum`, then by `content_hash`."""
    table = tomllib.loads(Path(__file__).with_name("public_hashes.toml").read_text(encoding="utf-8"))
    files: dict[str, dict[str, PublicFile]] = {}
    for name, kinds in table.items():
        for kind, entries in kinds.items():
            known = PublicFile(KNOWN[name], has_relations=kind == "relations")
            for entry in entries.split():
                checksum, file_hash = entry.split(":")
                files.setdefault(checksum, {})[file_hash] = known
    return files
