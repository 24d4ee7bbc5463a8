"""How the contract tests of both packages fail."""


def require(holds: object, otherwise: str) -> None:
    """Like `assert`, which `python -O` would skip."""
    if not holds:
        raise AssertionError(otherwise)
