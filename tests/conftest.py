"""Offers the databases, and ends every run with one plain line of totals."""

import pytest

pytest.register_assert_rewrite("support")


@pytest.fixture(scope="session")
def server():
    from support.databases import postgresql_server

    with postgresql_server() as sockets:
        yield sockets


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """A test that uses it belongs in the xdist group "postgresql"."""
    from support.databases import PostgreSQL, SQLite

    if request.param == "sqlite":
        return SQLite(tmp_path)
    return PostgreSQL(request.getfixturevalue("server"))


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        count = {
            k: len(reporter.stats.get(k, [])) for k in ("passed", "failed", "error", "skipped")
        }
        failed = count["failed"] + count["error"]
        print(f"{count['passed']} passed, {failed} failed, {count['skipped']} skipped")
