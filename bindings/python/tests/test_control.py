"""Following and stopping a search."""

import itertools
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from fewest import IncompleteError, Puzzle

# Only a search that does not stop takes this long.
HANG_SECONDS = 120


@pytest.fixture
def endless():
    board = Puzzle("tiles:7x7")
    return board.replace(start=board.scramble(seed=1))


def test_progress_closes_in_on_the_length():
    seen = []
    assert Puzzle("floyd").solve(heuristic="manhattan", progress=seen.append).length == 30
    bounds = [own.lower_bound for own in seen]
    assert bounds == sorted(bounds)
    assert bounds[0] < bounds[-1] == 30
    Puzzle("pancake:4").explore(progress=seen.append)
    assert (seen[-1].layers, str(seen[-1])) == ([1, 3, 6, 11, 3], "24 positions in 5 layers")


def test_an_exception_from_progress_stops_the_search(endless):
    def stop_at_a_solution(progress):
        if progress.length:
            raise LookupError

    with pytest.raises(LookupError) as caught:
        endless.solve(progress=stop_at_a_solution)
    assert caught.value.answer.status == "feasible"
    assert endless.check(caught.value.answer.moves)


def test_a_callback_may_search_too():
    lengths = []
    Puzzle("floyd").solve(progress=lambda _: lengths.append(Puzzle("1 2/0 3").solve().length))
    assert set(lengths) == {1}


def test_other_threads_run_meanwhile_and_may_cancel(endless):
    begun, cancel = threading.Event(), threading.Event()
    with ThreadPoolExecutor() as pool:
        search = pool.submit(endless.solve, progress=lambda _: begun.set(), cancel=cancel)
        assert begun.wait(HANG_SECONDS)
        assert Puzzle("floyd").solve().length == 30
        cancel.set()
        assert "interrupted" in search.result(HANG_SECONDS).reason


def test_an_iterator_that_is_cut_short_says_so(endless):
    with pytest.raises(IncompleteError, match="time limit"):
        list(endless.solutions(time=0.1))


def test_cancel_ends_a_batch_of_easy_starts_and_an_iterator():
    cancel = threading.Event()
    answers = Puzzle("tiles:2x2").solve_batch(itertools.repeat("1 2/0 3"), cancel=cancel)
    solutions = Puzzle("foxhole:H9").solutions(cancel=cancel)
    assert (next(answers).length, next(solutions).length) == (1, 28)
    cancel.set()
    for iterator in [answers, solutions]:
        with pytest.raises(IncompleteError):
            list(iterator)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists native threads as files")
@pytest.mark.parametrize("is_interrupted", [False, True])
def test_an_iterators_search_ends_when_it_is_dropped_or_interrupted(endless, is_interrupted):
    def interrupt():
        raise KeyboardInterrupt

    def note(progress):
        searcher.append(threading.get_native_id())
        begun.set()

    begun, searcher = threading.Event(), []
    solutions = endless.solutions(progress=note, cancel=SimpleNamespace(is_set=interrupt), threads=1)
    assert begun.wait(HANG_SECONDS)
    if is_interrupted:
        # The exception is kept, as a notebook keeps its last one.
        with pytest.raises(KeyboardInterrupt) as _kept:
            next(solutions)
    del solutions
    thread = Path(f"/proc/self/task/{searcher[0]}")
    assert any(time.sleep(0.1) or not thread.exists() for _ in range(10 * HANG_SECONDS))


@pytest.mark.parametrize(
    "script",
    [
        "solutions = puzzle.solutions(); next(solutions)",
        "next(puzzle.solutions(progress=lambda _: time.sleep(0.001)))",
        "threading.Thread(target=search_for_ever, daemon=True).start()",
    ],
)
def test_a_search_that_is_under_way_lets_the_program_end(script):
    before = """
import fewest, threading, time
puzzle = fewest.Puzzle("foxhole:H9")
def search_for_ever():
    while True: fewest.Puzzle("floyd").solve(progress=lambda _: time.sleep(0.01), heuristic="manhattan")
"""
    for _ in range(3):
        whole = before + script + "\ntime.sleep(0.2)"
        done = subprocess.run([sys.executable, "-c", whole], capture_output=True, timeout=HANG_SECONDS, check=False)
        assert (done.returncode, done.stderr) == (0, b"")


INTERRUPTED = """
import signal, threading, fewest
signal.signal(signal.SIGINT, signal.default_int_handler)
board = fewest.Puzzle("tiles:7x7")
board = board.replace(start=board.scramble(seed=1))
threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    print(fewest.Puzzle("floyd").solve().length)
"""


@pytest.mark.parametrize(
    "call",
    [
        "board.solve(threads=2)",
        "board.solve(quick=True, time=9999)",
        "list(board.solutions())",
        "list(board.solve_batch([board.start]))",
        "board.explore(threads=2)",
        "board.scramble(10**12)",
        "fewest.Puzzle('cube:3').build_tables(memory='2GiB', threads=2)",
    ],
)
def test_ctrl_c_stops_any_work_and_the_next_call_succeeds(call):
    script = [sys.executable, "-c", INTERRUPTED.format(call=call)]
    assert subprocess.run(script, capture_output=True, timeout=HANG_SECONDS, check=True).stdout.strip() == b"30"


def test_the_command_has_its_exit_codes(program):
    def code(*arguments):
        return subprocess.run([program, *arguments], capture_output=True, check=False).returncode

    assert [code("solve", "floyd"), code("solve", "2 1/3 0"), code("solve"), code("--help")] == [0, 1, 2, 0]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no death by a signal")
def test_ctrl_c_ends_the_command_by_its_signal(program):
    arguments = [program, "solve", "tiles:2x2", "--batch", "-", "--quiet"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print("1 2/0 3", file=process.stdin, flush=True)
        assert process.stdout.readline() == "L\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(HANG_SECONDS) == -signal.SIGINT
