"""The knowledge sources that come with ddirel, and their settings."""

from dataclasses import dataclass

from ddirel.hooks import KnowledgeSource, hookimpl
from ontoembed.core.settings import setting

DEFAULT_SOURCE = "ontoembed"


@dataclass(frozen=True)
class OntologySettings:
    """Beside these, an ontology takes the options of `ontoembed train`."""

    with_: tuple[str, ...] = setting((), "A further file to merge into the ontology, such as mappings.", path=True)
    method: str | None = setting(None, "The embedding method. Default: that of `ontoembed train`.")
    linking: str = setting(
        "names",
        "How a mention finds its concept: by its names and their variants, also by the learnt linker, or loosely, "
        "which takes the nearest spelling too.",
        choices=("names", "learnt", "loose"),
    )


@dataclass(frozen=True)
class DrugSettings:
    names: tuple[str, ...] = setting(
        (), "A table with the columns name and drug, which adds brands or code names.", path=True
    )


@hookimpl
def ddirel_knowledge_sources() -> list[KnowledgeSource]:
    return [
        KnowledgeSource(
            DEFAULT_SOURCE,
            "An ontology or a saved embedding",
            "ddirel.knowledge.opening:open_embedding",
            "ddirel.knowledge.embedded:EmbeddedOntology.load",
            OntologySettings,
            "ddirel.knowledge.opening:training_settings",
        ),
        KnowledgeSource(
            "random",
            "An ontology with random vectors, as a control",
            "ddirel.knowledge.opening:open_random",
            "ddirel.knowledge.embedded:EmbeddedOntology.load",
            OntologySettings,
            "ddirel.knowledge.opening:training_settings",
        ),
        KnowledgeSource(
            "drugs",
            "Drugs, brands, classes, foods and herbs from open vocabularies: drugs:[FOLDER]",
            "ddirel.knowledge.drugs.opening:open_drugs",
            "ddirel.knowledge.drugs.source:DrugOntology.load",
            DrugSettings,
        ),
    ]
