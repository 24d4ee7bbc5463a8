"""The default model: encodes each text once, and scores all its pairs from that."""
