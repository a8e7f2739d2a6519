"""The package's exceptions and warnings. The native module raises them too."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import FrameType
    from typing import Any


class Error(Exception):
    """The base of Fewest's exceptions. A puzzle that has no solution is no error, but an `Answer`."""


class InputError(Error, ValueError):
    """A puzzle, a position, a move or an option that Fewest cannot accept.

    Attributes:
        line: The line at fault, counted from 1, if the input was text.
        field: The keyword or the file that is at fault, if that is known.
        text: The text of that line.
    """

    def __init__(self, message: str, line: int | None = None, field: str | None = None, text: str | None = None):
        super().__init__(message)
        self.line, self.field, self.text = line, field, text


class IncompleteError(Error):
    """Work that could not give all that was asked, because a limit came first or there was no more to give.

    Attributes:
        found: What it had found by then, unless that has been handed over already.
    """

    def __init__(self, message: str, found: Sequence[Any] = ()):
        super().__init__(message)
        self.found = list(found)


class PuzzleWarning(UserWarning):
    """Something that Fewest ignored in its input, or a fault that does not change the answer."""


def warn(message: str) -> None:
    """Issue a `PuzzleWarning` for the line that called into this package."""
    import warnings

    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, PuzzleWarning, stacklevel=level)
