"""The card in a model's folder: what the model is, and under which terms it may be used."""

from pathlib import Path

from ddirel.nn.context import Context
from ddirel.pipeline.info import ModelInfo

DEMONSTRATION_NOTICE = (
    "This model was trained on the demonstration corpus, which is tiny and model-labelled. Do not rely on its results."
)


def write_card(path: Path, info: ModelInfo, context: Context, threshold: float) -> None:
    all_settings = [info.settings, info.tagger["settings"] if info.tagger else {}]
    encoders = dict.fromkeys(settings["encoder"] for settings in all_settings if settings.get("encoder"))
    documents, f1 = info.held_out["documents"], info.held_out["f1"]
    lines = [
        f"# A ddirel model ({info.model})",
        "",
        *([f"**{DEMONSTRATION_NOTICE}**", ""] if info.corpus["demonstration"] else []),
        "Use it with `ddirel predict THIS_FOLDER TEXTS`. It is a research tool, not clinical advice.",
        "",
        *(f"- {line}" for line in str(context.schema).splitlines()),
        f"- Tagger: {info.tagger['name'] if info.tagger else 'none, so mentions must be given'}",
        f"- F1 on {documents:,} held-out documents: {f1:.3f}, at threshold {threshold}",
        "",
        "## What is inside, and its terms",
        "",
        f"- Weights learnt from {info.corpus['documents']:,} documents, and a hash of each; none of their sentences.",
        *(f"- Corpus: {terms}." for terms in info.corpus["licences"]),
        *(f"- Encoder: {encoder}, under its own licence." for encoder in encoders),
        *(f"- Vocabulary: {source.description}." for source in context.knowledge.sources),
    ]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
