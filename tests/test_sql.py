"""The SQL export, loaded into real SQLite and a real PostgreSQL."""

import json
import re

import pytest
from support import fleets
from support.databases import PostgreSQL, SQLite, postgresql_server
from support.program import DATA, ROOT, run
from support.reports import (
    HOSTILE,
    break_driver,
    devices,
    drop_fp64,
    properties,
    recorded,
    save,
    set_bytes,
    with_gpus,
)

pytestmark = pytest.mark.xdist_group("postgresql")
TABLES = (
    "snapshots snapshot_facts drivers devices device_values "
    "capability_sets capability_properties capability_extensions"
).split()


@pytest.fixture(scope="module")
def server():
    with postgresql_server() as sockets:
        yield sockets


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    return (
        SQLite(tmp_path)
        if request.param == "sqlite"
        else PostgreSQL(request.getfixturevalue("server"))
    )


def script(*reports):
    return run("export", "-f", "sql", "-", stdin="".join(map(json.dumps, reports))).out


def contents(database):
    return {table: sorted(map(str, database.query(f"SELECT * FROM {table}"))) for table in TABLES}


def on_day(day, report, version=None):
    for device in devices(report) if version else []:
        device["properties"]["driver_version"] = version
    return report | {"collected_at": f"2026-12-{day:02}T00:00:00Z"}


def test_the_manual_s_queries(database):
    without_fp64 = with_gpus(1, host="b")
    drop_fp64(properties(without_fp64))
    database.load(
        script(
            on_day(3, with_gpus(2, host="a"), "590.1"),
            on_day(2, with_gpus(1, host="b")),
            recorded("none", "c"),
        )
    )
    database.load(
        script(
            on_day(1, with_gpus(2, host="a")),
            on_day(2, with_gpus(2, host="a")),
            on_day(4, without_fp64),
        )
    )
    database.load(
        script(
            break_driver(recorded(host="d")),
            recorded("nvidia-h200", "e"),
            recorded("pocl-3.1", "f"),
        )
    )
    queries = re.findall(r"```sql\n(.*?);\n```", (ROOT / "docs/inventory.md").read_text(), re.S)
    assert [database.query(query) for query in queries] == [
        [["b"], ["c"], ["d"]],
        [
            ["NVIDIA H100 80GB HBM3", 3, 3 * 85017493504],
            ["NVIDIA H200", 1, properties(recorded("nvidia-h200"))["global_mem_size"]["value"]],
        ],
        [["a", "2026-12-03T00:00:00Z", "580.178.04", "590.1"]],
        [["a", 32], ["b", 32], ["e", 32]],
    ]
    assert database.query("SELECT status FROM drivers WHERE detail LIKE 'SIGSEGV%'") == [
        ["crashed"]
    ]


def test_loading_again_changes_nothing(database, tmp_path):
    report = with_gpus(2)
    database.load(script(report, report))
    once = contents(database)
    database.load(
        run(
            "export",
            "-f",
            "sql",
            "-",
            stdin=run("convert", save(tmp_path, report), "-f", "yaml").out,
        ).out
    )
    assert contents(database) == once and len(once["snapshots"]) == 1


def test_every_property_is_there_and_equal_sets_only_once(database, tmp_path):
    fleets.generate(tmp_path / "fleet", hosts=510, faults=0)
    database.load(run("export", "-f", "sql", tmp_path / "fleet").out)
    assert database.query(
        "SELECT (SELECT count(*) FROM devices) AS d, count(*) AS c FROM capability_sets"
    ) == [[2040, 6]]
    keys = database.query(
        "SELECT key FROM device_properties p JOIN snapshots s ON s.id = p.snapshot_id "
        "WHERE host = 'gpu-000001' AND device_index = 0"
    )
    assert {key for (key,) in keys} >= {
        *properties(recorded()),
        "semaphore_types_khr",
        "platform.name",
    }


def test_the_largest_integer(database):
    report = recorded()
    set_bytes(properties(report), "global_mem_size", 2**64 - 1)
    database.load(script(report))
    assert database.query(
        "SELECT value, number FROM device_properties WHERE key = 'global_mem_size'"
    ) == [["18446744073709551615", None]]


@pytest.mark.parametrize(
    "text",
    [
        HOSTILE,
        "'); DROP TABLE devices; --",
        "a\n.shell false\ngo\n/\n\\q\r\n:x",
        "\\'; SELECT 1/0; --",
        "/* */ $$ :v",
        "caf\xe9 \U0001f600",
        "".join(map(chr, range(1, 2000))),
    ],
    ids=range(7),
)
def test_hostile_text_stays_text(database, text):
    report = recorded(host=text)
    report["host"]["labels"] = {text: text}
    properties(report).update(name=text, extensions=[text])
    if isinstance(database, PostgreSQL):
        database.env |= {
            "PGOPTIONS": "-c standard_conforming_strings=off",
            "PGCLIENTENCODING": "LATIN1",
        }
    database.load(script(report))
    database.env = {}
    query = (
        "SELECT host, d.name, extension, f.name AS label "
        "FROM latest_devices d, device_extensions, snapshot_facts f WHERE kind = 'labels'"
    )
    assert database.query(query) == [[text] * 4]


def test_tables_of_another_version_are_left_alone(database):
    database.load("CREATE TABLE clreport_tables (version INTEGER PRIMARY KEY CHECK (version = 2));")
    with pytest.raises(AssertionError, match="(?i)check constraint"):
        database.load(script(recorded()))


def test_a_database_of_format_1_0_takes_today_s_script(database):
    database.load((DATA / "format-1.0/database.sql").read_text())
    frozen = contents(database)
    database.load(
        run(
            "export", "-f", "sql", DATA / "format-1.0/h100.json", DATA / "format-1.0/mixed.yaml"
        ).out
    )
    assert contents(database) == frozen
    database.load(script(recorded(host="new")))
    assert database.query("SELECT count(*) FROM latest_snapshots") == [[3]]
