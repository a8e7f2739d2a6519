"""Provably shortest solutions to sliding and permutation puzzles.

>>> import fewest
>>> fewest.Puzzle([[1, 2, 3], [4, 0, 6], [7, 5, 8]]).solve().moves
['U', 'L']
>>> fewest.Puzzle("floyd").solve(count=True).count
10

Begin with `Puzzle`. `catalog` lists the puzzles that have names.
"""

import atexit

from . import _native
from ._errors import Error, IncompleteError, InputError, PuzzleWarning
from ._puzzle import Puzzle
from ._results import Answer, Census, Heuristic, Progress, Scramble, Solution, Stats, Verdict

__all__ = [
    "Answer",
    "Census",
    "Error",
    "Heuristic",
    "IncompleteError",
    "InputError",
    "Progress",
    "Puzzle",
    "PuzzleWarning",
    "Scramble",
    "Solution",
    "Stats",
    "Verdict",
    "catalog",
    "release_memory",
]
__version__: str = _native.VERSION

atexit.register(_native.prepare_exit)


def catalog() -> dict[str, str]:
    """The names that `Puzzle` takes, each with what it is. A family has an example of its size, as in `tiles:4x4`."""
    return dict(_native.catalog())


def release_memory() -> None:
    """Free the tables of the last search, which are otherwise kept for the next search of the same puzzle."""
    _native.release_memory()
