"""WordNet's 45 lexical classes, such as noun.substance or verb.change, from its database files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ddirel.papers.features.vocabulary import keys, rows_in
from ontoembed import ResourceError
from ontoembed.core.arrays import Ints
from ontoembed.io.tensors import Array

_PARTS = {"N": "noun", "V": "verb", "J": "adj", "R": "adv"}  # by the first letter of a Penn tag
# What an inflected word ends in, and what its base form does.
_ENDINGS = {
    "N": [("s", ""), ("es", ""), ("ies", "y"), ("men", "man")],
    "V": [("s", ""), ("es", ""), ("ies", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "J": [("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
}


def read_wordnet(folder: Path) -> Array:
    """(2, words): the sorted keys of parts of speech with their words, and the class of each one's commonest sense."""
    classes: dict[str, int] = {}
    try:
        for letter, part in _PARTS.items():
            data, index, irregular = (
                _entries(folder / name) for name in (f"data.{part}", f"index.{part}", f"{part}.exc")
            )
            of_sense = {fields[0]: int(fields[1]) for fields in (line.split(None, 2) for line in data)}
            # An entry's third field counts its senses, which end the line, commonest first.
            of_word = {fields[0]: of_sense[fields[-int(fields[2])]] for fields in map(str.split, index)}
            forms = {form: of_word[base] for form, base, *_ in map(str.split, irregular) if base in of_word}
            classes |= {f"{letter} {word}": number for word, number in (of_word | forms).items() if "_" not in word}
    except (OSError, ValueError, LookupError) as error:
        raise ResourceError(
            f"WordNet cannot be read from {folder} ({error}). Install Debian's wordnet-base, give the dict folder of "
            "WordNet 3 as --wordnet, or use --no-word-classes."
        ) from error
    table = np.array([keys(classes), list(classes.values())], np.int64)
    return table[:, table[0].argsort()]


def _entries(path: Path) -> list[str]:
    """The lines but for the licence, which is indented."""
    return [line for line in path.read_text(encoding="utf-8-sig").splitlines() if line[:1].strip()]


def word_classes(wordnet: Array, words: Sequence[str], tags: Sequence[str]) -> Ints:
    """The class of each word, in lower case, with its tag; -1 if it has none."""
    tagged = list(zip(words, (tag[:1] for tag in tags), strict=True))
    classes, word_class = np.append(-1, wordnet[1]), {}
    for word, part in set(tagged):
        bases = [word, *(word.removesuffix(old) + new for old, new in _ENDINGS.get(part, ()) if word.endswith(old))]
        rows = rows_in(wordnet[0], keys(f"{part} {base}" for base in bases))
        word_class[word, part] = classes[rows[np.argmax(rows > 0)]]
    return np.array([word_class[tagged_word] for tagged_word in tagged], np.int64)
