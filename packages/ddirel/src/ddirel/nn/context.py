"""What classifiers and taggers are both given."""

from dataclasses import dataclass

from ddirel.data.schema import Schema
from ddirel.knowledge.combined import Knowledge


@dataclass(frozen=True)
class Context:
    """What a model or a tagger needs both when it is trained and when it is loaded."""

    schema: Schema
    """The labels, entity types and outcomes."""
    knowledge: Knowledge
    """The ontologies; there may be none."""
    device: str = "auto"
    """Where torch should compute: auto, cpu or cuda."""
    precision: str = "auto"
    """The number format to compute in: auto, fp32, bf16 or int8."""
