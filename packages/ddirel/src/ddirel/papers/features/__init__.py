"""From candidates to arrays: tokens, parses, word classes, word vectors and concepts."""
