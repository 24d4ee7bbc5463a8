"""What models know beyond the text: concepts, their vectors and their ancestors."""
