"""From the markup of labels and articles to text with sentences and sections."""
