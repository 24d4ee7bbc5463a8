"""From one release of an ontology to the next: what changed, and keeping the vectors in place."""
