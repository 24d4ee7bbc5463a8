"""Work that is spread over processes or machines: workers, Ray, and prediction from files to files."""
