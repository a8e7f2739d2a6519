"""Each method gives what the command gives."""

import io
import itertools
import pickle
from pathlib import Path
from xml.etree import ElementTree

import fewest
import numpy as np
import pandas as pd
import pytest
from fewest import IncompleteError, Puzzle


def flags(keywords):
    pairs = [
        ["--" + name.replace("_", "-"), *([] if value is True else [str(value)])] for name, value in keywords.items()
    ]
    return list(itertools.chain(*pairs))


def assert_same(answer, printed):
    """Compares all that does not depend on the clock or the cache."""
    assert vars(answer).keys() == printed.keys()
    for name in printed.keys() - {"stats", "solutions", "count"}:
        assert getattr(answer, name) == printed[name]
    assert answer.count == (int(printed["count"]) if "count" in printed else None)
    for solution, fields in zip(answer.solutions, printed["solutions"], strict=True):
        for name, value in fields.items():
            assert getattr(solution, name) == (value.split() if name in ("moves", "before", "after") else value)


@pytest.mark.parametrize(
    ("source", "keywords"),
    [
        ("floyd", {"limit": 3, "steps": True}),
        ("floyd", {"max_length": 20}),
        ("1 2/0 3", {"slack": 10, "notation": "blank"}),
        ("2 1 3/4 5 6/7 0 8", {"tolerance": 2, "engine": "bfs"}),
        ("foxhole:H9", {"count": True}),
        ("foxhole:X24", {"all": True}),
        ("rush-hour", {"start": "..AA/XX.B/...B/...."}),
        ("cube:3", {"scramble": "U R F U2", "adjust": "U"}),
        ("cube:3", {"scramble": "R F D2", "goal": "cross", "metric": "qtm", "moves": "R,F,D"}),
    ],
)
def test_solve(command, source, keywords):
    assert_same(Puzzle(source).solve(**keywords), *command("solve", source, *flags(keywords)))


def test_a_named_heuristic_expands_the_commands_nodes(command):
    keywords = {"heuristic": "manhattan", "threads": 1}
    (printed,) = command("solve", "floyd", *flags(keywords))
    fewest.release_memory()
    assert Puzzle("floyd").solve(**keywords).stats.expanded == printed["stats"]["expanded"]


def test_check_explore_and_scramble(command):
    floyd = Puzzle("floyd")
    verdict = floyd.check(["D", "D", "D"])
    assert not verdict
    assert [vars(verdict)] == command("check", "floyd", "--solution", "D D D")
    census = Puzzle("tiles:3x2").explore(hardest=True, limit=1)
    assert [vars(census)] == command("explore", "tiles:3x2", "--hardest", "--limit", "1")
    assert [vars(own) for own in floyd.scramble(3, seed=5)] == command("scramble", "floyd", "-n", "3", "--seed", "5")
    for distance in [range(4, 7), (4, 6), "4-6"]:
        level = floyd.scramble(seed=5, distance=distance)
        assert [vars(level)] == command("scramble", "floyd", "--distance", "4-6", "--seed", "5")
    assert floyd.solve(level).length == level.distance


def test_too_few_starts_are_kept_in_the_error():
    with pytest.raises(IncompleteError, match="only 2 starts") as caught:
        Puzzle("floyd").scramble(5, distance=1)
    assert {own.position for own in caught.value.found} == {"1 2 3/4 5 0/7 8 6", "1 2 3/4 5 6/7 0 8"}


def test_a_batch_file_in_every_form(command):
    text = "# stacks\n2 1 3 4\n\n1 1 3 4\nf3 f2\n"
    Path("stacks.txt").write_text(text)
    printed = command("solve", "pancake:4", "--batch", "stacks.txt")
    assert [own["status"] for own in printed] == ["optimal", "invalid", "optimal"]
    for starts in ["stacks.txt", Path("stacks.txt"), text, io.StringIO(text)]:
        for answer, own in zip(Puzzle("pancake:4").solve_batch(starts), printed, strict=True):
            assert_same(answer, own)


def test_a_fault_of_the_keywords_ends_a_batch():
    for keywords in [{"heuristic": "linear"}, {"quick": True, "count": True}]:
        with pytest.raises(fewest.InputError):
            next(Puzzle("tiles:2x2").solve_batch(["1 2/0 3"], **keywords))


def test_a_file_of_scrambles(command, repository):
    stored = repository / "tests/stored/puzzles-1"
    puzzle, starts = stored / "permutation.toml", stored / "starts.scr"
    for answer, own in zip(
        Puzzle(puzzle).solve_batch(starts), command("solve", puzzle, "--batch", starts), strict=True
    ):
        assert_same(answer, own)


def test_a_batch_of_lists_arrays_or_without_end():
    small = Puzzle("tiles:2x2")
    answers = list(small.solve_batch([[1, 2, 0, 3], "", [1, 1, 0, 3], "2 1/3 0"]))
    assert [own.status for own in answers] == ["optimal", "invalid", "invalid", "impossible"]
    assert [own.line for own in answers] == [1, 2, 3, 4]
    assert [own.length for own in small.solve_batch(np.array([[[1, 2], [0, 3]], [[0, 2], [1, 3]]]))] == [1, 2]
    assert next(small.solve_batch(itertools.repeat([1, 2, 0, 3]), notation="piece")).moves == ["3"]
    assert [own.moves for own in Puzzle("cube:3").solve_batch(["R", "F2"])] == [["R'"], ["F2"]]


def test_each_row_of_a_data_frame_is_one_start_and_nothing_in_it_is_guessed():
    small = Puzzle("tiles:2x2")
    assert [own.length for own in small.solve_batch(pd.DataFrame([[1, 2, 0, 3], [1, 2, None, 3]]))] == [1, None]
    assert [own.length for own in small.solve_batch([[7, 1, 2, 0, 3], None, [1, 2, 0, 3]])] == [None, None, 1]
    assert [own.length for own in Puzzle("cube:3").solve_batch(pd.DataFrame({"R": ["U F", "U"]}))] == [2, 1]


@pytest.mark.parametrize(
    ("source", "keywords"),
    [
        ("floyd", {"steps": True}),
        ("1 2/0 3", {"slack": 10}),
        ("cube:3", {"scramble": "U R F", "adjust": "U"}),
        ("2 1/3 0", {}),
        ("floyd", {"max_length": 20}),
    ],
)
def test_the_iterator_gives_the_listed_solutions(source, keywords):
    assert list(Puzzle(source).solutions(**keywords)) == Puzzle(source).solve(all=True, **keywords).solutions


def test_the_iterator_passes_the_usual_limit():
    solutions = list(itertools.islice(Puzzle("foxhole:H9").solutions(), 1500))
    assert len({tuple(own.moves) for own in solutions}) == 1500


def test_tables_are_built_into_the_cache_that_is_named():
    eight = Puzzle("tiles:3x3")
    assert [own.name for own in eight.heuristics()][:3] == ["none", "manhattan", "additive-5-3"]
    fewest.release_memory()
    assert eight.solve("8 7 6/5 4 3/2 1 0", heuristic="additive-5-3", cache=False).length == 30
    assert not Path("cache").exists()
    assert Puzzle("tiles:4x4").build_tables("additive-5-5-5", cache="mine")
    assert any(Path("mine").iterdir())


def test_puzzles_and_results_can_be_pickled():
    for puzzle in [Puzzle("floyd", metric="push"), Puzzle.permutation("ABC", {"a": [1, 2, 0]}, start="BCA")]:
        answer, copy = puzzle.solve(all=True), pickle.loads(pickle.dumps(puzzle))
        assert copy.solve(all=True).solutions == answer.solutions
        assert pickle.loads(pickle.dumps(answer)) == answer
    with pytest.raises(fewest.Error, match="cannot be drawn"):
        pickle.loads(pickle.dumps(answer)).svg()


def test_a_users_text_stays_text_in_a_notebook():
    name = '"><script>alert(1)</script>'
    puzzle = Puzzle({"kind": "tiles", "name": name, "start": "A.B", "goal": ".AB"})
    assert name in ElementTree.fromstring(puzzle._repr_svg_()).itertext()
    frame = ElementTree.fromstring(puzzle.solve()._repr_html_())
    assert (frame.tag, frame.get("sandbox"), len(frame)) == ("iframe", "allow-scripts", 0)
    assert "<script>alert" not in frame.get("srcdoc")


def test_each_puzzle_of_the_catalog_has_a_picture_but_a_huge_one_has_none():
    for name in fewest.catalog():
        assert ElementTree.fromstring(Puzzle(name)._repr_svg_()).find("{*}svg") is not None
    assert Puzzle("tiles:150x150")._repr_svg_() is None
