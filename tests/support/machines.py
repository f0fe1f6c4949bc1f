"""Captured machines, for --sysroot. Only the H200's is the project's own."""

import tarfile
from pathlib import Path

import pytest

from support.program import DATA, SHARED


def unpack(name: str, folder: Path) -> Path:
    """A tree of its own, which the test may change. Skips the test if the capture is not there."""
    archives = [place / "machines" / f"{name}.tar.gz" for place in (DATA, SHARED)]
    archive = next((path for path in archives if path.exists()), None)
    if not archive:
        pytest.skip("../shared/machines is not there")
    with tarfile.open(archive) as tar:
        tar.extractall(folder / name)
    return next((folder / name).glob("**/sys/bus")).parents[1]
