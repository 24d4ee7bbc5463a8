"""Six representations of the text between two mentions, each classified by a support vector machine."""
