"""The class `Puzzle`, from which all work begins."""

from __future__ import annotations

import os

from . import _native
from ._errors import IncompleteError, InputError
from ._permutations import move_texts
from ._results import Heuristic, Scramble, Verdict, answer_of, census_of, solution_of
from ._text import distance_text, moves_text, plain, position_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
    from typing import IO, Any, Literal, overload

    from typing_extensions import Unpack

    from . import typing as types
    from ._results import Answer, Census, Solution

POSITION_KEYWORDS = ("start", "goal")
MOVES_KEYWORDS = ("scramble", "moves", "adjust")
CHANGES = frozenset((*POSITION_KEYWORDS, *MOVES_KEYWORDS, "words", "exit", "tolerance", "metric", "notation"))
# A change takes the place of any earlier one of its group.
ALTERNATIVES = ({"start", "scramble"}, {"goal", "words", "exit"})


def written(changes: Mapping[str, Any]) -> dict[str, Any]:
    """The changes that are not None, as the native module takes them."""
    own = {name: value for name, value in changes.items() if value is not None}
    for name, value in own.items():
        if name in POSITION_KEYWORDS:
            own[name] = position_text(value)
        elif name in MOVES_KEYWORDS:
            own[name] = moves_text(value)
        elif name == "words" and not isinstance(value, (str, os.PathLike)):
            own[name] = list(value)
    return own


def plain_keys(value: Any) -> Any:
    """The value of a puzzle file's key, with lists in place of arrays, and without the keys that are None."""
    value = plain(value)
    if isinstance(value, dict):
        return {str(key): plain_keys(own) for key, own in value.items() if own is not None}
    return [plain_keys(own) for own in value] if isinstance(value, (list, tuple, range)) else value


def file_of(keys: dict[str, Any]) -> dict[str, Any] | str:
    """A dictionary as the native module takes it: the keys of a puzzle file, or else the text of a KPuzzle."""
    if "orbits" in keys:
        import json

        return json.dumps(keys)
    for name in POSITION_KEYWORDS:
        value = keys.get(name)
        # A list of strings under `goal` is a list of goals, as in a file.
        if isinstance(value, list) and not (name == "goal" and all(isinstance(goal, str) for goal in value)):
            keys[name] = position_text(value)
    return keys


class Puzzle:
    """A puzzle: its board or its moves, its goal, and perhaps a start. It never changes, and threads may share it.

    >>> Puzzle("klotski").solve().length
    81
    >>> Puzzle("cube:3", scramble="R U R' F2").solve().moves
    ['F2', 'R', "U'", "R'"]

    Args:
        source: A name of the `catalog`; a numbered board, as text, lists or an array; the path or the text of any file
            that the command reads; or a dictionary with the keys of a puzzle file.
        **changes: The command's options that change a puzzle. The methods take them too, for one call.

    Keyword Args:
        start: A position: text, a list of cells, a list of rows or an array. None or "." is an empty cell, and so is 0
            on a numbered board.
        scramble: Moves that make the start from the solved puzzle, as text or a list.
        goal: A position, in which "?" is anything; a name such as "snail" or "cross"; or a subgroup such as "<U,R2>".
        words: The goal is any word of "english", of the file at this path, or of this list.
        exit: The goal is to bring the block with this label to the right edge.
        tolerance: How many places may differ from the goal.
        metric: What counts as one move, such as "push" or "qtm".
        moves: The only moves that a solution may use.
        adjust: Moves that are free before and after a solution.
        notation: With one empty cell, whether a move names the way of the "tile" or of the "blank", or the "piece".

    Raises:
        InputError: The puzzle or a change cannot be accepted.
    """

    __slots__ = ("_changes", "_puzzle")

    def __init__(self, source: types.Source, **changes: Unpack[types.Changes]) -> None:
        self._changes = written(changes)
        if isinstance(source, (str, os.PathLike)):
            self._puzzle = _native.Puzzle(source, self._changes)
        elif isinstance(source, dict):
            self._puzzle = _native.Puzzle(file_of(plain_keys(source)), self._changes)
        else:
            board = position_text(source)
            self._puzzle = _native.Puzzle(board, self._changes)
            # Text may have a size or an index beside its board, which the reader skips. A list has only cells.
            cells = len(board.replace("/", " ").split())
            if " " in board and self._puzzle.cells != cells:
                raise InputError(f"these {cells} cells are not a board: give rows of one length, with each tile once")

    @classmethod
    def permutation(
        cls,
        goal: types.Position,
        moves: Mapping[str, types.Permutation],
        *,
        start: types.Position | None = None,
        metric: str | None = None,
        base: Literal[0, 1] | None = None,
    ) -> Puzzle:
        """Make a puzzle whose moves rearrange one row of pieces.

        >>> puzzle = Puzzle.permutation("ABCD", {"turn": [1, 2, 3, 0], "swap": [(0, 1)]})
        >>> puzzle.solve("ACBD").length
        5

        Args:
            goal: The solved row, such as "ABCD" or range(4). Pieces with the same label are identical.
            moves: Each move's name, with a list, a list of cycles, or text as in a puzzle file. A list says where each
                place gets its piece from, so that `new = old[move]` in NumPy. The cycle (a, b, c) takes the piece in
                place a to b, that in b to c, and that in c to a.
            start: The start, if the puzzle is to have one.
            metric: "listed", the default, counts only these moves. "inverses" and "powers" allow those too.
            base: The number of the first place. It is needed only if no move names the first place or the last.
        """
        row = position_text(goal)
        places = len(row.rstrip("/").split()) if " " in row.strip() else len(row.strip())
        keys = {"kind": "permutation", "goal": row, "moves": move_texts(moves, places, base)}
        return cls(keys, start=start, metric=metric)

    @property
    def name(self) -> str | None:
        """The name in its file."""
        return self._puzzle.name

    @property
    def kind(self) -> str:
        """One of "tiles", "blocks" and "permutation"."""
        return self._puzzle.kind

    @property
    def metric(self) -> str:
        """What counts as one move."""
        return self._puzzle.metric

    @property
    def start(self) -> str | None:
        """Its own start, if it has one."""
        return self._puzzle.own_start

    def replace(self, **changes: Unpack[types.Changes]) -> Puzzle:
        """The same puzzle with these changes, which are the keywords of `Puzzle`."""
        return self._changed(written(changes))

    def solve(self, start: types.Position | None = None, **options: Unpack[types.SolveOptions]) -> Answer:
        """Find a shortest solution, or the reason why there is none.

        Other threads run meanwhile. A limit that stops the search gives an answer too, with the best solution so far.
        Ctrl-C raises KeyboardInterrupt, which has that answer as its attribute `answer`.

        Args:
            start: The position to solve, in place of the puzzle's own start.
            **options: The keywords below, and those of `Puzzle`.

        Keyword Args:
            all: List the shortest solutions, up to 1,000, and count them.
            limit: Like `all`, but list at most so many, or "all".
            count: Count the shortest solutions without listing them.
            slack: List and count the different solutions that are at most so many moves longer than the shortest.
            quick: Give a good solution without proof. With `time`, improve it until then.
            max_length: Only solutions of at most so many moves count.
            steps: Give each solution its `positions`.
            explain: Give the answer its `explanation`.
            engine: "auto", "bfs", "bidirectional", "ida" or "astar".
            heuristic: The one heuristic that IDA* is to use. `heuristics` lists them.
            work_dir: A folder in which breadth-first search goes on when the memory is full.
            time: The limit in seconds.
            memory: The limit in bytes, or as text such as "2GiB". The default is half of what is available.
            threads: How many to use. The default is one for each core.
            cache: The folder in which tables are kept, or False for none. The default is the command's.
            cache_size: The most that this folder may take.
            progress: A function that is called with each `Progress`. An exception from it stops the search.
            cancel: A `threading.Event`. Once it is set, the search ends with its answer so far.

        Raises:
            InputError: The start or an option cannot be accepted.
        """
        return solved(self._start(start, options), options)

    def solutions(
        self, start: types.Position | None = None, **options: Unpack[types.SolutionOptions]
    ) -> Generator[Solution, None, None]:
        """Iterate over all the shortest solutions, or with `slack` over longer ones too, as they are found.

        There may be any number of them, as they are not kept. The search ends when the iterator is closed or dropped.
        It takes the arguments of `solve`, and yields nothing if there is no solution. The limit `time` runs on while
        the caller works.

        >>> next(Puzzle("foxhole:H9").solutions()).length
        28

        Raises:
            IncompleteError: The time or the memory ran out before the last solution.
        """
        own = self._start(start, options)
        found = own.solutions({**options, "limit": "all"} if options.get("limit") is None else options)
        return (solution_of(fields) for fields in iter(found.take, None))

    def solve_batch(
        self, starts: types.Path | IO[str] | Iterable[types.Position], **options: Unpack[types.SolveOptions]
    ) -> Iterator[Answer]:
        """Iterate over the answers for many starts, each of which is solved when its turn comes.

        It is faster than a call of `solve` for each, since tables are built as soon as the batch will pay for them.
        A bad start gets the status "invalid", and the rest are still solved.

        Args:
            starts: Positions or scrambles, or an array or a data frame with one in each row. Or the path or the text of
                any file that the command's `--batch` reads, or such a file that is open.
            **options: As for `solve`. The limits are for each start.

        Raises:
            IncompleteError: The event `cancel` was set before the last start.
        """
        from operator import length_hint

        puzzle = self._take_changes(options, is_for_batch=True)._puzzle
        own: Iterable[_native.Start]
        if isinstance(starts, os.PathLike) or (isinstance(starts, str) and _native.names_file(starts)):
            own = puzzle.starts_of_file(starts)
        elif isinstance(starts, str):
            own = puzzle.starts_of_text(starts)
        elif hasattr(starts, "read"):
            own = puzzle.starts_of_text(starts.read())
        else:
            rows = starts.to_numpy() if hasattr(starts, "to_numpy") else starts
            own = (start_in_batch(puzzle, start, line) for line, start in enumerate(rows, 1))
        return each_solved(own, length_hint(own) or length_hint(starts), options)

    def check(
        self,
        solution: types.Moves | Solution | Answer,
        start: types.Position | None = None,
        **changes: Unpack[types.ChangesButStart],
    ) -> Verdict:
        """Play moves from the start, and say whether they are legal and reach the goal.

        >>> bool(Puzzle("1 2 3/4 0 6/7 5 8").check(["U", "L"]))
        True

        Raises:
            InputError: Something is no move of this puzzle. A move that is only illegal is reported in the verdict.
        """
        own = self._start(start, changes)
        if changes:
            raise TypeError(f"got an unexpected keyword argument {next(iter(changes))!r}")
        return Verdict(**own.check(moves_text(solution)))

    def explore(
        self,
        *,
        hardest: bool = False,
        all_layouts: bool = False,
        work_dir: types.Path | None = None,
        **options: Unpack[types.ExploreOptions],
    ) -> Census:
        """Count the positions at each distance from the start, and find the farthest.

        Args:
            hardest: Measure the distance to the nearest goal instead, among the positions that the start can reach.
            all_layouts: With `hardest`, take every way to lay the pieces on the board.
            work_dir: A folder for the layers that do not fit in memory, and for a checkpoint to resume from.
            **options: `limit`, the most farthest positions to list; the limits of `solve`; and the keywords of `Puzzle`.
        """
        return census_of(self._take_changes(options)._puzzle.explore(hardest, all_layouts, work_dir, options))

    if TYPE_CHECKING:

        @overload
        def scramble(
            self,
            number: None = None,
            *,
            seed: int | None = None,
            distance: types.Distance | None = None,
            **options: Unpack[types.Options],
        ) -> Scramble: ...
        @overload
        def scramble(
            self,
            number: int,
            *,
            seed: int | None = None,
            distance: types.Distance | None = None,
            **options: Unpack[types.Options],
        ) -> list[Scramble]: ...

    def scramble(
        self,
        number: int | None = None,
        *,
        seed: int | None = None,
        distance: types.Distance | None = None,
        **options: Unpack[types.Options],
    ) -> Scramble | list[Scramble]:
        """Draw a random position that can be solved, or a list of them.

        Args:
            number: How many to draw. With a number, the result is a list.
            seed: The same seed gives the same positions as the command's, within one release.
            distance: The moves in each start's shortest solution: a number, a range, or the least and the most.
            **options: The limits of `solve`, and the keywords of `Puzzle`.

        Raises:
            IncompleteError: There are not so many starts at that distance, or a limit came first.
        """
        for name, value in (("number", number), ("seed", seed)):
            if value is not None and not 0 <= value < 2**64:
                raise InputError(f"{name}: this must be a whole number from 0 up, below 2**64", field=name)
        distances = None if distance is None else distance_text(distance)
        puzzle = self._take_changes(options)._puzzle
        found, shortfall = puzzle.scramble(1 if number is None else number, seed, distances, options)
        scrambles = [Scramble(**fields) for fields in found]
        if shortfall is not None:
            raise IncompleteError(shortfall, scrambles)
        return scrambles[0] if number is None else scrambles

    def successors(self, position: types.Position | None = None) -> dict[str, str]:
        """Each legal move from a position, or from the start, with the position that it leads to.

        >>> Puzzle("1 2/0 3").successors()
        {'D': '0 2/1 3', 'L': '1 2/3 0'}
        """
        return dict(self._start(position, {}).successors())

    def rows(self, position: types.Position | None = None) -> list[list[Any]]:
        """A position, or the start, as a list of rows, or of sets for a permutation puzzle.

        If all the labels are numbers, the cells are ints, with 0 for an empty one. Otherwise they are strings.

        >>> Puzzle("tiles:2x2").rows("1 2/0 3")
        [[1, 2], [0, 3]]
        """
        rows = self._start(position, {}).rows()
        cells = {cell for row in rows for cell in row}
        has_blank = self.kind != "permutation" and "0" not in cells
        numbers = {cell: int(cell) for cell in cells if cell.isdecimal() and str(int(cell)) == cell}
        numbers.update({".": 0} if has_blank else {})
        return [[numbers[cell] for cell in row] for row in rows] if cells <= numbers.keys() else rows

    def heuristics(self) -> list[Heuristic]:
        """The heuristics that suit this puzzle, for the keyword `heuristic`. It builds no table."""
        return [Heuristic(**fields) for fields in self._puzzle.heuristics()]

    def build_tables(self, heuristic: str | None = None, **options: Unpack[types.Options]) -> dict[str, int]:
        """Put the puzzle's tables into the cache now, as large as `memory` allows, so that no search need build them.

        Args:
            heuristic: Build only this one's tables.
            **options: The limits of `solve`, and the keywords of `Puzzle`.

        Returns:
            What each set of tables that is ready is, and its size in bytes.

        Raises:
            IncompleteError: A limit came first. The tables that were finished are kept.
            OSError: The cache cannot be written.
        """
        return dict(self._take_changes(options)._puzzle.build_tables(heuristic, options))

    def to_toml(self) -> str:
        """The puzzle as the text of a file, which the command and the page read too."""
        return self._puzzle.to_toml()

    def svg(self) -> str:
        """A picture of the start and the goal."""
        return self._puzzle.svg()

    def _repr_svg_(self) -> str | None:
        try:
            return self.svg()
        except InputError:
            return None

    def __reduce__(self) -> tuple[Callable[[], Puzzle], tuple[()]]:
        from functools import partial

        # Its file has all that the changes have made, but for the notation. The source may be gone by then.
        return partial(type(self), self.to_toml(), notation=self._changes.get("notation")), ()

    def __repr__(self) -> str:
        parts = [self.kind, *([repr(self.name)] if self.name else []), *([f"from {self.start}"] if self.start else [])]
        return f"<fewest.Puzzle {' '.join(parts)}>"

    def _changed(self, changes: dict[str, Any], is_for_batch: bool = False) -> Puzzle:
        replaced = {name for group in ALTERNATIVES if not group.isdisjoint(changes) for name in group}
        other = object.__new__(type(self))
        other._changes = {name: value for name, value in self._changes.items() if name not in replaced} | changes
        other._puzzle = self._puzzle.changed(other._changes, is_for_batch)
        return other

    def _take_changes(self, options: Any, is_for_batch: bool = False) -> Puzzle:
        """Remove the keywords of `Puzzle` from `options`, and return the puzzle that they make."""
        changes = written({name: options.pop(name) for name in CHANGES.intersection(options)})
        return self._changed(changes, is_for_batch) if changes else self

    def _start(self, start: types.Position | None, options: Any) -> _native.Start:
        """The start that a call asks for. It removes the keywords of `Puzzle` from `options`."""
        if CHANGES.isdisjoint(options):
            return self._puzzle.start(None if start is None else position_text(start))
        # A new goal need suit only the new start, so the two are applied together.
        options["start"] = start
        return self._take_changes(options)._puzzle.start(None)


def solved(start: _native.Start, options: Mapping[str, object], starts_left: int = 0) -> Answer:
    report, exception = start.solve(options, starts_left)
    answer = answer_of(report)
    if exception is None:
        return answer
    exception.answer = answer  # type: ignore[attr-defined]
    raise exception


def start_in_batch(puzzle: _native.Puzzle, start: Any, line: int) -> _native.Start:
    try:
        text = position_text(start)
    except (InputError, TypeError) as error:
        return puzzle.invalid_start(str(error), line)
    return puzzle.start_in_batch(text, line, may_be_moves=isinstance(start, str) or plain(start) == [text])


def each_solved(starts: Iterable[_native.Start], count: int, options: Mapping[str, Any]) -> Iterator[Answer]:
    cancel = options.get("cancel")
    for done, start in enumerate(starts):
        if cancel is not None and cancel.is_set():
            raise IncompleteError("the batch was cancelled")
        yield solved(start, options, max(count - done, 0))
