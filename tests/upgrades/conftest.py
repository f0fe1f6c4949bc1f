import pytest
from releases import RELEASES


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    """A folder for each release, which no test may change."""
    return {each: each.make_inputs(tmp_path_factory.mktemp(str(each))) for each in RELEASES}
