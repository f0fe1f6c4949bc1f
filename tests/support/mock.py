"""Sets up copies of the mock driver, which answer as a real H100 did unless told otherwise."""

import shutil
import struct
from pathlib import Path

from .program import BUILD, RECORDINGS

Answers = dict[int, bytes]

NAME, VERSION, EXTENSIONS, TYPE = 0x102B, 0x102F, 0x1030, 0x1000
MAX_ALLOC, GLOBAL_MEMORY, COMPUTE_UNITS, UUID = 0x1010, 0x101F, 0x1002, 0x106A


def parse_answers(text: str, scope: str) -> Answers:
    rows = (line.split("\t") for line in text.splitlines())
    return {int(row[2], 16): bytes.fromhex(row[4]) for row in rows if row[0] == scope}


def h100(scope: str = "device") -> Answers:
    return parse_answers((RECORDINGS / "nvidia-h100/answers.tsv").read_text(), scope)


def u32(*numbers: int) -> bytes:
    return struct.pack(f"{len(numbers)}I", *numbers)


def u64(*numbers: int) -> bytes:
    return struct.pack(f"{len(numbers)}Q", *numbers)


def install(
    folder: Path,
    name: str = "mock",
    *faults: str,
    count: int = 1,
    device: Answers | None = None,
    platform: Answers | None = None,
) -> dict[str, str]:
    """Registers a driver in `folder`, and returns the environment that selects the folder.

    A fault is "WHERE WHAT [DEVICE]", as tests/mock_driver/mock.h describes.
    """
    library = folder / f"lib{name}.so"
    shutil.copy(BUILD / "tests/libmock-driver.so", library)
    owners = {"platform\t0": h100("platform") | {0x0902: name.encode() + b"\0"} | (platform or {})}
    for index in range(count):
        identity = {UUID: bytes(range(1, 16)) + bytes([index]), 0x410F: u32(0, index + 1, 0, 0)}
        owners[f"device\t0.{index}"] = h100() | identity | (device or {})
    lines = [
        f"{owner}\t0x{query:04X}\t{len(answer)}\t{answer.hex()}"
        for owner, answers in owners.items()
        for query, answer in answers.items()
    ]
    lines += ["\t".join(["fault", *fault.split()]) for fault in faults]
    Path(f"{library}.conf").write_text("\n".join(lines) + "\n")
    (folder / f"{name}.icd").write_text(f"{library}\n")
    return {"OCL_ICD_VENDORS": str(folder)}


def install_loader(folder: Path, rocm: bool = False) -> dict[str, str]:
    """Returns the environment in which tests/mock_driver/loader.c is the loader."""
    shutil.copy(BUILD / "tests/libmock-loader.so", folder / "libOpenCL.so.1")
    return {"LD_LIBRARY_PATH": str(folder)} | ({"MOCK_LOADER_IS_ROCM": "1"} if rocm else {})
