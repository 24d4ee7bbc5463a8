"""OWL, RDFS and SKOS. Each syntax is parsed to the nodes of `axioms`, which alone says what they mean."""
