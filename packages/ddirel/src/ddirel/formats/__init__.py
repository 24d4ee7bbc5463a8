"""Reading and writing documents and predictions."""
