"""Help for curators: missing edges, the parents of new terms, and the alignment of two ontologies."""
