"""How good vectors are: distance preservation, held-out edges and leaves, and the report."""
