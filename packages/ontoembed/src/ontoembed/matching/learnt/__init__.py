"""What is learnt from an ontology's names and graph: words that stand for each other, vectors, and a ranking."""
