"""Turns a search that calls back with each solution into an iterator, by running it on a thread of its own."""

from __future__ import annotations

import queue
import threading
from typing import TYPE_CHECKING, Any

from ._errors import IncompleteError
from ._results import Solution, solution_of

if TYPE_CHECKING:
    from collections.abc import Generator

    from . import _native

# The search waits when it is so many solutions ahead of its reader.
MOST_WAITING = 256
# Windows does not interrupt a wait for Ctrl-C, so no wait is longer than this.
WAIT_SECONDS = 0.1


def solutions(start: _native.Start, keywords: dict[str, Any]) -> Generator[Solution, None, None]:
    # The last item is the search's answer or its exception.
    found: queue.SimpleQueue[dict[str, Any] | _native.Answer | BaseException] = queue.SimpleQueue()
    room, stop = threading.Semaphore(MOST_WAITING), threading.Event()
    callers_stop = keywords.get("cancel") or stop
    is_closed = False

    def receive(fields: dict[str, Any]) -> None:
        room.acquire()
        if is_closed:
            raise GeneratorExit
        found.put(fields)

    def search() -> None:
        try:
            answer, exception = start.solve({**keywords, "cancel": stop}, receive=receive)
            found.put(exception or answer)
        except BaseException as exception:  # noqa: BLE001 - the reader raises it again.
            found.put(exception)

    # An iterator that is left unfinished must not keep the program from ending.
    threading.Thread(target=search, daemon=True).start()
    try:
        while True:
            if callers_stop.is_set():
                stop.set()
            try:
                item = found.get(timeout=WAIT_SECONDS)
            except queue.Empty:
                continue
            if not isinstance(item, dict):
                break
            room.release()
            yield solution_of(item)
    finally:
        is_closed = True
        stop.set()
        # The search may be waiting for room.
        room.release()
    if isinstance(item, BaseException):
        raise item
    if item.is_cut_short():
        raise IncompleteError(item.fields()["reason"])
