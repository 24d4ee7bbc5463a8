"""How well OLIV and the autoencoder recover each concept's identity set.

python benchmarks/identity.py chebi.obo.gz
"""

import argparse
import time

import numpy as np

import ontoembed
from ontoembed.methods import autoencoder, oliv
from ontoembed.methods.builtin import AutoencoderSettings, OlivSettings
from ontoembed.methods.identity_sets import IdentitySets


def r_precision(sets, vectors, outputs):
    """For each set of R members, the share of its R best-scored candidates that are members."""
    shares = []
    for start in range(0, len(vectors), 1000):
        for row, scores in enumerate(vectors[start : start + 1000] @ outputs.T, start):
            members = sets.indices[sets.indptr[row] : sets.indptr[row + 1]]
            shares.append(np.isin(np.argpartition(-scores, len(members) - 1)[: len(members)], members).mean())
    return np.array(shares)


def train_autoencoder(sets):
    model = autoencoder.Autoencoder(sets, AutoencoderSettings())
    model.train(AutoencoderSettings().epochs)
    return model.codes(), model.decoder()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ontology")
    sets = IdentitySets(ontoembed.identity_matrix(ontoembed.load_ontology(parser.parse_args().ontology)))
    for name, learn in (
        ("oliv", lambda matrix: oliv.learn(matrix, OlivSettings())),
        ("autoencoder", train_autoencoder),
    ):
        start = time.perf_counter()
        vectors, outputs = learn(sets.matrix)
        seconds = time.perf_counter() - start
        shares = r_precision(sets.matrix, vectors, outputs)[sets.of_known]
        print(f"{name}: mean R-precision {shares.mean():.4f} over {len(shares):,} concepts; trained in {seconds:.1f} s")


if __name__ == "__main__":
    main()
