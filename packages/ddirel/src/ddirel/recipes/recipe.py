"""What a recipe file may say."""

import re
from pathlib import Path
from typing import Annotated, Any

import msgspec

from ddirel.recipes import BUILT_IN
from ontoembed import InputError
from ontoembed.io.atomic import StrPath
from ontoembed.io.input_file import InputFile

Share = Annotated[float, msgspec.Meta(ge=0, le=0.9)]


class CorpusEntry(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """One corpus, and what to take from it."""

    title: str
    licence: str
    path: str
    """With a `url`, within the data folder. Else relative to the recipe, or `PACKAGE:FILE` within a Python package."""
    url: str = ""
    sha256: str = ""
    """Of the download. A copy in the data folder must have it too, before or after decompression."""
    options: dict[str, Any] = {}
    """For the reader."""
    skip: list[str] = []
    """Documents whose ids start so are never learnt from."""
    labels: dict[str, str] = {}
    """The model's label for each of the corpus's; "-" for one that counts as no relation."""
    types: dict[str, str] = {}
    """The model's entity type for each of the corpus's."""
    raw: bool = False
    """Ignore its annotations, and take it as unlabelled text."""
    exhaustive: bool = False
    """Every mention and relation in it is annotated, so its sentences are learnt as they are."""
    add_mentions: bool = False
    """The mentions that the rules find are also candidates for relations, as the tagger's will be."""
    doubt: bool = False
    """Leave out the sentences that have no relation but might tell of one."""
    most_unrelated: Annotated[int, msgspec.Meta(ge=0)] | None = None
    """Learn from at most so many sentences without a relation."""
    held_out: Share = 0.1
    """The share of its documents that choose the epoch and the threshold."""

    def __post_init__(self) -> None:
        if self.url and not re.fullmatch(r"[0-9a-f]{64}", self.sha256):
            raise ValueError("a corpus with a url needs its sha256")


class MentionRules(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """How to find the mentions that a corpus leaves unmarked. All strings but types are regular expressions."""

    types: dict[str, str] = {}
    """The entity type for the ontology's concepts that have one semantic type and no other."""
    types_if_given: dict[str, str] = {}
    """The same for concepts that have it among others. They count only next to `given_before` or `given_after`."""
    given_before: str = ""
    given_after: str = ""
    patterns: dict[str, list[str]] = {}
    """For each entity type, the names that no ontology lists."""
    never: str = ""
    """Names that are no mention."""
    never_before: str = ""
    """What makes the name before it part of something else, as "receptor" does."""


class SentenceRules(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """Regular expressions over a sentence in which each mention is replaced by @."""

    plain: list[str] = []
    """Each is deleted in turn: the ways in which mentions are only listed or compared."""
    doubtful: list[str] = []
    """Then, if one of these is found, the sentence might tell of a relation."""
    states: dict[str, str] = {}
    """For a label, what shows that a doubtful sentence with just two things relates them so."""
    denial: str = ""
    """A sentence without this denies no relation."""
    direction: str = ""
    """A sentence without this tells of no rise or fall."""
    roleless: list[str] = []
    """The labels whose relations have no precipitant unless the sentence has a `direction`."""
    leave_out: list[str] = []
    """The fingerprints of sentences that are in the test part of another corpus."""


class Recipe(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    corpus: Annotated[list[CorpusEntry], msgspec.Meta(min_length=1)]
    ontology: list[str] = []
    """As for `--ontology`. `{data}` stands for the data folder, or for nothing if there is none."""
    training: dict[str, Any] = {}
    """Options of `train`."""
    mentions: MentionRules = MentionRules()
    sentences: SentenceRules = SentenceRules()


def compile_rule(expression: str) -> re.Pattern[str]:
    """A recipe's regular expression: case and white space do not count in it, and an empty one matches nothing."""
    try:
        return re.compile(expression.strip() or "(?!)", re.IGNORECASE | re.VERBOSE)
    except re.error as error:
        raise InputError(f"The recipe's expression {expression.strip()[:60]!r} is malformed: {error}.") from error


def read_recipe(name: StrPath) -> tuple[Recipe, Path]:
    """A built-in recipe or a file, and the folder that holds it."""
    path = BUILT_IN.get(str(name), Path(name))
    if not path.is_file():
        raise InputError(f"There is no recipe {name}. Give a TOML file, or one of: {', '.join(BUILT_IN)}.")
    try:
        return msgspec.toml.decode(InputFile(path).content(), type=Recipe), path.parent
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is not a recipe: {error}. Compare it with {BUILT_IN['interactions']}.") from error
