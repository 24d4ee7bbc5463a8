"""What the torch models share: the encoder, the training loop and the hardware."""
