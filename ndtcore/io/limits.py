"""Sizes are checked before memory is allocated for them."""

from ndtcore.errors import InputError


def check_bytes(claimed: int, limit: int, what: str) -> None:
    if claimed > limit:
        raise InputError(f"{claimed} bytes is larger than the limit of {limit} bytes for {what}")
