"""The one error that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_CAUSE = 200


class InputError(ValueError):
    """Input that cannot be used. The message names the cause."""


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Put the name of a file or study in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(f"{source}: "):
            raise
        raise InputError(f"{source}: {error}") from error.__cause__


@contextmanager
def parsing(source: object, expected: str) -> Iterator[None]:
    """Report a library's failure to parse a file as an InputError.

    Parsers raise nearly any type of exception on a damaged file, hence the wide net.
    """
    with blaming(source):
        try:
            yield
        except InputError:
            raise
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise InputError(str(error.strerror).lower()) from None
        except Exception as error:
            cause = " ".join(str(error).split())[:_LONGEST_CAUSE] or type(error).__name__
            raise InputError(f"damaged, or not {expected} ({cause})") from None
