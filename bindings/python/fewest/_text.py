"""Writes Python's lists, arrays and cycles as the text that the library reads, so that they get the same checks."""

from __future__ import annotations

import os

from ._errors import InputError
from ._results import Scramble, Solution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from ._types import Moves, Permutation, Position


def plain(value: Any) -> Any:
    """The same value with lists in place of arrays, and Python's numbers in place of NumPy's."""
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
    if not rows or not is_row(rows[0]):
        return row_text(rows)
    if not all(map(is_row, rows)):
        raise TypeError("a position must be a list of cells or a list of rows, not a mixture")
    # Without the slash, a single row of nine numbers would be read as a square.
    return "/".join(map(row_text, rows)) + ("/" if len(rows) == 1 else "")


def moves_text(moves: Moves | Solution) -> str:
    if isinstance(moves, Solution):
        moves = moves.before + moves.moves + moves.after
    return moves if isinstance(moves, str) else " ".join(map(str, moves))


def distance_text(distance: int | range | tuple[int, int] | str) -> str:
    if isinstance(distance, range):
        if distance.step != 1 or not distance:
            raise InputError("distance: a range must have a step of 1, and must not be empty", field="distance")
        return f"{distance[0]}-{distance[-1]}"
    return "-".join(map(str, distance)) if isinstance(distance, (tuple, list)) else str(distance)


def permutation_texts(moves: Mapping[str, Permutation], places: int, base: int | None) -> dict[str, str]:
    """Moves as a puzzle file writes them. A move of text is in that form already."""
    given = {name: plain(move) for name, move in moves.items()}
    listed = {name: [plain(part) for part in move] for name, move in given.items() if not isinstance(move, str)}
    cycles = {name: move for name, move in listed.items() if any(map(is_row, move))}
    orders = {name: move for name, move in listed.items() if name not in cycles}
    numbers = [
        place for move in (*orders.values(), *(cycle for move in cycles.values() for cycle in move)) for place in move
    ]
    if not all(type(place) is int for place in numbers):
        raise TypeError("a move must be a list of places, a list of cycles of places, or a string")
    shift = 1 - (first_place(numbers, places) if base is None else base)

    def shifted(part: list[int]) -> str:
        return " ".join(str(place + shift) for place in part)

    for name, order in orders.items():
        if len(order) != places or order == sorted(order):
            fault = "moves nothing" if len(order) == places else f"does not list all {places} places"
            raise InputError(f"the move {name} {fault}; if it is a cycle, write it as [{tuple(order)}]", field="moves")
        given[name] = shifted(order)
    for name, move in cycles.items():
        given[name] = "".join(f"({shifted(cycle)})" for cycle in move)
    return given


def first_place(numbers: list[int], places: int) -> int:
    """Whether the places are counted from 0 or from 1, which the first or the last place shows."""
    if 0 in numbers or not numbers:
        return 0
    if max(numbers) >= places:
        return 1
    raise InputError(
        f"no move names place 0 or place {places}, so it is not clear how they are counted; give `base=0` or `base=1`",
        field="moves",
    )
