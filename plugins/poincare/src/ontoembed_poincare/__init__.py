"""Poincaré embeddings (Nickel and Kiela, 2017) for ontoembed. gensim is imported only when they are trained."""

from dataclasses import dataclass

from ontoembed import Method, hookimpl, setting


@dataclass(frozen=True)
class PoincareSettings:
    dim: int = setting(50, "Length of each vector.", minimum=2, maximum=4096)
    seed: int = setting(0, "The same seed gives the same vectors on one machine.", minimum=0, maximum=2**32 - 1)
    relations: tuple[str, ...] | None = setting(None, "A relation to use beside is_a. Default: all.")
    epochs: int = setting(30, "Passes over the data.", minimum=1)


@hookimpl
def ontoembed_methods() -> list[Method]:
    summary = "Points in a hyperbolic ball, with general concepts near its centre"
    return [Method("poincare", summary, "ontoembed_poincare.fitting:fit", PoincareSettings)]
