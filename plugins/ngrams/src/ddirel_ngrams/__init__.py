"""A relation model for ddirel that needs no torch. scikit-learn is imported only when the model is used."""

from dataclasses import dataclass

from ddirel import Model, hookimpl, setting


@dataclass(frozen=True)
class NgramSettings:
    penalty: float = setting(4.0, "How strongly the weights are held near zero.", minimum=1e-6)


@hookimpl
def ddirel_models() -> list[Model]:
    summary = "Logistic regression on n-grams and concept vectors; trains in seconds"
    return [Model("ngrams", summary, "ddirel_ngrams.classifier:Ngrams", NgramSettings)]
