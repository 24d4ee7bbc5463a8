"""Relation models, and what those built on torch share."""
