"""The drug ontology: today's drugs, their brands and classes, foods and herbs, merged from open vocabularies."""
