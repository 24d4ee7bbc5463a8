"""The measurements of the papers that an experiment file cannot describe."""
