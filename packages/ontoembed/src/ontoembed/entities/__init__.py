"""Genes, diseases and patients, as sets of the terms that annotate them."""
