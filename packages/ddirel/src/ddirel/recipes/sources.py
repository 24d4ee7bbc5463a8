"""Finds, checks and reads a recipe's corpora."""

import hashlib
import re
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from ddirel.corpus.reading import read_corpus
from ddirel.data.document import Document, Mention
from ddirel.data.sentences import with_sentences
from ddirel.recipes.recipe import CorpusEntry
from ontoembed import InputError
from ontoembed.io.downloads import download
from ontoembed.io.input_file import InputFile

_NO_RELATION = "-"


def locate_corpus(entry: CorpusEntry, recipe_folder: Path, data: Path | None) -> Path:
    """The corpus's file: a local one, a copy in the data folder, or else the download."""
    if not entry.url:
        return _local_path(entry.path, recipe_folder)
    if data is None:
        return download(entry.url, entry.sha256)
    path = next((path for path in (data / entry.path, data / f"{entry.path}.gz") if path.is_file()), None)
    if path is None:
        raise InputError(f"{data} lacks {entry.path}. Put {entry.url} there, or leave out --data to download it.")
    file = InputFile(path)
    if entry.sha256 not in (file.sha256(), _content_hash(file)):
        raise InputError(f"{path} is not the file that the recipe pins. Fetch {entry.url} again, or change the sha256.")
    return path


def _local_path(name: str, recipe_folder: Path) -> Path:
    path = recipe_folder / Path(name).expanduser()
    in_package = re.fullmatch(r"(\w\w+):(.+)", name)
    if in_package and (package := find_spec(in_package[1])) and package.origin:
        path = Path(package.origin).parent / in_package[2]
    if not path.exists():
        raise InputError(f"The recipe's corpus {name} is not at {path}. Correct its path.")
    return path


def _content_hash(file: InputFile) -> str:
    with file.binary() as stream:
        return hashlib.sha256(stream.read()).hexdigest()


def read_entry(entry: CorpusEntry, path: Path) -> list[Document]:
    """The documents outside the corpus's test part, in the model's labels and types, with sentences."""
    documents = [d for d in read_corpus(path, "training", **entry.options) if not d.id.startswith(tuple(entry.skip))]
    if not entry.raw and any(document.mentions is None for document in documents):
        raise InputError(f"{path} has documents without annotations. Remove them, or set raw = true for it.")
    return [with_sentences(_translate(document, entry)) for document in documents]


def _translate(document: Document, entry: CorpusEntry) -> Document:
    document = replace(document, licence=f"{entry.title}, {entry.licence}")
    if entry.raw:
        return replace(document, mentions=(), relations=())
    mentions = {
        mention: replace(mention, type=entry.types.get(mention.type, mention.type))
        for mention in document.mentions or ()
    }
    relations = []
    for relation in document.relations or ():
        if not (isinstance(relation.head, Mention) and isinstance(relation.tail, Mention)):
            raise InputError(f"{entry.path} relates concepts, and a recipe needs mentions. Set raw = true for it.")
        label = entry.labels.get(relation.type, relation.type)
        if label != _NO_RELATION:
            relations.append(replace(relation, type=label, head=mentions[relation.head], tail=mentions[relation.tail]))
    looked_for = document.relations is not None
    return replace(document, mentions=tuple(mentions.values()), relations=tuple(relations) if looked_for else None)
