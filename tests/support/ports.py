"""Runs builds for other systems, with what ci/portable and ci/ports leave in build/."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .program import ROOT, Result, run

ARCHIVES = ROOT / "build/portable"
CROSS = ROOT / "build/cross"
OLD = CROSS / "glibc-2.28"
OLD_LIBRARIES = OLD / "x86_64-conda-linux-gnu/sysroot/lib64"
ARM64 = CROSS / "arm64"

LAUNCHERS: dict[str, list[object]] = {
    "linux-x86_64": [
        OLD_LIBRARIES / "ld-linux-x86-64.so.2",
        *("--library-path", f"{OLD_LIBRARIES}:{OLD}/lib"),
    ],
    "linux-aarch64": [
        "qemu-aarch64",
        *("-L", ARM64, "-E", f"LD_LIBRARY_PATH={ARM64}/usr/lib/aarch64-linux-gnu"),
    ],
    "windows-x86_64": ["wine"],
}


@dataclass
class Port:
    launcher: list[object]
    program: Path

    @property
    def command(self) -> list[object]:
        return [*self.launcher, self.program]

    def run(self, *arguments: object, **options: Any) -> Result:
        return run(*arguments, program=self.command, **options)


def archive_of(system: str) -> Path:
    (archive,) = ARCHIVES.glob(f"clreport-*-{system}.*")
    return archive


def unpack(system: str, folder: Path) -> Port:
    shutil.unpack_archive(archive_of(system), folder)
    (program,) = folder.glob("clreport-*/bin/*")
    return Port(LAUNCHERS[system], program)
