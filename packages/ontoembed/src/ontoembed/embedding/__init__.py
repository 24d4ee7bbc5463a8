"""The trained result: look-up, search, saving and exports."""
