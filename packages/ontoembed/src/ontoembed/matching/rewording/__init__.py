"""Finds names that a text words otherwise: "head is small", "hypoplastic nose", "long fingers and toes"."""
