"""Runs the program on a machine that differs from this one, by way of namespaces."""

import subprocess

import pytest

from .program import PROGRAM, SANITIZED, Result, environment

UNSHARE = ["unshare", "--map-root-user", "--mount", "--uts"]


def run_unshared(
    setup: str,
    *arguments: object,
    env: dict[str, str] | None = None,
    code: int = 0,
    prefix: str = "",
) -> Result:
    """`setup` is a shell command that may mount or name the host; `prefix` wraps the program."""
    if subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
        pytest.skip("user namespaces are not allowed")
    if SANITIZED and setup.endswith(" /proc"):
        pytest.skip("the sanitizers need /proc")
    script = f'{setup} && exec {prefix} "$@"'
    done = subprocess.run(
        [*UNSHARE, "sh", "-c", script, "sh", str(PROGRAM), *map(str, arguments)],
        capture_output=True,
        text=True,
        env=environment(env),
        timeout=300,
    )
    result = Result(done.returncode, done.stdout, done.stderr)
    assert result.code == code, result
    return result
