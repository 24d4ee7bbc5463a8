"""Libraries that only some jobs need, and that are installed as extras."""

import importlib
from typing import Any

from ontoembed.core.errors import ResourceError


def import_extra(module: str, purpose: str, package: str | None = None) -> Any:
    """Import an optional library, or say how to install it.

    Args:
        module: What to import, such as "gensim.models".
        purpose: What needs it, as the start of a sentence: "The method corpus".
        package: Its name for pip, if that is not the first part of `module`.

    Returns:
        The module.

    Raises:
        ResourceError: If it is missing or broken.
    """
    package = package or module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ResourceError(
            f"{purpose} needs {package}, which cannot be imported ({error}). Install it: pip install {package}"
        ) from error
