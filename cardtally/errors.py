"""The errors that name a cause a person can mend."""

from collections.abc import Iterator
from contextlib import contextmanager

from cardtally.notes import Note


class InputError(ValueError):
    """The input was refused. The message is one line that says why."""

    @property
    def note(self) -> Note | None:
        """The cause in a form that can be translated, where it has one."""
        return next((cause for cause in self.args if isinstance(cause, Note)), None)

    def __str__(self) -> str:
        return str(self.args[0]) if self.args else ""


class PhotoError(InputError):
    """A file could not be opened as a photo."""


class LimitError(PhotoError):
    """A photo is past a stated limit of bytes or pixels."""


class RuleError(InputError):
    """A hand that the rules do not allow."""

    def __init__(self, cause: Note) -> None:
        super().__init__(cause)
        self.cause = cause


class NotFoundError(InputError):
    """Nothing is stored under a name."""


class ConflictError(InputError):
    """Somebody else changed it first."""


class BusyError(InputError):
    """Too much is waiting; the same request will work later."""


class StorageError(InputError):
    """The disk is full or cannot be written. Nothing was changed."""


_STATUSES = {
    NotFoundError: 404,
    ConflictError: 409,
    LimitError: 413,
    BusyError: 429,
    StorageError: 503,
}


def status_of(error: InputError) -> int:
    """The number that the page knows a refusal by, over either transport."""
    return _STATUSES.get(type(error), 422)


@contextmanager
def within(where: object) -> Iterator[None]:
    """Say where a refusal inside the block arose."""
    try:
        yield
    except InputError as error:
        kind = type(error) if isinstance(error, PhotoError) else InputError
        raise kind(f"{where}: {error}", *filter(None, [error.note])) from None
