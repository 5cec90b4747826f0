"""The errors that name a cause a person can mend."""

from collections.abc import Iterator
from contextlib import contextmanager

from cardtally.notes import Note


class InputError(ValueError):
    """The input was refused. The message is one line that says why."""


class PhotoError(InputError):
    """A file could not be opened as a photo."""


class LimitError(PhotoError):
    """A photo is past a stated limit of bytes or pixels."""


class RuleError(InputError):
    """A hand that the rules do not allow."""

    def __init__(self, cause: Note) -> None:
        super().__init__(cause)
        self.cause = cause


@contextmanager
def within(where: object) -> Iterator[None]:
    """Say where a refusal inside the block arose."""
    try:
        yield
    except InputError as error:
        kind = type(error) if isinstance(error, PhotoError) else InputError
        raise kind(f"{where}: {error}") from None


class NotFoundError(InputError):
    """Nothing is stored under a name."""


class ConflictError(InputError):
    """Somebody else changed it first."""


class BusyError(InputError):
    """Too much is waiting; the same request will work later."""
