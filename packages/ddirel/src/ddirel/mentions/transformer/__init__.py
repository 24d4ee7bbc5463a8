"""The tagger that is made of the lower layers of an encoder."""
