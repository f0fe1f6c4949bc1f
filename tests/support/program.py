"""Runs the program under test."""

import json
import os
import re
import resource
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLREPORT_BUILD", ROOT / "build/test")).resolve()
PROGRAM = BUILD / "clreport"
DATA = ROOT / "tests/data"
FROZEN = [DATA / f"format-{version}" for version in ("1.0", "1.1", "1.2")]
RECORDINGS = DATA / "recordings"
CASES = DATA / "cases"
EXAMPLES = ROOT / "ci/examples"
SHARED = ROOT.parent / "shared"
VENDORS = "/etc/OpenCL/vendors"

DRIVERS = {
    "pocl": {"OCL_ICD_VENDORS": f"{VENDORS}/pocl.icd"},
    "clover": {"OCL_ICD_VENDORS": f"{VENDORS}/mesa.icd", "LP_CL": "1"},
    "rusticl": {"OCL_ICD_VENDORS": f"{VENDORS}/rusticl.icd", "RUSTICL_ENABLE": "llvmpipe"},
    "oclgrind": {"OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so"},
}
SANITIZED = BUILD.name == "sanitize"
# What stands for the system's folder of drivers; ci/test says why the sanitizers need their own.
DEFAULT_VENDORS = {"OPENCL_VENDOR_PATH": str(BUILD / "vendors")} if SANITIZED else {}
ALL_DRIVERS = {"LP_CL": "1", "RUSTICL_ENABLE": "llvmpipe"} | DEFAULT_VENDORS


def environment(extra: dict[str, str] | None = None) -> dict[str, str]:
    """The caller's environment without what would sway a driver or the program."""
    swaying = re.compile(r"OCL_|OPENCL_|POCL_|RUSTICL_|LP_CL|SOURCE_DATE_EPOCH|NO_COLOR")
    return {k: v for k, v in os.environ.items() if not swaying.match(k)} | (extra or {})


def under_caps() -> None:
    """For `preexec_fn`. The sanitizers take more time, and reserve all the addresses."""
    resource.setrlimit(resource.RLIMIT_CPU, (200 if SANITIZED else 20,) * 2)
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self) -> Any:
        return json.loads(self.out)


def run(
    *arguments: object,
    env: dict[str, str] | None = None,
    stdin: str | bytes = b"",
    code: int | tuple[int, ...] = 0,
    program: Sequence[object] = (PROGRAM,),
    **options: Any,
) -> Result:
    """Fails unless the exit code is `code`, or one of them."""
    done = subprocess.run(
        list(map(str, (*program, *arguments))),
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env=environment(env),
        timeout=300,
        **options,
    )
    result = Result(done.returncode, done.stdout.decode(), done.stderr.decode())
    assert result.code in (code if isinstance(code, tuple) else (code,)), result
    return result


def tool(*command: object, env: dict[str, str] | None = None, stdin: str = "") -> str:
    """Runs another program, which must succeed, and returns its output."""
    done = subprocess.run(
        list(map(str, command)), input=stdin.encode(), capture_output=True, env=environment(env)
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout.decode()


@cache
def _validator(name: str) -> Any:
    from jsonschema import Draft202012Validator

    schema = json.loads((ROOT / f"schema/{name}.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def validated(document: Any, schema: str = "report") -> Any:
    _validator(schema).validate(document)
    return document
