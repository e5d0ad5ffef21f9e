"""What can go wrong."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from carom.result import Result


class InputError(ValueError):
    """A scene, file or option cannot be used. No work was done."""


class RunFailed(RuntimeError):
    """Members were lost, all were singular, or a check failed. `result` has what was found."""

    result: "Result"


class RunWarning(UserWarning):
    """Something to know before the numbers are used."""
