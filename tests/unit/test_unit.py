"""Runs the C unit tests, a group at a time, so that they count among the rest."""

import re

import pytest
from support.program import BUILD, ROOT, SHARED, tool

GROUPS = re.findall(r'{"([a-z-]+)", add_', (ROOT / "tests/unit/main.c").read_text())
PUBLIC_DUMPS = sorted(SHARED.glob("public-dumps/*-[0-9].*"))


def run_group(name, **env):
    out = tool(BUILD / "tests/unit-tests", env={"CK_RUN_CASE": name, **env})
    assert re.search(r"100%: Checks: [1-9]\d*, Failures: 0, Errors: 0", out)


@pytest.mark.parametrize("group", GROUPS or ["none found"])
def test_group(group):
    run_group(group)


@pytest.mark.slow
@pytest.mark.parametrize("path", PUBLIC_DUMPS, ids=lambda path: path.name)
def test_a_public_dump_cut_anywhere(path):
    run_group("cut-dumps", CUT_DUMPS=str(path))
