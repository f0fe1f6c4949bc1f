"""The SQL export, loaded into real SQLite and a real PostgreSQL."""

import json
import re
import subprocess
import time
from contextlib import contextmanager

import pytest
from support import fleets, manual, nights
from support.databases import PostgreSQL, SQLite
from support.inventories import MACHINE_ID, with_bus, with_cards_in_doubt
from support.program import DATA, FROZEN, ROOT, run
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

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("postgresql")]
TABLES = (
    "snapshots snapshot_facts drivers devices device_values "
    "capability_sets capability_properties capability_extensions"
).split()
H100 = ["NVIDIA", "NVIDIA H100 80GB HBM3", "H100 80GB HBM3"]
MACHINE_TABLES = "machines driver_details cards card_values card_nodes device_cards".split()


def script(*reports):
    return run("export", "-f", "sql", "-", stdin="".join(map(json.dumps, reports))).out


def contents(database, tables=TABLES):
    return {table: sorted(map(str, database.query(f"SELECT * FROM {table}"))) for table in tables}


def on_day(day, report, version=None):
    for device in devices(report) if version else []:
        device["properties"]["driver_version"] = version
    return report | {"collected_at": f"2026-12-{day:02}T00:00:00Z"}


def undated(report):
    return {key: value for key, value in report.items() if key != "collected_at"}


def with_failed_probes(*codes):
    report = with_gpus(len(codes))
    for device, code in zip(devices(report), codes):
        probe = {"status": "failed", "step": "clBuildProgram", "code": code}
        device["deep"] = {"properties": {"probe_kernel": probe}}
    return report


def probe_codes(database, table):
    rows = database.query(
        f"SELECT value FROM {table} s JOIN device_properties p ON p.snapshot_id = s.id "
        "WHERE key = 'probe_kernel' ORDER BY load_order, device_index"
    )
    return [json.loads(value)["code"] for (value,) in rows]


def ask_as_the_manual_does(database, *headings):
    return [database.query(manual.example("sql", heading).rstrip(";\n")) for heading in headings]


def orphans(database):
    """The tables that have rows of no snapshot."""
    sets = "SELECT capability_id FROM devices JOIN snapshots ON id = snapshot_id"
    owners = dict.fromkeys(TABLES[1:5], ("snapshot_id", "SELECT id FROM snapshots"))
    owners |= dict.fromkeys(TABLES[6:], ("capability_id", sets)) | {"capability_sets": ("id", sets)}
    return [
        table
        for table, (key, owner) in owners.items()
        if database.query(f"SELECT {key} FROM {table} WHERE {key} NOT IN ({owner})")
    ]


def without(report, *keys):
    for key in keys:
        del properties(report)[key]
    return report


def test_the_manual_s_queries_keep_what_is_unknown_apart(database):
    database.load(
        script(
            on_day(1, with_gpus(1, host="known"), "580.1"),
            without(on_day(2, with_gpus(1, host="known")), "driver_version"),
            on_day(3, with_gpus(1, host="known"), "590.1"),
            without(recorded(host="no-list"), "extensions", "extensions_with_version"),
            without(recorded(host="no-size"), "global_mem_size"),
            break_driver(recorded(host="crashed")),
            with_cards_in_doubt("vague"),
        )
    )
    fp64, drivers, unknown, models = ask_as_the_manual_does(
        database,
        "Hosts without double precision",
        "When a driver changed",
        "What is unknown",
        "How many of each model",
    )
    assert (fp64, models) == ([], [[*H100, 4, 4, None]])
    assert drivers == [["known", "2026-12-03T00:00:00Z", "580.1", "590.1"]]
    assert unknown == [["crashed"], ["no-list"], ["no-size"], ["vague"]]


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
    headings = "Hosts without double precision", "When a driver changed", "Any other property"
    assert ask_as_the_manual_does(database, *headings) == [
        [["b"], ["c"]],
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


@pytest.mark.parametrize("folder, tables", list(zip(FROZEN, [TABLES, TABLES + MACHINE_TABLES])))
def test_a_released_database_accepts_the_current_script(database, folder, tables):
    database.load((folder / "database.sql").read_text())
    frozen = contents(database, tables)
    assert all(frozen.values())
    database.load(run("export", "-f", "sql", folder / "h100.json", folder / "mixed.yaml").out)
    assert contents(database, tables) == frozen
    database.load(script(recorded(host="new")))
    assert database.query("SELECT count(*) FROM latest_snapshots") == [[3]]
    now = contents(database, tables)
    assert all(set(frozen[table]) <= set(now[table]) for table in tables)


@pytest.mark.parametrize("in_one_script", [True, False])
def test_an_undated_report_loaded_again_is_the_latest(database, in_one_script):
    a, b = (undated(on_day(1, recorded(), version)) for version in "AB")
    for text in [script(a, b, a)] if in_one_script else map(script, [a, b, a]):
        database.load(text)
    assert database.query("SELECT driver_version FROM latest_devices") == [["A"]]
    database.load(script(undated(recorded(host="other"))))
    before = contents(database)
    database.load(script(a))
    assert contents(database) == before and len(before["snapshots"]) == 3


def test_a_dated_report_loaded_again_changes_nothing(database):
    a, b = (on_day(1, recorded(), version) for version in "AB")
    database.load(script(a, b))
    before = contents(database)
    database.load(script(a))
    assert contents(database) == before


def test_identical_devices_keep_their_own_failures(database):
    database.load(script(with_failed_probes(-6, -11)))
    assert probe_codes(database, "snapshots") == [-6, -11]


@pytest.mark.parametrize("set_date", [undated, dict], ids=["undated", "same time"])
def test_reports_that_differ_in_a_detail_are_two_snapshots(database, set_date):
    database.load(script(*(set_date(with_failed_probes(code)) for code in (-6, -11))))
    assert probe_codes(database, "snapshots") == [-6, -11]
    assert probe_codes(database, "latest_snapshots") == [-11]


def test_reports_that_differ_in_a_newer_property_are_two_snapshots(database):
    for value in 1, 2:
        report = undated(recorded()) | {"schema_version": "1.99"}
        properties(report)["novelty"] = value
        database.load(script(report))
    query = "SELECT value FROM device_properties WHERE key = 'novelty' ORDER BY value"
    assert database.query(query) == [["1"], ["2"]]


def test_an_existing_snapshot_gets_no_more_rows(database):
    """As when another release found other devices in the same report."""
    text = script(with_failed_probes(-6, -11))
    database.load(text)
    database.load(
        "DELETE FROM devices WHERE device_index = 1; DELETE FROM device_values WHERE key = 'uuid';"
        "DELETE FROM capability_sets WHERE id NOT IN (SELECT capability_id FROM devices);"
    )
    before = contents(database)
    database.load(text)
    assert contents(database) == before and len(before["devices"]) == 1


def test_labels_from_the_command_line(database):
    labels = [f"--label=key{i}=b4" for i in range(2000)]
    database.load(run("export", "-f", "sql", DATA / "format-1.0/h100.json", *labels).out)
    assert database.query("SELECT count(*) FROM snapshot_facts WHERE value = 'b4'") == [[2000]]


@pytest.mark.parametrize("is_from_0_1_0", [False, True])
def test_the_manual_s_pruning_leaves_no_orphans(database, is_from_0_1_0):
    if is_from_0_1_0:
        database.load((DATA / "format-1.0/database.sql").read_text())
    database.load(script(recorded()))
    kept = contents(database)
    old = [
        recorded(name) | {"collected_at": "2025-06-01T00:00:00Z"}
        for name in ("nvidia-h100", "pocl-3.1")
    ]
    database.load(script(*old))
    assert contents(database) != kept
    database.load(manual.example("sql", "PRUNING"))
    assert contents(database) == kept
    database.load("DELETE FROM snapshots")
    assert not any(contents(database).values())


def test_the_changelog_clears_what_pruning_left_under_0_1_0(database):
    database.load((DATA / "format-1.0/database.sql").read_text())
    database.load("DELETE FROM snapshots WHERE host = 'h100'")
    assert orphans(database)
    database.load(re.search("```sql\n(DELETE.*?)```", (ROOT / "CHANGELOG.md").read_text(), re.S)[1])
    assert not orphans(database)
    assert database.query("SELECT host FROM latest_devices") == [["mixed-1"]]


def test_a_report_pruned_under_0_1_0_is_reloaded_without_its_orphans(database):
    database.load((DATA / "format-1.0/database.sql").read_text())
    database.load("UPDATE devices SET name = 'stale'; DELETE FROM snapshots")
    database.load(run("export", "-f", "sql", DATA / "format-1.0/mixed.yaml").out)
    ((name,),) = database.query("SELECT name FROM latest_devices")
    assert name != "stale"


@pytest.mark.parametrize("has_tables", [False, True])
def test_a_second_load_waits_for_the_first(database, has_tables):
    if has_tables:
        database.load(script(recorded(host="a")))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(database.shell, **pipes) as first:
        first.stdin.write(script(recorded(host="a")).removesuffix("COMMIT;\n") + "SELECT 7;\n")
        first.stdin.flush()
        assert first.stdout.readline() == "7\n"
        second = subprocess.Popen(database.shell, **pipes)
        second.stdin.write(script(recorded("none", "b")))
        second.stdin.flush()
        time.sleep(1)
        assert second.poll() is None
        first.communicate("COMMIT;\n")
    second.communicate()
    assert (first.returncode, second.returncode) == (0, 0)
    assert database.query("SELECT host FROM snapshots ORDER BY load_order") == [["a"], ["b"]]


def test_cards_go_into_a_database_of_0_1_0_once_and_are_pruned(database):
    database.load((DATA / "format-1.0/database.sql").read_text())
    database.load(run("export", "-f", "sql", DATA / "format-1.0/h100.json").out)
    before = contents(database, TABLES + MACHINE_TABLES)
    report = with_bus(2, offered=1)
    database.load(script(report))
    once = contents(database, TABLES + MACHINE_TABLES)
    assert all(once[table] and not before[table] for table in MACHINE_TABLES)
    report["cards"][0]["nodes"] = dict(reversed(report["cards"][0]["nodes"].items()))
    database.load(script(report))
    assert contents(database, TABLES + MACHINE_TABLES) == once
    database.load("DELETE FROM snapshots WHERE host = 'node'")
    assert contents(database, TABLES + MACHINE_TABLES) == before


def test_the_manual_s_queries_of_cards(database):
    report = with_bus(2, offered=1)
    report["cards"].reverse()
    database.load(script(report, with_cards_in_doubt("vague")))
    database.load(
        "CREATE TABLE pci_devices (machine_id TEXT, pci_slot TEXT, vendor_id TEXT, model_id TEXT,"
        " subsystem_model_id TEXT, model TEXT); DELETE FROM machines WHERE cards_in_doubt <> '';"
        f"INSERT INTO pci_devices VALUES ('{MACHINE_ID}', '0000:02:00.0', '0x10de', '0x2330',"
        " '0x00c1', 'GH100');"
    )
    assert ask_as_the_manual_does(
        database,
        "Device nodes that block a card",
        "The card behind each device",
        "A join with osquery",
    ) == [
        [["node", "0000:02:00.0", "/dev/nvidia1", "denied"]],
        [["node", "NVIDIA H100 80GB HBM3", "GPU-" + properties(report)["uuid"], "S0"]],
        [["node", "0000:02:00.0", "GH100", False]],
    ]
    assert database.query("SELECT count(*) FROM cards WHERE offered IS NULL") == [[2]]


NEW_FACTS = {
    "no bus": lambda report: report.pop("cards"),
    "empty bus": lambda report: report["cards"].clear(),
    "width": lambda report: report["cards"][0]["properties"].update(link_width=8),
    "newer fact": lambda report: report["cards"][0]["properties"].update(novelty=1),
    "node": lambda report: report["cards"][0]["nodes"].update({"/dev/nvidia0": "missing"}),
    "path": lambda report: report["drivers"][0].update(path="/opt/other.so"),
    "messages": lambda report: report["drivers"][0].update(messages=["a", "b"]),
    "together": lambda report: report.update(together={"status": "ok"}),
    "product": lambda report: report["host"].update(product="other"),
}


@pytest.mark.parametrize("set_date", [undated, dict], ids=["undated", "same time"])
def test_reports_that_differ_in_a_fact_of_the_machine_are_kept_apart(database, set_date):
    reports = [set_date(with_bus(1, 1)) | {"schema_version": "1.99"} for _ in NEW_FACTS]
    for report, change in zip(reports, NEW_FACTS.values()):
        change(report)
    database.load(script(*reports, set_date(with_bus(1, 1))))
    assert database.query("SELECT count(*) FROM snapshots") == [[len(reports) + 1]]
    assert database.query("SELECT value FROM card_values WHERE key = 'card.novelty'") == [["1"]]
    assert database.query("SELECT messages FROM driver_details WHERE messages > ''") == [["a\nb"]]


def test_a_card_s_facts_are_not_taken_for_its_device_s(database):
    report = with_bus(1, offered=1)
    report["cards"][0]["properties"]["vbios"] = HOSTILE
    database.load(script(report))
    keys = {key for (key,) in database.query("SELECT key FROM card_values")}
    assert keys == {f"card.{key}" for key in report["cards"][0]["properties"]}
    assert not database.query("SELECT key FROM device_properties WHERE key LIKE 'card.%'")
    assert database.query("SELECT vbios FROM cards") == [[HOSTILE]]


def load_nights(database, which):
    reports = [
        nights.report_of(number, night)
        for night in which
        for number in range(22)
        if not nights.SILENT.fits(number, night)
    ]
    database.load(script(*reports))


def lost_and_moved(database):
    return ask_as_the_manual_does(database, "Lost cards", "Moved cards")


def lost_row(plant, last_seen):
    uuid = "GPU-" + nights.uuid_of(plant.number, plant.slot)
    return [
        plant.host,
        nights.address_of(plant.slot),
        uuid,
        nights.time_of(plant.number, last_seen),
    ]


SWAP = [
    [
        "GPU-" + nights.uuid_of(old.number, old.slot),
        old.host,
        new.host,
        nights.address_of(new.slot),
        nights.time_of(new.number, 7),
    ]
    for old, new in (nights.SWAPPED[::-1], nights.SWAPPED)
]


def test_the_manual_finds_lost_and_moved_cards(database):
    load_nights(database, range(3))
    assert lost_and_moved(database) == [[], []]
    load_nights(database, reversed(range(3, 8)))
    lost = lost_row(nights.LOST, 3)
    assert lost_and_moved(database) == [[lost_row(nights.FLAPPING, 5), lost], SWAP]
    load_nights(database, range(8, nights.NIGHTS))
    assert lost_and_moved(database) == [[lost], SWAP]


def test_the_manual_s_queries_of_cards_follow_a_rename(database):
    renamed = nights.report_of(nights.LOST.number, 4)
    renamed["host"]["name"] = "renamed"
    reports = [nights.report_of(nights.LOST.number, 3), renamed]
    for report in reports:
        report["host"]["machine_key"] = "0" * 32
    database.load(script(*reports))
    assert lost_and_moved(database) == [[["renamed", *lost_row(nights.LOST, 3)[1:]]], []]


def test_an_empty_bus_has_lost_its_cards_and_an_unseen_one_has_not(database):
    empty, unseen = nights.report_of(0, 1) | {"cards": [], "platforms": []}, nights.report_of(1, 1)
    del unseen["cards"]
    database.load(script(nights.report_of(0, 0), nights.report_of(1, 0), empty, unseen))
    rows = [lost_row(nights.Plant(0, (1,), slot), 0) for slot in range(4)]
    assert lost_and_moved(database) == [rows, []]


def test_the_manual_s_pruning_keeps_the_last_report_before_its_date(database):
    load_nights(database, range(nights.NIGHTS))
    database.load(manual.example("sql", "PRUNING"))
    assert database.query("SELECT host, collected_at FROM snapshots ORDER BY 1, 2") == [
        [nights.name_of(number), nights.time_of(number, night)]
        for number in range(22)
        for night in ([2] if number == nights.SILENT.number else range(6, nights.NIGHTS))
    ]
    assert not orphans(database)
    assert lost_and_moved(database) == [[], SWAP]


def test_the_manual_s_five_questions_of_an_inventory(database):
    before, after = on_day(3, with_bus(3, 3), "580.1"), on_day(5, with_bus(3, 2), "590.1")
    after["cards"][1]["properties"].update(row_remap_failed=True, part_number="692")
    after["cards"][2]["properties"]["name"] = "GH100"
    stream = "".join(
        map(json.dumps, [before, after, on_day(1, with_gpus(1, host="old", serial=1), "580.1")])
    )
    for command in "export", "history":
        database.load(run(command, "-f", "sql", "-", stdin=stream).out)
    models, drivers, changes, attention, register = ask_as_the_manual_does(
        database,
        "How many of each model",
        "Which drivers do we run?",
        "What changed last week?",
        "What needs attention?",
        "An asset register",
    )
    assert models == [[*H100, 3, 2, 3 * 85017493504]]
    assert drivers == [[H100[1], "580.1", 1], [H100[1], "590.1", 1]]
    assert [row[3:5] + row[6:7] for row in changes] == [
        ["open", "regression", "a device is gone"],
        ["other", "info", 'driver_version changed from "580.1" to "590.1"'],
    ]
    assert attention == [
        ["node", "0000:03:00.0", "a device is gone"],
        ["node", "0000:02:00.0", "faulty memory"],
        ["node", "0000:03:00.0", "not offered"],
        ["old", None, "silent"],
    ]
    assert [row[:6] for row in register] == [
        ["node", "0000:01:00.0", "NVIDIA", H100[2], None, "S0"],
        ["node", "0000:02:00.0", "NVIDIA", H100[2], "692", "S1"],
        ["node", "0000:03:00.0", None, "GH100", None, "S2"],
        ["old", "0000:01:00.0", "NVIDIA", H100[2], None, None],
    ]


def test_a_snapshot_of_0_2_0_gets_its_names_when_it_is_loaded_again(database):
    folder = DATA / "format-1.1"
    query = (
        "SELECT manufacturer, model, board FROM latest_devices WHERE type = 'gpu' AND host = 'h100'"
    )
    database.load((folder / "database.sql").read_text() + script(recorded("none")))
    assert database.query(query) == [[None] * 3]
    database.load(run("export", "-f", "sql", folder / "h100.json").out)
    assert database.query(query) == [H100]
    database.load("DELETE FROM snapshots")
    assert not database.query("SELECT * FROM capability_names")


def test_the_manual_retires_the_names_that_0_1_0_gave_to_dumps(database, tmp_path):
    policy = manual.example("yaml", "Databases of earlier releases")
    database.load(script(recorded(host="dumps/gpu1/clinfo")))
    new = save(tmp_path, recorded(host="gpu1/clinfo"))
    database.load(run("export", "-f", "sql", new, "--policy", save(tmp_path, policy, "p.yaml")).out)
    assert database.query("SELECT host FROM latest_devices") == [["gpu1/clinfo"]]


@contextmanager
def unfinished(database, statements):
    """Another client has run the statements, and commits at the end."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(database.shell, **pipes) as client:
        client.stdin.write(statements.removesuffix("COMMIT;\n") + "SELECT 'ready';\n")
        client.stdin.flush()
        assert "ready\n" in iter(client.stdout.readline, "")
        yield
        client.communicate("COMMIT;\n")
    assert client.returncode == 0


def test_it_can_be_read_during_a_load(database):
    """The load is larger than SQLite's cache, and the reader does not wait for a lock."""
    database.load(script(recorded()))
    database.env = {"PGOPTIONS": "-c lock_timeout=5s"}
    with unfinished(database, script(*(nights.report_of(number, 0) for number in range(300)))):
        assert database.query("SELECT host FROM latest_devices") == [["node"]]
    assert database.query("SELECT count(*) FROM latest_snapshots") == [[301]]


@pytest.mark.parametrize("command", ["export", "history"])
def test_postgresql_loads_beside_a_reader_and_as_a_role_that_owns_nothing(server, command):
    database = PostgreSQL(server)
    database.load(script(recorded()))
    database.load(
        f"CREATE ROLE {command}er; GRANT USAGE ON SCHEMA public TO {command}er;"
        f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO {command}er;"
    )
    stream = "".join(json.dumps(on_day(day, with_bus(2, day, "b"))) for day in (1, 2))
    with unfinished(
        database, "BEGIN; SELECT count(*) FROM latest_devices, latest_cards, hosts, events;"
    ):
        text = run(command, "-f", "sql", "-", stdin=stream).out
        database.load(f"SET ROLE {command}er; SET lock_timeout = '5s';\n{text}")
    table = "events" if command == "history" else "latest_snapshots"
    assert database.query(f"SELECT host FROM {table} WHERE host = 'b'") == [["b"]]


def test_pruning_in_postgresql_waits_for_a_load(server):
    """Otherwise it would delete the capability set that the load is about to use."""
    database = PostgreSQL(server)
    database.load(script(recorded(host="old")))
    with unfinished(database, script(recorded(host="new"))):
        with pytest.raises(AssertionError, match="(?s)lock timeout.*pg_advisory_xact_lock"):
            database.load("SET lock_timeout = '200ms'; DELETE FROM snapshots WHERE host = 'none'")


def test_a_snapshot_of_four_cards_takes_14_kib_in_sqlite(tmp_path):
    numbers = [number for number in range(1000) if nights.kind_of(number) == ("h100", 4)]
    database, sizes = SQLite(tmp_path), []
    for night in range(4):
        database.load(script(*(nights.report_of(number, night) for number in numbers)))
        sizes.append(database.path.stat().st_size)
    assert (sizes[3] - sizes[0]) / (3 * len(numbers)) / 1024 < 14.2
