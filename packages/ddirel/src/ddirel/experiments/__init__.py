"""Repeated trials of several variants, compared."""
