"""The errors that name a cause a person can mend."""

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
