"""Text to concepts: finds names in running text, and links given mentions."""
