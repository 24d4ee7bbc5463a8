"""`Ontology` to `Embedding`, one file per method."""
