"""Waits for processes to come and to go."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

Outcome = TypeVar("Outcome")


def processes_with(folder: Path) -> list[int]:
    """Those that have a file of the folder loaded."""
    found: list[int] = []
    for maps in Path("/proc").glob("[0-9]*/maps"):
        try:
            found += [int(maps.parent.name)] if f"{folder}/" in maps.read_text() else []
        except OSError:
            pass
    return found


def eventually(probe: Callable[[], Outcome]) -> Outcome:
    for _ in range(600):
        if result := probe():
            return result
        time.sleep(0.05)
    return probe()


def survivors(folder: Path) -> list[int]:
    eventually(lambda: not processes_with(folder))
    return processes_with(folder)
