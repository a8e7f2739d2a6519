"""Puzzles, positions and moves, in the forms that Python has them."""

import itertools
import pickle
import random
from pathlib import Path

import fewest
import numpy as np
import pandas as pd
import pytest
from fewest import InputError, Puzzle

ROWS = [[4, 1, 3], [7, 2, 6], [0, 5, 8]]
SIDING = "kind = 'tiles'\nstart = '#.##/ABC.'\ngoal = '#?##/BA??'\n"


@pytest.mark.parametrize(
    "board",
    [
        "4 1 3/7 2 6/0 5 8",
        "4,1,3\r\n7,2,6\r\n,5,8\r\n",
        ROWS,
        (4, 1, 3, 7, 2, 6, None, 5, 8),
        [["4", "1", "3"], ["7", "2", "6"], [" ", "5", "8"]],
        np.array(ROWS),
        np.array(ROWS, dtype=np.uint8).ravel(),
        np.array(ROWS, dtype=float),
        np.asfortranarray(ROWS),
        pd.DataFrame(ROWS),
        [np.array(row) for row in ROWS],
        list(np.array(ROWS).ravel()),
    ],
)
def test_every_form_of_a_board_is_the_same_board(board):
    assert Puzzle(board).rows() == ROWS
    assert Puzzle("tiles:3x3").solve(board).moves == ["D", "D", "L", "U", "U", "L"]


def test_a_single_row_or_column_keeps_its_shape():
    assert Puzzle([[1, 2, 0, 3]]).rows() == [[1, 2, 0, 3]]
    assert Puzzle([[1], [0], [2]]).rows() == [[1], [0], [2]]
    assert Puzzle("pancake:4").solve([[2, 1, 3, 4]]).moves == ["f2"]
    assert Puzzle("burnt-pancake:3").rows(["2+1", 1, 3]) == [["2+1", "1", "3"]]


@pytest.mark.parametrize(
    ("board", "kind"),
    [
        ([[1, 2], [3]], InputError),
        ([], InputError),
        ([[1, 2, 3], [4, 5, 6], [7, 0, 8], [9]], InputError),
        ([[2, 2], [1, 2], [0, 3]], InputError),
        (["1 2", "3 0"], InputError),
        ([[1, 2], 3], TypeError),
        ([[1.5, 2], [3, 0]], TypeError),
        (np.zeros((2, 2, 2), dtype=int), TypeError),
        (7, TypeError),
        (b"1 2/3 0", TypeError),
    ],
)
def test_what_is_no_board_is_refused(board, kind):
    with pytest.raises(kind):
        Puzzle(board)


def test_a_file_may_be_a_name_a_path_its_text_or_its_keys():
    Path("siding.toml").write_text(SIDING, encoding="utf-16")
    keys = {"kind": "tiles", "start": [list("#.##"), list("ABC.")], "goal": "#?##/BA??", "name": None}
    for source in ["siding.toml", Path("siding.toml"), SIDING, keys, Puzzle(SIDING).to_toml()]:
        assert Puzzle(source).solve().length == 7
    with pytest.raises(InputError, match=r"there is no file lost\.toml"):
        Puzzle("lost.toml")


def test_a_file_is_read_only_once():
    Path("siding.toml").write_text(SIDING)
    puzzle = Puzzle("siding.toml")
    Path("siding.toml").unlink()
    assert puzzle.solve(metric="path").length < 7


def test_what_the_first_release_stored_opens(repository):
    files = sorted((repository / "tests/stored/puzzles-1").glob("*.toml"))
    assert len(files) > 3
    assert {Puzzle(file).kind for file in files} == {"tiles", "blocks", "permutation"}


def test_an_error_has_its_line_and_can_be_pickled():
    Path("bad.toml").write_text("kind = 'tiles'\nstrat = 'AB.'\n")
    with pytest.raises(ValueError, match=r"bad\.toml, line 2") as caught:
        Puzzle("bad.toml")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.line, error.field, error.text) == (2, "bad.toml", "strat = 'AB.'")


@pytest.mark.parametrize(
    ("keywords", "field"),
    [
        ({"start": [1, 2]}, "start"),
        ({"metric": "qtm"}, "metric"),
        ({"heuristic": "linear"}, "heuristic"),
        ({"engine": "dfs"}, "engine"),
        ({"time": -1}, "time"),
        ({"time": float("nan")}, "time"),
        ({"threads": 0}, "threads"),
        ({"slack": -1}, "slack"),
        ({"memory": "much"}, "memory"),
        ({"words": "lost.txt"}, "words"),
    ],
)
def test_a_bad_value_is_blamed_on_its_keyword(keywords, field):
    with pytest.raises(InputError) as caught:
        Puzzle("floyd").solve(**keywords)
    assert caught.value.field == field


def test_a_misspelt_keyword_or_a_wrong_type_is_a_type_error():
    floyd = Puzzle("floyd")
    for call in [floyd.solve, floyd.explore, floyd.scramble, floyd.replace, lambda **own: floyd.check("U", **own)]:
        with pytest.raises(TypeError, match="metirc"):
            call(metirc="push")
    with pytest.raises(TypeError, match="max_length must be a whole number"):
        floyd.solve(max_length="30")


def test_hints_are_keywords_and_not_flags():
    assert Puzzle("0 1 3/8 2 4/7 6 5").solve().reason.endswith('Try `goal="snail"`.')


def test_a_change_for_one_call_leaves_the_puzzle_as_it_was():
    cube = Puzzle("cube:3", scramble=["R", "U2"], metric="qtm")
    assert [cube.solve(metric="htm").length, cube.solve().length, cube.solve(scramble="F").length] == [2, 3, 1]
    assert cube.solve(Puzzle("cube:3", scramble="F2").start, moves=["F"]).moves == ["F", "F"]
    letters = Puzzle.permutation("ABC", {"swap": "(1 2)"}, start="BAC").replace(goal="BAC")
    assert [letters.solve().length, letters.solve(words={"abc"}).length] == [0, 1]


def test_ignored_input_is_a_warning_at_the_callers_line():
    with pytest.warns(fewest.PuzzleWarning, match="3") as caught:
        assert len(list(Puzzle("tiles:2x2").solve_batch("3\n1 2/0 3\n"))) == 1
    assert caught[0].filename == __file__


def test_a_move_may_be_a_list_or_cycles_counted_from_0_or_1():
    forms = [
        {"a": [1, 2, 0, 3], "b": [0, 1, 3, 2]},
        {"a": np.array([2, 3, 1, 4]), "b": (1, 2, 4, 3)},
        {"a": [(0, 2, 1)], "b": [(2, 3)]},
        {"a": [[1, 3, 2]], "b": np.array([[3, 4]])},
        {"a": "(1 3 2)", "b": [(2, 3), (0,)]},
    ]
    for moves in forms:
        assert Puzzle.permutation("ABCD", moves).successors("ABCD") == {"a": "BCAD", "b": "ABDC"}


def test_moves_that_could_mean_two_things_are_refused():
    with pytest.raises(InputError, match="base=0"):
        Puzzle.permutation("ABCD", {"a": [(1, 2)]})
    after = [Puzzle.permutation("ABCD", {"a": [(1, 2)]}, base=base).successors("ABCD")["a"] for base in (0, 1)]
    assert after == ["ACBD", "BACD"]
    for cycle in [(1, 2, 3, 4), (0, 1)]:
        with pytest.raises(InputError, match="if it is a cycle"):
            Puzzle.permutation("ABCD", {"a": cycle})


@pytest.mark.parametrize(
    ("moves", "keywords", "message"),
    [
        ({"a": {0: 1, 1: 0, 2: 2, 3: 3}}, {}, "not dict"),
        ({"a": [{0, 1}]}, {}, "not set"),
        ([[1, 0, 2, 3]], {}, "dictionary"),
        ({"a": "(1 2)"}, {"base": 0}, "counts places from 1"),
        ({"a": [(0, 5)]}, {}, "has 5, but the places are counted from 0 to 3"),
        ({"a": [1, 1, 2, 3]}, {}, "place 1 twice"),
    ],
)
def test_a_bad_move_is_explained_in_the_users_numbers(moves, keywords, message):
    with pytest.raises((InputError, TypeError), match=message):
        Puzzle.permutation("ABCD", moves, **keywords)


@pytest.mark.parametrize("seed", range(20))
def test_random_permutation_puzzles_agree_with_plain_search(seed):
    generator = random.Random(seed)
    orders = list(itertools.permutations(range(5)))
    moves = dict(zip("ab", generator.sample(orders[1:], 2), strict=True))
    start = generator.choice(orders)
    distances, layer = {start: 0}, [start]
    for position in layer:
        for move in moves.values():
            after = tuple(position[place] for place in move)
            if after not in distances:
                distances[after] = distances[position] + 1
                layer.append(after)
    assert Puzzle.permutation(range(5), moves).solve(start).length == distances.get(orders[0])
