"""Files to `Ontology`."""
