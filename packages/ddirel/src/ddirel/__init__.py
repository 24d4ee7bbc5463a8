"""Finds relations in text, with the knowledge of any ontology."""

import lazy_loader

# The public names are listed in __init__.pyi and imported on first use, which keeps `--help` quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = "0.1.0"
