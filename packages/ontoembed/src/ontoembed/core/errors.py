"""The errors that users can mend. Each message names the file, the place, the cause and the way out."""


class Error(Exception):
    """Base of every error that is shown to the user as one message."""


class InputError(Error):
    """A file or an object cannot be read as what it should be."""


class OutputError(Error):
    """A result cannot be written where it was asked for."""


class SettingError(Error, ValueError):
    """An option is unknown or out of range."""


class NotFoundError(Error, KeyError):
    """A concept, relation or plugin of that name does not exist."""

    __str__ = Exception.__str__  # KeyError would quote the message


class ResourceError(Error):
    """A library, program, model or device that the job needs is missing."""
