"""What searches return. Each class has the fields of the command's JSON, and one that does not apply is None."""

from __future__ import annotations

from ._errors import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from . import _native
    from .typing import Status

    # To a type checker, a SimpleNamespace would have every attribute, misspelt or not.
    class Record:
        def __init__(self, **fields: Any) -> None: ...

else:
    from types import SimpleNamespace as Record

# The player's page is about this high, for a board of a usual size.
PLAYER_HEIGHT = 640


class Solution(Record):
    """One solution, which Fewest has replayed by the puzzle's rules.

    Attributes:
        moves: The moves, as `Puzzle.check` takes them.
        length: How many they are.
        end: The position that they reach.
        before: With `adjust`, the free moves that come before them.
        after: With `adjust`, the free moves that come after them.
        positions: With `steps`, the position before and after each of the moves.
    """

    moves: list[str]
    length: int
    end: str
    before: list[str]
    after: list[str]
    positions: list[str] | None

    def __str__(self) -> str:
        before, after = ([f"({' '.join(free)})"] if free else [] for free in (self.before, self.after))
        return " ".join(before + self.moves + after)


def solution_of(fields: dict[str, Any]) -> Solution:
    moves = fields["moves"].split()
    before, after = fields.get("before", "").split(), fields.get("after", "").split()
    return Solution(
        moves=moves, length=len(moves), end=fields["end"], before=before, after=after, positions=fields.get("positions")
    )


class Stats(Record):
    """The work behind an answer.

    Attributes:
        expanded: The nodes expanded, over all iterations and threads.
        seconds: The time taken.
        table_seconds: The part of it that went on building and loading tables.
        engine: The last exact engine that searched, or "proof" or "none".
    """

    expanded: int
    seconds: float
    table_seconds: float
    engine: str


class Drawable(Record):
    """A result that can be drawn. A copy that has been pickled keeps the fields alone."""

    # A slot is not among the fields that a SimpleNamespace shows, compares and pickles.
    __slots__ = ("_report",)
    _report: _native.Answer | _native.Census

    def svg(self) -> str:
        """The picture that the command's `--svg` writes."""
        return self._drawn().svg()

    def html(self) -> str:
        """The page that the command's `--html` writes. It needs no network."""
        return self._drawn().html()

    def _drawn(self) -> _native.Answer | _native.Census:
        if not hasattr(self, "_report"):
            raise Error("a copy of a result cannot be drawn: draw it before it is pickled or copied")
        return self._report

    def __str__(self) -> str:
        return self._report.text() if hasattr(self, "_report") else repr(self)

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text(str(self))


class Answer(Drawable):
    """What `Puzzle.solve` found. It is true if a solution was found, whether or not that is listed.

    It prints as the command's text, and a notebook shows it as a player.

    Attributes:
        status: "optimal"; "feasible" (solved, but not proved shortest); "impossible"; "unknown" (a limit came first);
            or "invalid" (a bad start of a batch).
        metric: What counts as one move.
        length: The moves in a solution, or with `slack` in the shortest.
        lower_bound: The shortest length that has not been ruled out.
        solutions: The solutions that were asked for, in the order of their moves.
        count: With `all`, `count` or `slack`, how many solutions there are, unless a limit stopped the counting.
        reason: Why there is no solution, what stopped the search, or what is wrong with the start.
        explanation: With `explain`, how the answer was reached.
        stats: The work that it took. Only an invalid start has none.
        line: In a batch, the start's line in the file, or its place in the list, counted from 1.
        name: In a batch, the name that the file gives the start.
        start: The position that was drawn, if a file of scrambles asks for a random one.
        exit: The block that had to reach the right edge.
        tolerance: How many places may differ from the goal, unless that is 0.
    """

    status: Status
    metric: str
    length: int | None = None
    lower_bound: int | None = None
    solutions: list[Solution]
    count: int | None = None
    reason: str | None = None
    explanation: list[str] | None = None
    stats: Stats | None = None
    line: int | None = None
    name: str | None = None
    start: str | None = None
    exit: str | None = None
    tolerance: int | None = None

    def __bool__(self) -> bool:
        return self.length is not None

    @property
    def moves(self) -> list[str] | None:
        """The moves of the first solution, if any is listed."""
        return self.solutions[0].moves if self.solutions else None

    def _repr_html_(self) -> str | None:
        import html

        try:
            page = self.html()
        except Error:
            return None
        # The frame keeps the page's styles and keys apart from the notebook's.
        return (
            f'<iframe title="The solution" sandbox="allow-scripts" allow="clipboard-write" srcdoc="{html.escape(page)}" '
            f'style="width: 100%; height: {PLAYER_HEIGHT}px; border: 0; resize: vertical"></iframe>'
        )


def answer_of(report: _native.Answer) -> Answer:
    fields = report.fields()
    fields["solutions"] = [solution_of(solution) for solution in fields["solutions"]]
    if "count" in fields:
        fields["count"] = int(fields["count"])
    if "stats" in fields:
        fields["stats"] = Stats(**fields["stats"])
    answer = Answer(**fields)
    answer._report = report
    return answer


class Census(Drawable):
    """What `Puzzle.explore` found. It prints as the command's text, and a notebook shows it as a plot.

    Attributes:
        layers: The number of positions at each distance.
        positions: Their sum.
        depth: The greatest distance that was counted.
        complete: Whether the census was finished.
        farthest: Positions of the last layer, if it was.
        farthest_complete: Whether those are the whole last layer.
        metric: What counts as one move.
        layouts: With `all_layouts`, how many layouts there are, solvable or not.
        resumed_at: The depth of the checkpoint, if it resumed from one.
        reason: What stopped the census or cut its list short, or why no goal can be reached.
    """

    layers: list[int]
    positions: int
    depth: int
    complete: bool
    farthest: list[str]
    farthest_complete: bool
    metric: str
    layouts: int | None = None
    resumed_at: int | None = None
    reason: str | None = None

    def _repr_svg_(self) -> str | None:
        return self.svg() if hasattr(self, "_report") else None


def census_of(report: _native.Census) -> Census:
    census = Census(**report.fields())
    census._report = report
    return census


class Verdict(Record):
    """What `Puzzle.check` found. It is true if the moves are a solution.

    Attributes:
        legal: Whether all the moves could be made.
        solved: Whether they are legal and reach the goal.
        length: How many of them could be made.
        end: The position that those reach.
        reason: Why they are not a solution.
    """

    legal: bool
    solved: bool
    length: int
    end: str
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.solved


class Scramble(Record):
    """A random start. It prints as its position, and may be given wherever a position may.

    Attributes:
        position: The start.
        distance: If one was asked for, the moves in its shortest solution.
        uniform: If a distance was asked for, whether all starts at that distance had the same chance.
    """

    position: str
    distance: int | None = None
    uniform: bool | None = None

    def __str__(self) -> str:
        return self.position


class Heuristic(Record):
    """A heuristic that suits a puzzle.

    Attributes:
        name: Its name for the keyword `heuristic`.
        description: What it is, in words.
        table_bytes: About how much memory its tables take.
        build_seconds: About how long one thread takes to build them.
    """

    name: str
    description: str
    table_bytes: int
    build_seconds: float


class Progress(Record):
    """What a search has done so far, as the callback `progress` gets it. It prints as its text.

    Attributes:
        text: One line for a person, such as "between 28 and 34 moves; searching".
        lower_bound: The shortest length that has not been ruled out.
        length: The moves in the best solution so far.
        expanded: The nodes expanded, or in a census the positions counted.
        layers: In a census, the number of positions at each distance.
    """

    text: str
    lower_bound: int
    length: int | None
    expanded: int
    layers: list[int] | None

    def __str__(self) -> str:
        return self.text
