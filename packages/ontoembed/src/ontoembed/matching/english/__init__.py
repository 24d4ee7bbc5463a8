"""The word lists and rules that are particular to English."""
