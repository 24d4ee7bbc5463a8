"""Looks names up quickly, exactly or approximately."""
