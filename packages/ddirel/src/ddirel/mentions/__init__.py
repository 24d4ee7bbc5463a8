"""The tagger that finds mentions in raw text, for every model."""
