"""Ends every run with one plain line of totals."""

import pytest

pytest.register_assert_rewrite("support")


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        count = {
            k: len(reporter.stats.get(k, [])) for k in ("passed", "failed", "error", "skipped")
        }
        failed = count["failed"] + count["error"]
        print(f"{count['passed']} passed, {failed} failed, {count['skipped']} skipped")
