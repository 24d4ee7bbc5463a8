"""The settings of the papers' models. Light, for the shell's help."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from ontoembed.core.settings import setting


def _with_default(settings: type, name: str, default: Any) -> Any:
    """An inherited setting with another default."""
    inherited = next(field for field in dataclasses.fields(settings) if field.name == name)
    return dataclasses.field(default=default, metadata=inherited.metadata)


@dataclass(frozen=True)
class Selection:
    """Which candidates a model scores. The others are called unrelated."""

    filtering: bool | None = setting(
        None, "Rule out pairs of the same name or in one list; by default, if no label has a direction."
    )
    max_between: int | None = setting(None, "Rule out pairs with more mentions between them.", minimum=0)
    max_characters: int | None = setting(None, "Rule out pairs with more characters between them.", minimum=0)


@dataclass(frozen=True)
class WordSettings:
    word_vectors: str | None = setting(None, "A word2vec file; without one, vectors are trained.", path=True)
    text: tuple[str, ...] = setting(
        (), "More text to train word vectors on, a passage a line; may be repeated.", path=True
    )
    word_dim: int = setting(200, "The length of the word vectors that are trained.", minimum=2, maximum=4096)


@dataclass(frozen=True)
class NetworkSettings(Selection):
    epochs: int = setting(20, "Passes over the corpus.", minimum=1)
    batch_size: int = setting(64, "The most pairs in a training step.", minimum=1)
    learning_rate: float = setting(0.002, "At its peak.", minimum=0)
    related_weight: float = setting(
        0.5, "The weight of related pairs in the loss; unrelated ones get the rest of 1.", minimum=0.01, maximum=0.99
    )
    class_weights: bool = setting(False, "Weigh each class by the inverse of its frequency.")


@dataclass(frozen=True)
class SequenceSettings(WordSettings, NetworkSettings):
    units: int = setting(100, "Of each LSTM and direction, or of each convolution.", minimum=1, maximum=4096)
    dropout: float = setting(0.5, "The share of activations dropped in training.", minimum=0, maximum=0.9)


@dataclass(frozen=True)
class DissertationSettings(SequenceSettings):
    masking: str = setting(
        "all",
        "Whose names are hidden: the pair's, the other mentions', all or none.",
        choices=("all", "pair", "others", "none"),
    )
    path: str = setting(
        "shortest",
        "The dependency path: the shortest, that with its words' negations, or none.",
        choices=("shortest", "negations", "none"),
    )
    parser: str = setting(
        "en_core_web_sm", "The spaCy pipeline that tags and parses, by name or as a folder.", path=True
    )
    ancestors: str = setting(
        "none", "Channels of the two concepts' ancestors.", choices=("none", "common", "concatenated", "both")
    )
    treatment: str | None = setting(
        None,
        "Ontology vectors stand for the two mentions (a) or their ancestors (b); by default a, if nothing else uses "
        "the ontology that is given.",
        choices=("none", "a", "b", "ab"),
    )
    concept_dim: int = setting(300, "The length of concept vectors that are learnt.", minimum=1, maximum=4096)
    three_stage: str | None = setting(
        None, "Three classifiers in turn: related or not; this label (advise in DDI) or not; which other label."
    )

    @property
    def uses_concepts(self) -> bool:
        return self.ancestors != "none" or self.treatment not in (None, "none")

    def has_treatment(self, letter: str, has_ontology: bool) -> bool:
        """Whether treatment "a" or "b" applies."""
        if self.treatment is None:
            return letter == "a" and has_ontology and not self.uses_concepts
        return self.treatment in (letter, "ab")


@dataclass(frozen=True)
class ZhangSettings(DissertationSettings):
    input_dropout: float = setting(0.7, "The share of the embedded input dropped in training.", minimum=0, maximum=0.9)
    words: bool = setting(True, "Use word vectors in the channels.")
    tags: bool = setting(True, "Use parts of speech.")
    structure: bool = setting(False, "Use the structure feature: each token as a symbol, such as WORD or COMMA.")
    attention: bool = setting(True, "Weigh each word by its likeness to the two mentions.")
    sentence_concepts: str = setting(
        "none",
        "A channel of all the concepts in the sentence, with vectors that are learnt or the ontology's.",
        choices=("none", "learnt", "ontology"),
    )
    merge: str = setting("before", "Join a channel's features before its LSTM, or after.", choices=("before", "after"))
    flat: bool = setting(False, "One LSTM over the whole sentence, and none on top.")

    @property
    def uses_concepts(self) -> bool:
        return super().uses_concepts or self.sentence_concepts != "none"


@dataclass(frozen=True)
class BoLstmSettings(DissertationSettings):
    units: int = _with_default(SequenceSettings, "units", 200)
    ancestors: str = _with_default(DissertationSettings, "ancestors", "both")
    concept_dim: int = _with_default(DissertationSettings, "concept_dim", 50)
    word_classes: bool = setting(True, "Use the WordNet classes of the words on the path.")
    wordnet: str = setting("/usr/share/wordnet", "The folder with WordNet's index and data files.", path=True)


@dataclass(frozen=True)
class ContextSettings(Selection):
    filtering: bool | None = _with_default(Selection, "filtering", False)
    max_between: int | None = _with_default(Selection, "max_between", 3)
    max_characters: int | None = _with_default(Selection, "max_characters", 999)
    svm_c: float | None = setting(None, "The SVM's C; by default the best on the held-out documents.", minimum=1e-9)


@dataclass(frozen=True)
class WordAverageSettings(WordSettings, ContextSettings):
    pass


@dataclass(frozen=True)
class SentenceVectorSettings(WordAverageSettings):
    word_dim: int = _with_default(WordSettings, "word_dim", 700)


@dataclass(frozen=True)
class CnnSettings(ContextSettings, SequenceSettings):
    epochs: int = _with_default(NetworkSettings, "epochs", 10)
    batch_size: int = _with_default(NetworkSettings, "batch_size", 32)
    related_weight: float = _with_default(NetworkSettings, "related_weight", 0.7)


@dataclass(frozen=True)
class RnnSettings(ContextSettings, SequenceSettings):
    units: int = _with_default(SequenceSettings, "units", 200)
    dropout: float = _with_default(SequenceSettings, "dropout", 0.2)
    related_weight: float = _with_default(NetworkSettings, "related_weight", 0.75)


@dataclass(frozen=True)
class FrozenBertSettings(ContextSettings):
    encoder: str = setting(
        "google-bert/bert-base-uncased", "A Hugging Face encoder, by name or as a folder.", path=True
    )
