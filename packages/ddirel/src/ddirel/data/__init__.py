"""The data model: documents, their sentences, and the schema of a task."""
