"""The rows of `history`, as files and in real databases."""

import copy
import csv
import io
import json
import random
import re

import pytest
from support import nights
from support.hosts import day, host, on_night
from support.marks import in_databases
from support.program import run
from support.reports import (
    HOSTILE,
    break_driver,
    devices,
    drop_fp64,
    forget_identity,
    properties,
    save,
    set_bytes,
)

SHOWN = "host, rule, began_at, ended_at, status, devices, locations, old_value, new_value"


def history(reports, name, *options):
    return run("history", "-", "-f", name, *options, stdin="".join(map(json.dumps, reports))).out


def rows(reports, *options):
    return [json.loads(line) for line in history(reports, "ndjson", *options).splitlines()]


def series(*reports):
    return [on_night(report, night) for night, report in enumerate(reports)]


def time_of(night):
    return on_night({}, night)["collected_at"]


def without_fp64(*which, name="gpu-0"):
    report = host(0, name=name)
    for index in which or range(4):
        device = devices(report)[index]
        device["properties"] = copy.deepcopy(device["properties"])
        drop_fp64(device["properties"])
    return report


def with_limit(size):
    report = host(0)
    for device in devices(report):
        set_bytes(device["properties"], "max_mem_alloc_size", size)
    return report


def stored(database, columns=SHOWN):
    return sorted(database.query(f"SELECT {columns} FROM events"), key=str)


def expected(reports, *options, columns=SHOWN):
    return sorted(
        ([row[key] for key in columns.split(", ")] for row in rows(reports, *options)), key=str
    )


def test_a_row_has_when_a_finding_began_and_ended():
    (row,) = rows(
        series(with_limit(2**34), with_limit(2**33), with_limit(2**33), with_limit(2**34))
    )
    assert len(row.pop("id")) == 16
    assert row == {
        "host": "gpu-0",
        "began_at": time_of(1),
        "ended_at": time_of(3),
        "status": "resolved",
        "severity": "regression",
        "rule": "limit-reduced",
        "platform": "NVIDIA CUDA",
        "device": "NVIDIA H100 80GB HBM3",
        "devices": 4,
        "locations": "0000:01:00.0 0000:02:00.0 0000:03:00.0 0000:04:00.0",
        "property": "max_mem_alloc_size",
        "item": None,
        "old_value": str(2**34),
        "new_value": str(2**33),
        "message": "max_mem_alloc_size fell from 16 GiB to 8 GiB (-50.0%)",
        "cause": None,
        "context": None,
        "accepted": False,
        "before_at": time_of(0),
        "checked_at": time_of(3),
        "file": "standard input (report 2)",
    }


@pytest.mark.parametrize("options", [[], ["--all"], ["--since", "2026-12-08"]], ids=str)
def test_csv_and_ndjson_have_the_episodes_of_the_json(tmp_path, options):
    nights.write_nights(tmp_path, hosts=25, nights=12)
    document, lines, table = (
        run("history", tmp_path, "-f", f, *options) for f in ("json", "ndjson", "csv")
    )
    episodes = [
        (each["host"], event["rule"], each["began"]["time"], each.get("ended", {}).get("time", ""))
        for event in document.json["events"]
        for each in event["episodes"]
    ]
    for found in map(json.loads, lines.out.splitlines()), csv.DictReader(io.StringIO(table.out)):
        listed = [
            (row["host"], row["rule"], row["began_at"], row["ended_at"] or "") for row in found
        ]
        assert episodes and sorted(listed) == sorted(episodes)
    assert "on gpu-00005, a new report is incomplete" in table.err


def test_a_finding_whose_device_is_lost_is_not_resolved():
    found = rows(series(host(0), without_fp64(3), host(0, 3)))
    assert [row["status"] for row in found] == ["device-gone", "open"]


@in_databases
def test_a_later_load_updates_a_row_and_an_earlier_one_does_not(database):
    reports = series(host(0), without_fp64(), without_fp64(), host(0))
    database.load(history(reports[:2], "sql"))
    ((identifier, status),) = stored(database, "id, status")
    assert status == "open"
    for some in reports, reports, reports[:3]:
        database.load(history(some, "sql"))
        assert stored(database, "id, status, ended_at") == [[identifier, "resolved", time_of(3)]]


STORIES = {
    "a late report": (series(host(0), without_fp64(), without_fp64()), [(0, 2), (0, 1, 2), (0, 2)]),
    "devices recover apart": (
        series(host(0), without_fp64(), without_fp64(0)),
        [(0, 1), (0, 1, 2), (0, 1)],
    ),
    "deleted reports": (
        series(host(0), without_fp64(), without_fp64(), without_fp64(), host(0)),
        [(0, 1, 2), (0, 3), (0, 3, 4)],
    ),
    "deleted reports hide an end": (
        series(host(0), without_fp64(), host(0), host(0)),
        [(0, 1, 2), (0, 1, 3)],
    ),
    "a rename": (
        series(host(0), without_fp64(), without_fp64(name="b"), host(0, name="c")),
        [(0, 1), (0, 1, 2), (0, 1, 2, 3)],
    ),
}
IN_PAIRS = {
    "an extension": series(host(0), without_fp64(), host(0), without_fp64()),
    "a limit": series(*map(with_limit, (2**34, 2**33, 2**33, 2**34))),
    "a card": series(host(0), host(0, 3), host(0, 3), host(0)),
    "a renamed host": series(host(0), without_fp64(), without_fp64(name="b"), host(0, name="b")),
}
STORIES |= {
    f"{k}, in pairs": (v, [(0, 1), (1, 2), (2, 3), (0, 1), (2, 3)]) for k, v in IN_PAIRS.items()
}
STORIES |= {f"{k}, backwards": (v, [(2, 3), (1, 2), (0, 1)]) for k, v in IN_PAIRS.items()}


@in_databases
@pytest.mark.parametrize("story", STORIES)
def test_several_loads_give_the_rows_of_one(database, story):
    reports, loads = STORIES[story]
    for chosen in loads:
        database.load(history([reports[night] for night in chosen], "sql"))
    assert stored(database) == expected(reports)


def nightly(database, reports, kept, *options):
    """Loads after each night, with the last few."""
    database.load(
        "".join(
            history(reports[max(0, end - kept) : end], "sql", *options)
            for end in range(2, len(reports) + 1)
        )
    )


@in_databases
@pytest.mark.parametrize("kept", [2, 3])
@pytest.mark.parametrize("nights_down, nights_up", [(1, 4), (5, 0), (5, 3)])
def test_a_crashed_driver_has_one_row(database, kept, nights_down, nights_up):
    reports = series(host(0), *[break_driver(host(0))] * nights_down, *[host(0)] * nights_up)
    nightly(database, reports, kept)
    assert len(stored(database)) == 1 and stored(database) == expected(reports)


def anonymous(count):
    report = forget_identity(host(0, count))
    del report["cards"]
    return report


@in_databases
@pytest.mark.parametrize(
    "reports, unsure",
    [
        (series(*map(with_limit, (2**34, 2**32, 2**33))), 1),
        (series(host(0), host(0, 3), host(0, 2), host(0)), 2),
        (series(*map(anonymous, (4, 3, 2, 3))), 2),
    ],
    ids=["in part", "two at once", "one of two"],
)
def test_a_repair_that_fits_no_row_exactly_closes_none(database, reports, unsure):
    nightly(database, reports, 2)
    assert stored(database, "status") == [["other"]] + [["unsure"]] * unsure
    database.load(history(reports, "sql"))
    assert ["unsure"] not in stored(database, "status")


@in_databases
def test_closing_one_row_keeps_that_of_another_device(database):
    def with_limits(*sizes):
        report = host(0, 2)
        for device, size in zip(devices(report), sizes):
            set_bytes(device["properties"], "max_mem_alloc_size", size * 2**30)
        return report

    reports = series(with_limits(16, 16), with_limits(8, 4), *[with_limits(16, 4)] * 2)
    nightly(database, reports, 2)
    assert len(stored(database)) == 2 and stored(database) == expected(reports)


@in_databases
def test_a_finding_of_a_report_that_was_removed_is_not_left_open(database):
    reports = series(host(0), without_fp64(), host(0))
    database.load(history(reports[:2], "sql") + history(reports[::2], "sql"))
    assert stored(database, "status") == [["unsure"]]


@in_databases
def test_since_hides_nothing_from_a_database(database):
    reports = series(host(0), without_fp64(), without_fp64(0), without_fp64(0), without_fp64(0))
    database.load(history(reports[:2], "sql") + history(reports, "sql", "--since", day(4)))
    assert len(stored(database)) == 2 and stored(database) == expected(reports)


@in_databases
def test_a_policy_that_makes_a_problem_info_updates_its_row(database, tmp_path):
    reports = series(host(0), without_fp64())
    policy = save(tmp_path, {"severities": [{"rule": "extension-lost", "severity": "info"}]})
    database.load(history(reports, "sql") + history(reports, "sql", "--policy", policy))
    assert stored(database, "severity, status") == [["info", "other"]]


@in_databases
@pytest.mark.parametrize("last_name", ["a", "c"])
def test_a_rename_leaves_the_rows_of_the_name_s_next_owner(database, last_name):
    first = series(host(0, name="a"), host(0, 3, name="a"), host(0, 3, name="b"))
    second = [
        on_night(host(1, name=name), night, 1) for night, name in enumerate(["b", "b", last_name])
    ]
    for start, end in (0, 2), (1, 3), (1, 3):
        database.load(history(first[start:end] + second[start:end], "sql"))
    assert stored(database) == expected(first + second)
    assert ["b", "device-lost"] in stored(database, "host, rule")


def test_the_keys_that_databases_hold_never_change():
    script = history(series(host(0), without_fp64()), "sql") + history(
        series(without_fp64(), host(0)), "sql"
    )
    subject, undo = "892ffc8b0135ac91", "a01c42194a19f42b"
    assert re.findall(r"'([0-9a-f]{16})'[,)]", script) == [
        "f282b0acee20a0bd",
        subject,
        undo,
        "e5cd17ca4c7941bf",
        subject,
        undo,
    ]


@in_databases
def test_a_fleet_loaded_as_its_reports_come(database):
    reports = [
        nights.report_of(number, night) for night in range(nights.NIGHTS) for number in range(22)
    ]
    order = random.Random(1)
    for night in range(2, nights.NIGHTS, 3):
        late = [r for r in reports[22 : night * 22] if order.random() < 0.2]
        database.load(history([r for r in reports[: (night + 1) * 22] if r not in late], "sql"))
    database.load(history(reports, "sql"))
    columns = f"id, {SHOWN}, message, cause, context, before_at, checked_at"
    assert len(stored(database)) > 10 and stored(database, columns) == expected(
        reports, columns=columns
    )


@in_databases
def test_undated_reports_and_hostile_text(database):
    reports = [host(0, name=HOSTILE), without_fp64(name=HOSTILE), without_fp64(0, name=HOSTILE)]
    for report in reports:
        del report["collected_at"]
    for count in 2, 3, 3:
        database.load(history(reports[:count], "sql"))
    assert stored(database, "host, began_at, status, devices") == [
        [HOSTILE, None, "open", 1],
        [HOSTILE, None, "resolved", 3],
    ]


@in_databases
def test_more_rows_than_one_statement_has_and_none(database):
    database.load(history(series(host(0), host(0)), "sql"))
    many, few = host(0, 1), host(0, 1)
    properties(many)["extensions"] += [f"cl_test_{number}" for number in range(1100)]
    database.load(history(series(many, few), "sql"))
    assert database.query("SELECT count(*) FROM events") == [[1100]]
