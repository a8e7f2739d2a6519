"""Writes Python's lists and arrays as the text that the library reads, so that they get the same checks."""

from __future__ import annotations

import os

from ._errors import InputError
from ._results import Answer, Scramble, Solution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .typing import Moves, Position


def plain(value: Any) -> Any:
    """The same value with lists in place of arrays and data frames, and Python's numbers in place of NumPy's."""
    value = value.to_numpy() if hasattr(value, "to_numpy") else value
    return value.tolist() if hasattr(value, "tolist") else value


def is_row(value: object) -> bool:
    return hasattr(value, "__iter__") and not isinstance(value, (str, bytes))


def cell_text(cell: Any) -> str:
    cell = plain(cell)
    if cell is None or cell in ("", " "):
        return "."
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, (bool, float)) or not isinstance(cell, (int, str)):
        raise TypeError(f"a cell must be a whole number, a label or None, not {cell!r}")
    if isinstance(cell, str) and ("/" in cell or len(cell.split()) != 1):
        raise InputError(f"{cell!r} cannot be the label of one cell: give each row as a list, or join the rows with /")
    return str(cell)


def row_text(row: Any) -> str:
    # Nearly every cell is an int, and a call for each would take as long as solving an 8-puzzle.
    return " ".join([str(cell) if type(cell) is int else cell_text(cell) for cell in plain(row)])


def position_text(position: Position | os.PathLike[str]) -> str:
    """A position as one line. A path is that of a file which holds the position, such as a KPuzzle pattern."""
    if isinstance(position, str):
        return position
    if isinstance(position, Scramble):
        return position.position
    if isinstance(position, os.PathLike):
        with open(position, encoding="utf-8-sig") as file:
            return file.read()
    rows = plain(position)
    if not isinstance(rows, (list, tuple, range)):
        raise TypeError(f"a position must be a string, a list or an array, not {type(position).__name__}")
    # A data frame with one column gives such rows.
    if len(rows) == 1 and isinstance(rows[0], str):
        return rows[0]
    if not rows or not is_row(rows[0]):
        return row_text(rows)
    if not all(map(is_row, rows)):
        raise TypeError("a position must be a list of cells or a list of rows, not a mixture")
    # Without the slash, a single row of nine numbers would be read as a square.
    return "/".join(map(row_text, rows)) + ("/" if len(rows) == 1 else "")


def moves_text(moves: Moves | Solution | Answer) -> str:
    if isinstance(moves, Answer):
        if not moves.solutions:
            raise InputError("this answer lists no solution")
        moves = moves.solutions[0]
    if isinstance(moves, Solution):
        moves = moves.before + moves.moves + moves.after
    return moves if isinstance(moves, str) else " ".join(map(str, moves))


def distance_text(distance: int | range | tuple[int, int] | str) -> str:
    if isinstance(distance, range):
        if distance.step != 1 or not distance:
            raise InputError("distance: a range must have a step of 1, and must not be empty", field="distance")
        return f"{distance[0]}-{distance[-1]}"
    return "-".join(map(str, distance)) if isinstance(distance, (tuple, list)) else str(distance)
