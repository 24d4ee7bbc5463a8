"""From text to relations: the trained model, and how it is trained and evaluated."""
