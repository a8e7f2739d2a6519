"""Writes moves that are lists or cycles as a puzzle file has them, with places counted from 1."""

from __future__ import annotations

from ._errors import InputError
from ._text import is_row, plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from .typing import Permutation


def move_texts(moves: Mapping[str, Permutation], places: int, base: int | None) -> dict[str, str]:
    """Each move as text. One that is text already is left as it is."""
    if not hasattr(moves, "items"):
        raise TypeError("moves must be a dictionary from each move's name to its list or its cycles")
    texts = {name: move for name, move in moves.items() if isinstance(move, str)}
    if texts and base == 0:
        raise fault(next(iter(texts)), "is text, which counts places from 1; with `base=0`, give a list of cycles")
    listed = {name: as_list(move) for name, move in moves.items() if name not in texts}
    numbers = {name: named_places(name, move) for name, move in listed.items()}
    first = first_place([place for own in numbers.values() for place in own], places) if base is None else base

    def written(part: list[int]) -> str:
        return " ".join(str(place + 1 - first) for place in part)

    for name, move in listed.items():
        for place in numbers[name]:
            if not first <= place < first + places:
                raise fault(name, f"has {place}, but the places are counted from {first} to {first + places - 1}")
        if any(map(is_row, move)):
            texts[name] = "".join(f"({written(cycle)})" for cycle in move)
        elif len(move) == places and move != sorted(move):
            texts[name] = written(move)
        else:
            why = "moves nothing" if len(move) == places else f"does not list all {places} places"
            raise fault(name, f"{why}; if it is a cycle, write it as [{tuple(move)}]")
    return {name: texts[name] for name in moves}


def fault(name: str, what: str) -> InputError:
    return InputError(f"the move {name} {what}", field="moves")


def as_list(move: Any) -> list[Any]:
    """A list of places or of cycles.

    Other things can be iterated too, but would be misread: a dictionary gives only its keys, and a permutation of SymPy
    says where each piece goes, and not where it comes from.
    """
    move = plain(move)
    if not isinstance(move, (list, tuple, range)):
        raise TypeError(f"a move must be a list of places, a list of cycles or a string, not {type(move).__name__}")
    return [as_list(part) if is_row(part) else plain(part) for part in move]


def named_places(name: str, move: list[Any]) -> list[int]:
    """The places in a list or in all its cycles, each of which may come only once."""
    places = [place for cycle in move for place in cycle] if all(map(is_row, move)) else move
    seen = set()
    for place in places:
        if type(place) is not int:
            raise TypeError(f"the move {name} must have only places or only cycles of places, and has {place!r}")
        if place in seen:
            raise fault(name, f"has the place {place} twice")
        seen.add(place)
    return places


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
