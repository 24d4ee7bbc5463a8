"""Edges that an ontology may lack: candidates, the evidence for each, and a small network that weighs it."""
