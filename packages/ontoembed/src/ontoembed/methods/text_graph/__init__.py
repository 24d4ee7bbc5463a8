"""The default method: text and neighbours predict edges, and landmarks keep path distances."""
