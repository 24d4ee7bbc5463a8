"""`train --from`: trains on the next release, in the space of the previous release's model."""

import logging
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from ontoembed import hooks
from ontoembed.core.errors import InputError, SettingError
from ontoembed.core.registry import resolve
from ontoembed.core.settings import names_of
from ontoembed.embedding.model import Embedding
from ontoembed.methods.builtin import DeviceSettings
from ontoembed.methods.releases.anchoring import anchor, find_rotation, rotate, sample_pairs
from ontoembed.methods.releases.changes import find_changes
from ontoembed.methods.releases.report import build_report
from ontoembed.ontology.model import Ontology

log = logging.getLogger(__name__)


def inherit_method(previous: Embedding, asked: str | None) -> str:
    """The name of the method that made `previous`, which must be one whose vectors can be kept."""
    name = str(previous.info.get("method"))
    if "settings" not in previous.info or name not in hooks.methods():
        raise SettingError(
            f"The previous model's method ({name}) cannot be trained here. Give a model that `ontoembed train` made, "
            "and install its plugin if it had one."
        )
    if asked not in (None, name):
        raise SettingError(f"The previous model was trained by {name}, and {asked} cannot keep its space.")
    if sparse.issparse(previous.vectors):
        raise SettingError(
            "The previous model is sparse, with a dimension for each concept, so there is no space to keep. "
            "Train anew, or use a model that was trained with --dim."
        )
    return name


def inherit_options(previous: Embedding, method: hooks.Method, options: dict[str, Any]) -> dict[str, Any]:
    """The previous model's settings, but for those in `options` and those about its machine."""
    if options.get("dim", previous.dim) != previous.dim:
        raise SettingError(f"The previous model has {previous.dim} dimensions, and the new one must have as many.")
    inheritable = set(names_of(method.settings)) - set(names_of(DeviceSettings))
    return {name: value for name, value in previous.info["settings"].items() if name in inheritable} | options


def update(previous: Embedding, ontology: Ontology, method: hooks.Method, settings: object) -> Embedding:
    changes = find_changes(previous.ontology, ontology)
    if (changes.previous < 0).all():
        raise InputError(
            f"The previous model has no id of this ontology: its ids look like '{previous.ids[0]}', and the "
            f"ontology's like '{ontology.ids[0]}'. Give the model of an earlier release of the same ontology."
        )
    if method.update:
        embedding: Embedding = resolve(method.update)(ontology, settings, previous)
    else:
        embedding = resolve(method.fit)(ontology, settings)
        # The state is dropped, since it would encode new concepts along the axes from before the rotation.
        embedding = replace(embedding, vectors=np.require(embedding.vectors, requirements="W"), state={})
        rotate(embedding.vectors, find_rotation(*sample_pairs(embedding, previous)))
    anchor(embedding, previous, changes)

    report = build_report(previous, embedding, changes)
    for line in report.summary():
        log.info(line)
    facts = {
        "sources": previous.ontology.info.get("sources", []),
        "changes": report.counts,
        "mean_similarity": round(report.mean_similarity, 4),
    }
    embedding.info["previous"] = facts
    return embedding
