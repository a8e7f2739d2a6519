"""The types of arguments, for annotating programs that use Fewest.

Importing the standard `typing` takes longer than solving a hundred 8-puzzles. So no other module of the package imports
it, or this one, at run time. Each sets its own `TYPE_CHECKING`, which type checkers take to be true.
"""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

from ._results import Heuristic, Progress, Scramble


class Array(Protocol):
    """An array of NumPy, or of a library like it."""

    def tolist(self) -> Any: ...


class Event(Protocol):
    """An event of `threading` or `multiprocessing`."""

    def is_set(self) -> bool: ...


Path: TypeAlias = str | PathLike[str]
# The items of a list are cells or rows of cells. A checker would refuse rows that mix numbers with "?" or None.
Position: TypeAlias = str | Sequence[Any] | Array | Scramble
Moves: TypeAlias = str | Iterable[str | int]
Permutation: TypeAlias = str | Sequence[int] | Sequence[Sequence[int]] | Array
Distance: TypeAlias = int | range | tuple[int, int] | str
Source: TypeAlias = Position | PathLike[str] | dict[str, Any]
Status: TypeAlias = Literal["optimal", "feasible", "impossible", "unknown", "invalid"]


class ChangesButStart(TypedDict, total=False):
    scramble: Moves | None
    goal: Position | PathLike[str] | None
    words: Path | Iterable[str] | None
    exit: str | None
    tolerance: int | None
    metric: str | None
    moves: Moves | None
    adjust: Moves | None
    notation: Literal["tile", "blank", "piece"] | None


class Changes(ChangesButStart, total=False):
    start: Position | PathLike[str] | None


class Limits(TypedDict, total=False):
    time: float | None
    memory: float | str | None
    threads: int | None
    cache: Path | bool | None
    cache_size: float | str | None
    progress: Callable[[Progress], object] | None
    cancel: Event | None


class Options(Changes, Limits, total=False):
    pass


class ExploreOptions(Options, total=False):
    limit: int | Literal["all"] | None


class SolutionOptions(ChangesButStart, Limits, total=False):
    limit: int | Literal["all"] | None
    slack: int | None
    max_length: int | None
    steps: bool
    engine: Literal["auto", "bfs", "bidirectional", "ida", "astar"] | None
    heuristic: str | Heuristic | None
    work_dir: Path | None


class SolveOptions(SolutionOptions, total=False):
    all: bool
    count: bool
    quick: bool
    explain: bool
