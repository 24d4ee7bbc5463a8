"""Many files as one corpus: finding, reading, splitting and writing them."""
