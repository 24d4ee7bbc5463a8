"""The ontology as tables and arrays, and how it is built from what readers state."""
