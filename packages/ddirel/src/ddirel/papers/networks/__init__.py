"""The networks, and the classifier that trains any of them."""
