"""The tagger that needs no pretrained model: a small convolutional network over words."""
