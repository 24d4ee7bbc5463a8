"""The card in a model's folder: what the model is, and under which terms it may be used."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ddirel.corpus.public import DEMONSTRATION, recognise
from ddirel.corpus.split import content_digest
from ddirel.data.document import Document
from ddirel.pairs.calibration import Decider
from ddirel.pairs.protocol import Context

DEMONSTRATION_NOTICE = (
    "This model was trained on the demonstration corpus, which is tiny and model-labelled. Do not rely on its results."
)


def corpus_facts(documents: Sequence[Document], licence: str | None, before: Mapping[str, Any]) -> dict[str, Any]:
    """What a model keeps about its corpus, added to what it had `before` if it goes on from another."""
    demonstration = any(document.source == DEMONSTRATION for document in documents)
    terms = [f"{known.title}, {known.licence}" for known in recognise(documents)] + ([licence] if licence else [])
    terms += ["ddirel's demonstration corpus, under the licence of ddirel"] if demonstration else []
    fingerprints = sorted({*before.get("fingerprints", ()), *(document.fingerprint for document in documents)})
    return {
        "documents": before.get("documents", 0) + len(documents),
        "hash": content_digest(documents),
        "licences": list(dict.fromkeys([*before.get("licences", ()), *(terms or ["its licence was not stated"])])),
        "demonstration": demonstration or before.get("demonstration", False),
        "fingerprints": fingerprints,
    }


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
