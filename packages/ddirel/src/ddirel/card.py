"""The card in a model's folder: what the model is, and under which terms it may be used."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ddirel.decisions import Decider
from ddirel.models.protocol import Context

DEMONSTRATION_NOTICE = (
    "This model was trained on the demonstration corpus, which is tiny and model-labelled. Do not rely on its results."
)


def write_card(path: Path, info: Mapping[str, Any], context: Context, decider: Decider) -> None:
    corpus, held_out = info["corpus"], info["held_out"]
    encoder = info["settings"].get("encoder")
    lines = [
        f"# A ddirel model ({info['model']})",
        "",
        *([f"**{DEMONSTRATION_NOTICE}**", ""] if corpus["demonstration"] else []),
        "Use it with `ddirel predict THIS_FOLDER TEXTS`. It is a research tool, not clinical advice.",
        "",
        *(f"- {line}" for line in str(context.schema).splitlines()),
        f"- F1 on {held_out['documents']:,} held-out documents: {held_out['f1']:.3f}, at threshold {decider.threshold}",
        "",
        "## What is inside, and its terms",
        "",
        f"- Weights learnt from {corpus['documents']:,} documents, and a hash of each; none of their sentences.",
        *(f"- Corpus: {terms}." for terms in corpus["licences"]),
        *([f"- Encoder: {encoder}, under its own licence."] if encoder else []),
        *(f"- Vocabulary: {source.description}." for source in context.knowledge.sources),
    ]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
