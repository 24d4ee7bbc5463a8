"""What users get from predictions: tables, summaries and pages."""
