"""The count of what a reader has read and then left unused."""

from collections import Counter


class Unused(Counter[str]):
    """What a reader left unused: how many, by a description such as "attributes of the kind Speculation".

    A reader yields it among its documents. The user is told the sum over all files.
    """
