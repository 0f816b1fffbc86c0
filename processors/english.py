"""Putting English phrases together."""

from collections.abc import Sequence


def capitalised(text: str) -> str:
    """Unlike str.capitalize, this leaves "JPEG" in the rest of the text alone."""
    return text[:1].upper() + text[1:]


def listed(parts: Sequence[str]) -> str:
    """Give "a, b and c"."""
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))
