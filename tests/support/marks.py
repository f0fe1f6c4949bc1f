"""Marks that tests of several subjects share."""

from typing import Any

import pytest


def in_databases(test: Any) -> Any:
    """For a test that uses the fixture `database`, so that one worker starts one server."""
    return pytest.mark.slow(pytest.mark.xdist_group("postgresql")(test))
