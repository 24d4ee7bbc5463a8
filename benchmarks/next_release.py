"""How well `train --from` keeps the old vectors, and what that costs on held-out edges.

    python benchmarks/next_release.py hp-2024.obo hp-2025.obo

The old model is trained without the edges that are held out of the new release, so that it cannot give them away.
"""

import argparse
from dataclasses import replace

import numpy as np

import ontoembed

FIGURES = ("parent_mrr", "relation_mrr", "leaf_parent_mrr", "hop_error", "pool_error")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("earlier")
    parser.add_argument("later")
    args = parser.parse_args()
    earlier, later = ontoembed.load_ontology(args.earlier), ontoembed.load_ontology(args.later)
    split = ontoembed.hold_out(later)
    rows = later.indices(earlier.ids)
    held_out = {(subject, target) for subject, _, target in later.edges[split.hidden].tolist()}
    is_visible = [(subject, target) not in held_out for subject, target in rows[earlier.edges[:, ::2]].tolist()]
    earlier = replace(earlier, edges=earlier.edges[is_visible]).subset(np.flatnonzero(~np.isin(rows, split.leaves)))

    old = ontoembed.train(earlier)
    models = {"anew": ontoembed.train(split.train), "with --from": ontoembed.train(split.train, previous=old)}
    evaluation = ontoembed.evaluate(later, vectors=models, split=split)
    print(ontoembed.compare_releases(old, models["anew"]).counts)
    for name, model in models.items():
        figures = ", ".join(f"{key} {evaluation[name][key]:.3f}" for key in FIGURES if key in evaluation[name].values)
        print(f"{name}: mean cosine {ontoembed.compare_releases(old, model).mean_similarity:.3f}, {figures}")

    last_leaf = np.setdiff1d(np.arange(len(earlier)), earlier.edges[:, 2])[-1]
    one_less = ontoembed.train(earlier.subset(np.delete(np.arange(len(earlier)), last_leaf)))
    print(f"anew after one added term: mean cosine {ontoembed.compare_releases(one_less, old).mean_similarity:.4f}")


if __name__ == "__main__":
    main()
