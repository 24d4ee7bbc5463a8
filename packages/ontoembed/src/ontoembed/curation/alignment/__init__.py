"""Finds the equivalent concepts of two ontologies."""
